package popin

import (
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"agentlight/assets"
	"agentlight/internal/config"
	"agentlight/internal/draw"
	"agentlight/internal/i18n"
	"agentlight/internal/status"
)

var now = time.Date(2026, 3, 4, 14, 30, 0, 0, time.UTC)

func renderer(t testing.TB, language string, scale float64) Renderer {
	setter, err := NewTypesetter(language, "")
	if err != nil {
		t.Fatal(err)
	}
	return Renderer{
		Theme: draw.Theme(config.Defaults().Light), Words: i18n.For(assets.Words, language), Setter: setter,
		Scale: scale, Width: 1280, Height: 768, Shadow: true,
	}
}

func snapshotOf(sessions ...status.Session) status.Snapshot {
	var counts status.Counts
	for _, s := range sessions {
		counts.Add(s, 1)
	}
	return status.NewSnapshot(sessions, counts)
}

func pillOf(r Renderer, sessions ...status.Session) Sheet { return r.Pill(sessions, now) }

func listOf(r Renderer, s status.Snapshot, from Sheet) Sheet {
	return r.List(Listing{Snapshot: s, Entries: Scene{Snapshot: s}.holdRows(nil)}, from, now)
}

func everyState() status.Snapshot {
	sessions := []status.Session{
		{AgentName: "Claude Code", Name: "api", Branch: "fix-login", State: status.AwaitingInput, Kind: status.Permission, Tool: "Bash"},
		{AgentName: "Codex", Name: "billing", State: status.AwaitingInput, Kind: status.Question},
		{AgentName: "Cursor", Name: "web", Host: "build", State: status.AwaitingInput, Kind: status.Auth},
		{AgentName: "Claude Code", Name: "docs", State: status.Limited, ResetsAt: now.Add(90 * time.Minute)},
		{AgentName: "Gemini CLI", Name: "données", State: status.Error, Cause: "server"},
		{AgentName: "Copilot", Name: "migration", State: status.Executing, Tool: "Edit"},
		{AgentName: "opencode", Name: "поиск", State: status.Thinking},
		{AgentName: "Codex", Name: "infra", Branch: "main", State: status.Done},
		{AgentName: "Aider", Name: "cli", State: status.Error, Seen: true},
		{AgentName: "Claude Code", Name: "site", State: status.Idle},
	}
	for i := range sessions {
		s := &sessions[i]
		s.ID, s.Light, s.Since = string(rune('a'+i)), s.State.Light(), now.Add(-time.Duration(12+i*i*i*7)*time.Second)
		if s.Seen {
			s.Light = status.Off
		}
	}
	return snapshotOf(sessions...)
}

func TestLongNamesNeverOutgrowTheScreen(t *testing.T) {
	long := strings.Repeat("W", 500)
	s := everyState().Sessions[0]
	s.AgentName, s.Name, s.Branch, s.Host, s.Tool = long, long, long, long, long
	for _, language := range []string{"en", "fr"} {
		r := renderer(t, language, 1)
		r.Width, r.Height = 480, 300
		pill := pillOf(r, s)
		list := listOf(r, snapshotOf(slices.Repeat([]status.Session{s}, 40)...), pill)
		for _, sheet := range []Sheet{pill, list, pillOf(r, slices.Repeat([]status.Session{s}, 40)...), r.Offer(long)} {
			if f := r.Frame(sheet, pill, 1, ""); f.Width > 482 || f.Height > 300 {
				t.Errorf("%s: a frame of %d by %d on a screen of 480 by 300", language, f.Width, f.Height)
			}
		}
	}
}

func TestLongNamesThatDifferOnlyAtTheEndStillDo(t *testing.T) {
	r, long := renderer(t, "en", 1), strings.Repeat("platform-", 8)
	name := r.fitName(status.Session{Name: long + " (2)"}, 150)
	if !strings.HasPrefix(name, "platform") || !strings.HasSuffix(name, " (2)") || r.Setter.Set(name, strong, 999).Width > 150 {
		t.Errorf("got %q", name)
	}
}

func TestTheListCoversThePillThatItGrowsFrom(t *testing.T) {
	r := renderer(t, "en", 1)
	s := everyState().Sessions[0]
	s.Name, s.Tool = strings.Repeat("m", 30), "mcp__tracker__create_issue"
	pill := pillOf(r, s)
	if list := listOf(r, snapshotOf(everyState().Sessions[9]), pill); list.width < pill.width {
		t.Errorf("the list is %v wide, the pill %v", list.width, pill.width)
	}
}

func TestEachPointOfTheListNamesItsRow(t *testing.T) {
	snapshot := everyState()
	snapshot.Counts.Idle++
	list := listOf(renderer(t, "en", 2), snapshot, Sheet{})
	var met []string
	for y := float64(gap); y < gap+list.height; y++ {
		id, head := list.At(draw.Point{X: 200, Y: y})
		if head {
			id = "head"
		}
		met = append(met, id)
	}
	if got, want := strings.Join(slices.Compact(met), ","), "head,,a,b,c,d,e,h,g,f,i,j,"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWithoutAShadowNothingIsDrawnBesideTheBody(t *testing.T) {
	r := renderer(t, "en", 1.5)
	r.Shadow = false
	f := r.Frame(pillOf(r, everyState().Sessions[0]), Sheet{}, 1, "")
	for y := range f.Image.Rect.Dy() {
		for x := range f.Image.Rect.Dx() {
			if f.Image.RGBAAt(x, y).A != 0 && !image.Pt(x, y).In(f.Body) {
				t.Fatalf("%d,%d is outside %v and would swallow a click", x, y, f.Body)
			}
		}
	}
}

func BenchmarkFirstPill(b *testing.B) {
	for b.Loop() {
		r := renderer(b, "en", 1)
		r.Frame(pillOf(r, everyState().Sessions[0]), Sheet{}, 1, "")
	}
}

func BenchmarkListFrameAtTwiceTheScale(b *testing.B) {
	r := renderer(b, "en", 2)
	list := listOf(r, everyState(), Sheet{})
	for b.Loop() {
		r.Frame(list, Sheet{}, 1, "b")
	}
}
