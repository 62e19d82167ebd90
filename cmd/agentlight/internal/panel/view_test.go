package panel

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"agentlight/internal/status"
	"agentlight/statusd"
)

func TestRowShowsTheLiveLineOfItsOwnStateOnly(t *testing.T) {
	u := newUser(t)
	u.screen = "Do you want to proceed?"
	u.lists(api)
	u.sees("! waiting", "3m", "tmux main:1", "Do you want to proceed?")
	if title := u.View().WindowTitle; title != "agentlight (1 waiting)" {
		t.Errorf("the title is %q", title)
	}
	u.screen, u.time = "Really?", noon.Add(lookEvery)
	u.gets(tickMsg(u.ticker))
	u.sees("Really?")
	u.handle(newsMsg{News: status.News{Snapshot: status.Snapshot{Sessions: []status.Session{session("api", status.Done)}}}})
	u.sees("the hook says so")
}

func TestRollUpsCountProjectsAndHostsAndNameALostOne(t *testing.T) {
	far := session("api", status.Thinking)
	far.ID, far.Host = "far", "box"
	u := newUser(t, api, far, cli)
	u.agents.Hosts = []status.Host{{Name: "box"}, {Name: "gpu", Problem: "no route", Since: noon.Add(-time.Hour)}}
	u.sees("api ! 1 ● 1   cli ● 1", "this machine ! 1 ● 1   box ● 1", "gpu lost 1h00m ago: no route")
}

func TestSelectionStaysInViewInALongList(t *testing.T) {
	var many []status.Session
	for i := range 200 {
		many = append(many, session(fmt.Sprint("p", i), status.Idle))
	}
	u := newUser(t, many...)
	u.presses("G")
	u.sees("p199", "200 of 200")
}

func TestExplainShowsOnlyThatSessionsDecisions(t *testing.T) {
	u := newUser(t, api)
	u.presses("e")
	u.sees("the hook says so", "notify held: you were looking")
	u.seesNo("another's")
	u.presses("y") // closes the page, and answers nothing
	u.caused()
}

func TestLedgerAndMeters(t *testing.T) {
	u := busyUser(t, "x")
	u.presses("tab")
	u.sees("Waited today  1h05m", "Median        40s", "██████", "Fri")
	u.presses("tab")
	u.sees("━", " 42%", "resets in 2h00m · 3m ago, stale", "unknown", "$4.20")
	u.seesNo(" 0%")
}

func TestWaitingStaysYellowWithSixteenColours(t *testing.T) {
	u := newUser(t, api)
	u.theme.shade = dark
	u.gets(tea.ColorProfileMsg{Profile: colorprofile.ANSI})
	if content := u.View().Content; !strings.Contains(content, "\x1b[1;33m! 1 waiting") {
		t.Errorf("the screen is %q", content)
	}
}

// busyUser has the given text in every field that comes from outside.
func busyUser(t *testing.T, s string) *user {
	u := newUser(t)
	u.screen, u.refuse = s, fmt.Errorf("%s", s)
	u.gets(statusd.Inbox{Events: []statusd.InboxEvent{{ID: "e", Title: s, Body: s, Status: "unread"}}})
	const ledger = `{"today_seconds":3900,"waits":3,"median_seconds":40,"week":[{"date":"2026-12-24"},{"date":"2026-12-25","seconds":3900}]}`
	if err := json.Unmarshal([]byte(ledger), &u.ledger); err != nil {
		t.Fatal(err)
	}
	u.fake.usage.Meters = []statusd.Meter{
		{AgentName: s, Kind: "quota", Label: s, UsedPercent: new(42.0), ResetsAt: noon.Add(2 * time.Hour), SampledAt: noon.Add(-3 * time.Minute), Stale: true},
		{Kind: "quota"}, {Kind: "state", State: s}, {Kind: "spend", Amount: new(4.2), Unit: "USD"},
	}
	row := session(s, status.AwaitingInput)
	row.ID, row.AgentName, row.Tool, row.Cwd, row.Why = "id", s, s, s, s
	u.lists(row, cli)
	u.agents.Hosts = []status.Host{{Name: s, Problem: s}}
	return u
}

// FuzzScreen checks every view: it fits the terminal, and holds no escape sequence but colours.
func FuzzScreen(f *testing.F) {
	for _, size := range [][2]uint8{{0, 0}, {1, 1}, {12, 5}, {30, 12}, {60, 20}, {100, 8}, {140, 40}} {
		f.Add("a\x1b]2;x\a\x1b[2J\u009b1m\u202e\n日本語"+strings.Repeat("long ", 40), size[0], size[1])
	}
	colours := regexp.MustCompile("\x1b\\[[0-9;]*m")
	f.Fuzz(func(t *testing.T, s string, width, height uint8) {
		u := busyUser(t, s)
		u.theme.shade = shade(width % 3)
		u.gets(tea.WindowSizeMsg{Width: int(width), Height: int(height)})
		for _, name := range []string{"y", "e", "q", "?", "q", "a", "q", "p", "up", "esc", "2", "3"} {
			u.presses(name)
			u.gets(tea.PasteMsg{Content: s})
			rows := strings.Split(colours.ReplaceAllString(u.View().Content, ""), "\n")
			for _, row := range rows {
				// Marks that join across spans make a width uncertain; the renderer clips those.
				tooWide := ansi.StringWidth(row) > int(width) && !strings.ContainsFunc(s, func(r rune) bool { return unicode.In(r, unicode.M, unicode.Cf) && r != '\u202e' })
				if tooWide || len(rows) > max(int(height), 1) || strings.ContainsFunc(row, unicode.IsControl) || strings.Contains(row, "\u202e") {
					t.Fatalf("after %s, in %d rows: %q", name, len(rows), row)
				}
			}
		}
	})
}
