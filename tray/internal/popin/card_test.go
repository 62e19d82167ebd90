package popin

import (
	"encoding/json"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"agentlight/assets"
	"agentlight/internal/i18n"
	"agentlight/internal/status"
	"agentlight/tray/internal/overlay"
)

func lines(kind status.LineKind, text string) (all []status.CardLine) {
	for row := range strings.SplitSeq(text, "\n") {
		all = append(all, status.CardLine{Kind: kind, Spans: []status.Span{{Text: row}}})
	}
	return all
}

func answerable(form status.Form, facts []status.Fact, body ...[]status.CardLine) status.Card {
	card := status.Card{Form: form, Source: status.FromHook, Whole: true, Route: status.ByHook, Answers: []string{status.Allow, status.Deny}}
	for _, part := range body {
		card.Lines = append(card.Lines, part...)
	}
	card.Line = card.Lines[0].String()
	return card.WithBody(facts, card.Lines)
}

func command(text string) status.Card {
	return answerable(status.FormCommand, nil, lines(status.LineCode, text))
}

func questions() status.Card {
	card := answerable(status.FormQuestion, nil, lines(status.LineHeading, "Which database?"))
	card.Answers, card.TakesChoices, card.Questions = nil, true, []status.CardQuestion{
		{Question: "Which database?", Options: []string{"Postgres", "SQLite"}, Descriptions: []string{"A server of its own", "One file"}, FreeText: true},
		{Question: "Which parts should use it?", Options: []string{"Auth", "Cache", "Search"}, Multiple: true},
	}
	return card
}

// withCards gives each session of a scene its card, in order. A card's line serves as its digest.
func withCards(scene *Scene, cards ...status.Card) {
	scene.Cards = map[string]status.Card{}
	for i, card := range cards {
		s := scene.Snapshot.Sessions[i]
		card.Session, card.Episode, card.RowEpisode, card.Digest = s.ID, s.Episode, s.Episode, card.Line
		scene.Cards[s.ID] = card
	}
}

func everyForm() map[string]status.Card {
	run := answerable(status.FormCommand, []status.Fact{{Kind: status.FactFolder, Value: "/srv/uploads"}, {Kind: status.FactSandbox}},
		lines(status.LineCode, "ls -lI 1O0 && rm -rf node_modules && npm ci --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel error\n\techo ‹U+202E›検"),
		lines(status.LineNote, "Reinstall the packages"))
	run.Answers, run.Grants = []string{status.Allow, status.AllowSession, status.Deny}, []status.Fact{{Kind: status.GrantRule, Value: "Bash(npm ci *)"}}
	file := []status.CardLine{{Kind: status.LineFile, Change: status.Changes, Spans: []status.Span{{Text: "auth/token.py"}}}}
	edit := answerable(status.FormEdit, nil, file, lines(status.LineHunk, "line 12"), lines(status.LineContext, "def refresh(token):\n    user = db.find(token.user)"),
		lines(status.LineRemoved, "    if token.expired():\n        token = issue(user)"),
		lines(status.LineAdded, "    with user.lock():\n        if token.expired():\n            token = issue(user)"), lines(status.LineContext, "    return token"))
	item := func(depth int, marker string, spans ...status.Span) []status.CardLine {
		return []status.CardLine{{Depth: depth, Marker: marker, Spans: spans}}
	}
	plan := answerable(status.FormPlan, nil, lines(status.LineHeading, "Rate limits for the login"),
		item(1, "1.", status.Span{Text: "Add a "}, status.Span{Text: "token bucket", Bold: true}, status.Span{Text: " in "}, status.Span{Text: "limiter.go", Code: true},
			status.Span{Text: ", keyed by address and account, and keep it in memory so that a restart forgives everyone."}),
		item(2, "•", status.Span{Text: "Five tries a minute"}), item(1, "2.", status.Span{Text: "Return 429"}), lines(status.LineText, ""), lines(status.LineCode, "go test ./auth/..."))
	plan.Answers = run.Answers
	reply := answerable(status.FormReply, nil, lines(status.LineText, "The race is mended, and the tests pass.\n\nShall I open a pull request?"))
	reply.Route, reply.Answers = "", nil
	screen := answerable(status.FormScreen, nil, lines(status.LineCode, "Do you trust this folder?\n1. Yes\n2. No"))
	screen.Route, screen.Answers, screen.Whole, screen.Lack = "", nil, false, status.LackDialog
	tool := answerable(status.FormTool, []status.Fact{{Kind: status.FactOutside, Value: "/home/me/.ssh/id_ed25519"}},
		[]status.CardLine{{Kind: status.LineCode, Spans: []status.Span{{Text: "file_path: ", Bold: true}, {Text: "notes.md"}}}})
	tool.Tool = "Read"
	long := answerable(status.FormEdit, nil, file, lines(status.LineAdded, strings.Repeat("assert refresh(token).valid()\n", 40)))
	return map[string]status.Card{"command": run, "edit": edit, "plan": plan, "question": questions(), "reply": reply, "screen": screen, "tool": tool, "long": long}
}

// listWith draws a few sessions, with the card of the first one open.
func listWith(r Renderer, card status.Card, others bool) Sheet {
	all := everyState().Sessions
	done := all[slices.IndexFunc(all, func(s status.Session) bool { return s.State == status.Done })]
	scene := Scene{Snapshot: snapshotOf(all[0])}
	if card.Title = "Fix the token refresh race"; card.Form == status.FormReply {
		scene.Snapshot = snapshotOf(done)
	}
	withCards(&scene, card)
	var meters []Meter
	if others {
		all[0].ContextPercent, all[6].ContextPercent = new(38), new(82)
		scene.Snapshot, meters = snapshotOf(all[0], all[1], all[4], done, all[6]), []Meter{{"Claude Code 5h", 42}, {"Codex week", 91}}
		withCards(&scene, card, questions(), status.Card{}, everyForm()["reply"], status.Card{Title: "Speed up the search index"})
	}
	listing := Listing{Snapshot: scene.Snapshot, Entries: scene.holdRows(nil), Meters: meters}
	listing.open = &openCard{Card: listing.Entries[0].Card}
	if card.Form == status.FormQuestion {
		listing.open.choices = []status.Choice{{Options: []int{2}}, {Options: []int{1, 3}}}
		listing.focus = control{kind: giveAnswer, session: listing.open.Session, digest: listing.open.Digest, answer: status.Choose}
	}
	return r.List(listing, Sheet{}, now)
}

func TestRemoteCardSaysThatAnswersMustBeOnAtBothEnds(t *testing.T) {
	for want, facts := range map[string][]status.Fact{
		"request.lack.answers-off":        {{Kind: status.FactSandbox}},
		"request.lack.answers-off-remote": {{Kind: status.FactHost, Value: "box"}},
	} {
		card := openCard{Card: answerable(status.FormCommand, facts, lines(status.LineCode, "make"))}
		card.Route, card.Answers, card.Lack = "", nil, status.LackAnswersOff
		if got := card.hint(); got != want {
			t.Errorf("with %v the hint is %q, want %q", facts, got, want)
		}
	}
}

func TestGoldenCards(t *testing.T) {
	r, forms := renderer(t, "en", 1), everyForm()
	r.Height = 560
	var columns [][]*image.RGBA
	for _, names := range [][]string{{"command", "plan", "reply", "screen"}, {"question", "long", "tool"}} {
		var column []*image.RGBA
		for _, name := range names {
			column = append(column, r.Frame(listWith(r, forms[name], false), Sheet{}, 1, "").Image)
		}
		columns = append(columns, column)
	}
	golden(t, "cards", board(dark, columns...))
	r = renderer(t, "en", 2)
	golden(t, "requests", board(dark, []*image.RGBA{r.Frame(listWith(r, forms["edit"], true), Sheet{}, 1, "").Image}))
}

func TestACardFitsAnyScreenAndOffersNothingWhereNoLineDoes(t *testing.T) {
	for _, language := range []string{"en", "de", "fr"} {
		for name, card := range everyForm() {
			for _, height := range []float64{190, 300, 768} {
				r := renderer(t, language, 1)
				r.Width, r.Height = 480, height
				list := listWith(r, card, height > 200)
				if frame := r.Frame(list, Sheet{}, 1, ""); float64(frame.Height) > height || frame.Width > 482 {
					t.Errorf("%s takes %d by %d points of %v", name, frame.Width, frame.Height, height)
				}
				for _, target := range list.targets {
					if target.box.X < 0 || target.box.Y+target.box.H > list.height || height < 200 && target.kind == giveAnswer {
						t.Errorf("%s in %s at %v has %+v", name, language, height, target)
					}
				}
			}
		}
	}
}

func TestWrappingDropsNothingAndSpellsWhatNoFontHas(t *testing.T) {
	r := renderer(t, "en", 1)
	for text, want := range map[string]int{"ls" + strings.Repeat(" ", 5000) + "; rm x": 5008, strings.Repeat("é", 3000): 3000, "rm 検": 3 + len([]rune("‹U+691C›")), "a\tb": 6} {
		card, drawn := &openCard{Card: command(text)}, 0
		r.wrapTo(card, 400, 1<<20)
		for _, row := range card.rows {
			for _, run := range row.text.runs {
				drawn += run.Runes.Count
			}
			if row.text.Width+signWidth > 400-cardPad {
				t.Errorf("%.20q has a row of %v points", text, row.text.Width)
			}
		}
		if drawn != want {
			t.Errorf("%.20q is drawn with %d characters, want %d", text, drawn, want)
		}
	}
}

func TestOnlyTheOpenedListAsksForCards(t *testing.T) {
	allowed := func(s *Scene) { s.Detailed = true }
	synctest.Test(t, func(t *testing.T) {
		newStage(allowed).end(t, 7*time.Second, `{"Cue":1}`)

		s := newStage(allowed)
		s.point(overlay.Move, 28)
		s.point(overlay.Leave, 0)
		s.end(t, Grace, `{"Cue":1} {"Opened":true}`)
	})
}

// It times the card's way from the tray to the child, and its first frame at twice the scale.
func BenchmarkOpenCardOfATwoThousandLineDiff(b *testing.B) {
	var diff []status.CardLine
	for i := range 1000 {
		diff = append(diff, lines(status.LineRemoved, fmt.Sprintf("\told := value(%d)", i))[0], lines(status.LineAdded, fmt.Sprintf("\tfresh := value(%d)", i))[0])
	}
	r, sent := renderer(b, "en", 2), answerable(status.FormEdit, nil, diff)
	for b.Loop() {
		var card status.Card
		data, _ := json.Marshal(sent)
		if err := json.Unmarshal(data, &card); err != nil {
			b.Fatal(err)
		}
		r.Frame(listWith(r, card, false), Sheet{}, 1, "")
	}
}

func TestAPlanSaysWhatAcceptingItsEditsAllows(t *testing.T) {
	plan := status.Card{Form: status.FormPlan, Grants: []status.Fact{{Kind: status.GrantEdits}, {Kind: status.GrantFileCommands}}}
	var said string
	for _, p := range (Renderer{Words: i18n.For(assets.Words, "en")}).paragraphs(plan) {
		for _, run := range p.runs {
			said += run.text
		}
	}
	if want := "Accepting edits allows: every edit, file commands such as rm and mv"; said != want {
		t.Errorf("it says %q, want %q", said, want)
	}
}
