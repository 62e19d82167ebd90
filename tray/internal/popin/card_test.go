package popin

import (
	"image"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"agentlight/internal/status"
	"agentlight/tray/internal/overlay"
)

func asking(text string) status.Card {
	return status.Card{Text: text, Source: status.FromHook, Whole: true}
}

// detailed gives each session of a scene its detail, in order.
func detailed(scene *Scene, details ...status.Card) {
	scene.Cards = map[string]status.Card{}
	for i, d := range details {
		s := scene.Snapshot.Sessions[i]
		d.Session, d.Episode, d.RowEpisode, d.Kind, d.Tool, d.Digest = s.ID, s.Episode, s.Episode, s.Kind, s.Tool, d.Text
		scene.Cards[s.ID] = d
	}
}

func TestGoldenRequests(t *testing.T) {
	all := everyState().Sessions
	all[2].Kind, all[2].Tool, all[2].Host = status.Permission, "Write", ""
	r, scene := renderer(t, "en", 2), Scene{Snapshot: snapshotOf(all[0], all[1], all[2], all[6])}
	r.Height = 900
	question := asking("Which database?\n1. Postgres: A server\n2. SQLite: A file")
	question.Options, question.Answers = []string{"Postgres", "SQLite"}, []string{"1", "2"}
	detailed(&scene,
		answerable("rm -rf node_modules && npm ci --ignore-scripts -> 10x2 Il0O ‹U+202E›\ndescription: Reinstall the packages"), question,
		answerable("/src/web/notes.txt\ncontent: "+strings.Repeat("a line of the file¶\n", 20)), status.Card{Title: "Speed up the search index"})
	list := r.List(scene.Snapshot, scene.holdRows(nil), Sheet{}, now)
	golden(t, "requests", board(dark, []*image.RGBA{r.Frame(list, Sheet{}, 1, "").Image}))
}

func TestTextIsWholeOnlyIfAllOfItCanBeRead(t *testing.T) {
	r := renderer(t, "en", 1)
	for text, want := range map[string]bool{
		"rm -rf x ¶ » ‹U+001B›":                     true,
		strings.Repeat("x", 300):                    true,
		strings.Repeat("line\n", cardLines-1) + "x": true,
		strings.Repeat("line\n", cardLines) + "x":   false,
		strings.Repeat("word ", 200):                false,
		strings.Repeat("x", 1000):                   false,
		"ls" + strings.Repeat(" ", 3000) + "; rm x": false,
		"rm 検索": false, // the test has no system fonts
	} {
		if lines, whole := r.wrap(text, 480, cardLines); whole != want || len(lines) > cardLines {
			t.Errorf("%.30q takes %d lines, and whole is %t", text, len(lines), whole)
		}
	}
}

func TestOnlyTheOpenedListAsksForDetails(t *testing.T) {
	allowed := func(s *Scene) { s.Detailed = true }
	synctest.Test(t, func(t *testing.T) {
		newStage(allowed).end(t, 7*time.Second, `{"Cue":1}`)

		s := newStage(allowed)
		s.point(overlay.Move, 28)
		s.point(overlay.Leave, 0)
		s.end(t, Grace, `{"Cue":1} {"Opened":true}`)
	})
}

func TestARowKeepsItsHeightUnderThePointer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(func(s *Scene) { detailed(s, asking("make")) })
		s.point(overlay.Move, 28)
		s.scene.Cards = nil
		s.scenes <- s.scene
		s.point(overlay.Click, 102)
		s.end(t, 0, `{"Cue":1} {"Clicked":"first"}`)
	})
}

func TestARowThatIsPushedUnderThePointerTakesNoClickAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage()
		s.point(overlay.Move, 28)
		s.point(overlay.Move, 102) // the second row
		detailed(&s.scene, asking("make"))
		s.scenes <- s.scene
		synctest.Wait()
		s.point(overlay.Click, 102)
		s.point(overlay.Leave, 0)
		s.end(t, Grace, `{"Cue":1}`)
	})
}
