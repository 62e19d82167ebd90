package tray

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentlight/assets"
	"agentlight/hookinstaller"
	"agentlight/hookinstaller/setup"
	"agentlight/internal/advice"
	"agentlight/internal/config"
	"agentlight/internal/i18n"
	"agentlight/internal/status"
	"agentlight/statusd"
)

var now = time.Date(2026, 3, 4, 14, 30, 0, 0, time.UTC)

// clicks records what the menu asks for.
type clicks []string

func (c *clicks) add(words ...any)                         { *c = append(*c, strings.TrimSpace(fmt.Sprintln(words...))) }
func (c *clicks) jump(s status.Session)                    { c.add("jump", s.ID) }
func (c *clicks) showSessions()                            { c.add("show") }
func (c *clicks) markAllSeen()                             { c.add("seen") }
func (c *clicks) mute(d time.Duration)                     { c.add("mute", d) }
func (c *clicks) dismiss(s status.Session)                 { c.add("dismiss", s.ID) }
func (c *clicks) snooze(s status.Session, d time.Duration) { c.add("snooze", s.ID, d) }
func (c *clicks) set(key, value string)                    { c.add("set", key, value) }
func (c *clicks) install(agent string)                     { c.add("install", agent) }
func (c *clicks) installFound()                            { c.add("install all") }
func (c *clicks) accept(offer setup.Offer)                 { c.add("accept", offer) }
func (c *clicks) declineOffers()                           { c.add("decline") }
func (c *clicks) uninstall(agent string)                   { c.add("uninstall", agent) }
func (c *clicks) startAtLogin(on bool)                     { c.add("login", on) }
func (c *clicks) advise(w warning)                         { c.add("advise", w.fix) }
func (c *clicks) openPage()                                { c.add("page") }
func (c *clicks) pairPhone()                               { c.add("pair") }
func (c *clicks) openSettings()                            { c.add("settings") }
func (c *clicks) openFindings()                            { c.add("doctor") }
func (c *clicks) leave()                                   { c.add("quit") }

func session(project string, state status.State) status.Session {
	return status.Session{ID: project, AgentName: "Codex", Name: project, State: state, Light: state.Light(), Since: now.Add(-time.Hour)}
}

func viewOf(sessions ...status.Session) view {
	var counts status.Counts
	for _, s := range sessions {
		counts.Add(s, 1)
	}
	update := statusd.Update{Snapshot: status.NewSnapshot(sessions, counts), Settings: config.Defaults()}
	return view{facts: facts{Update: update}, words: i18n.For(assets.Words, "en"), icons: new(icons), now: now, do: new(clicks)}
}

// busyView has something of everything.
func busyView() view {
	snoozed := session("web", status.Thinking)
	snoozed.SnoozedUntil = now.Add(time.Hour)
	v := viewOf(session("api", status.AwaitingInput), snoozed, session("docs", status.Done))
	v.hasDoctor = true
	v.MutedUntil = now.Add(2 * time.Hour)
	v.Hosts = []status.Host{{Name: "fine"}, {Name: "build", Problem: "ssh ended", Since: now.Add(-24 * time.Hour)}}
	v.agents = []hookinstaller.Agent{{Name: "claude", Title: "Claude Code", Found: true, Installed: true}, {Name: "codex", Title: "Codex"}}
	v.meters = []statusd.Meter{{AgentName: "Codex", Kind: "quota", Label: "5h", UsedPercent: new(22.0), ResetsAt: now.Add(time.Hour), SampledAt: now}}
	return v
}

// outline writes each visible entry with what a click on it does.
func outline(v view, entries []entry, prefix string) []string {
	var lines []string
	for _, e := range entries {
		if e.Hidden || e.Separator {
			continue
		}
		line := prefix + e.Label
		if e.Checked {
			line += " [x]"
		}
		if log := v.do.(*clicks); e.Click != nil && !e.Disabled {
			e.Click()
			line += " = " + (*log)[len(*log)-1]
		}
		lines = append(append(lines, line), outline(v, e.Entries, prefix+e.Label+" > ")...)
	}
	return lines
}

func TestTheTooltipStartsWithTheRollUpAndListsTheSessions(t *testing.T) {
	face := busyView().face()
	want := []string{
		"1 needs you · 1 working · 1 done",
		"build: connection lost · since 3/3 14:30",
		"api · Codex · Needs you · since 13:30",
		"docs · Codex · Done · since 13:30",
		"web · Codex · Thinking · since 13:30",
		"Muted until 16:30",
	}
	if diff := cmp.Diff(want, face.Tooltip); diff != "" || face.Spoken != "Agent status: needs your input" {
		t.Errorf("spoken %q\n%s", face.Spoken, diff)
	}
}

func TestEachEntryDoesWhatItSays(t *testing.T) {
	v := busyView()
	menu := outline(v, v.menuNow(), "")
	for _, want := range []string{
		"api · Codex · Needs you · since 13:30 = jump api",
		"web · Codex · Working · since 13:30 = jump web",
		"build: connection lost · since 3/3 14:30",
		"Show sessions = show",
		"Mark all seen = seen",
		"Usage > Codex · 5h · ██░░░░░░░░ 22% · resets 15:30 · as of 14:30",
		"Dismiss > api · Codex = dismiss api",
		"Snooze > api · Codex > For 15 minutes = snooze api 15m0s",
		"Snooze > web · Codex · Snoozed until 15:30 > End the snooze = snooze web 0s",
		"Muted until 16:30 > For 8 hours = mute 8h0m0s",
		"Muted until 16:30 > Unmute = mute 0s",
		"Lights > Classic [x] = set light.style classic",
		"Lights > Working > Blue = set light.working blue",
		"Lights > Working > Yellow (used for “Needs you”)",
		"Pop-in > Never = set popin.on never",
		"Pop-in > Slide in and out [x] = set popin.motion false",
		"Notifications > Show notifications [x] = set notify.enabled false",
		"Hooks > Uninstall from Claude Code = uninstall claude",
		"Hooks > Install for Codex = install codex",
		"Start at login = login true",
		"Pop-in > Only when waiting = set popin.on requests",
		"Open the settings file = settings",
		"Check the set-up = doctor",
		"Quit = quit",
	} {
		if !slices.Contains(menu, want) {
			t.Errorf("no %q in\n%s", want, strings.Join(menu, "\n"))
		}
	}
	for _, click := range *v.do.(*clicks) {
		if words := strings.Fields(click); words[0] == "set" {
			if key, err := config.Lookup(words[1]); err != nil || !slices.Contains(key.Choices, words[2]) {
				t.Errorf("%q would be refused", click)
			}
		}
	}
}

func TestHooksAreOfferedUntilAnAgentHasThem(t *testing.T) {
	v := viewOf()
	for _, c := range []struct{ found, installed, offered bool }{{true, false, true}, {true, true, false}, {false, false, false}} {
		v.agents = []hookinstaller.Agent{{Found: c.found, Installed: c.installed}}
		if v.wanting = nil; c.found {
			v.wanting = []hookinstaller.Agent{{Found: true}}
		}
		inMenu := slices.Contains(outline(v, v.menuNow(), ""), "Install hooks for my agents = install all")
		if inTooltip := len(v.face().Tooltip) > 1; inMenu != c.offered || inTooltip != c.offered {
			t.Errorf("%+v: in the menu %v, in the tooltip %v", c, inMenu, inTooltip)
		}
	}
}

func TestAFirstStartHasEachOpenOfferInTheMenuWithItsCost(t *testing.T) {
	v := viewOf()
	if menu := outline(v, []entry{v.offersMenu()}, ""); len(menu) > 0 {
		t.Errorf("with no offers the menu has %q", menu)
	}
	v.offers = map[setup.Offer]string{setup.Login: "", setup.Hotkey: "ctrl+alt+a"}
	want := []string{
		"Start the light when I log in = accept login",
		"Open the list with ctrl+alt+a = accept hotkey", "Other programs then lose that key",
		"No, thanks = decline",
	}
	if diff := cmp.Diff(want, outline(v, v.offersMenu().Entries, "")); diff != "" {
		t.Error(diff)
	}
}

func TestTheMenuKeepsOneShapeAndSaysWhatDoesNotFit(t *testing.T) {
	var shape func([]entry) string
	shape = func(entries []entry) (all string) {
		for _, e := range entries {
			all += fmt.Sprint("(", e.Separator, e.Checkbox, shape(e.Entries), ")")
		}
		return all
	}
	crowd := viewOf(slices.Repeat([]status.Session{session("api", status.Done)}, 64)...)
	crowd.Counts.Idle = 936
	crowd.Hosts, crowd.meters = slices.Repeat(busyView().Hosts, 20), slices.Repeat(busyView().meters, 20)
	for _, v := range []view{busyView(), crowd} {
		if shape(v.menuNow()) != shape(viewOf().menuNow()) {
			t.Errorf("the menu for %d sessions has another shape", v.Counts.Total())
		}
	}
	if !slices.Contains(outline(crowd, crowd.menuNow(), ""), "and 990 more") || !slices.Contains(crowd.face().Tooltip, "and 988 more") {
		t.Error("the sessions that do not fit are not counted")
	}
}

func TestGoingFromToolToToolChangesNeitherIconNorMenu(t *testing.T) {
	thinking, executing := viewOf(session("api", status.Thinking)), viewOf(session("api", status.Executing))
	executing.icons = thinking.icons
	if thinking.face().Icon != executing.face().Icon || !slices.Equal(outline(thinking, thinking.menuNow(), ""), outline(executing, executing.menuNow(), "")) {
		t.Error("they differ")
	}
}

func TestTheOnlyTimerIsForWordsThatGoOutOfDate(t *testing.T) {
	for want, v := range map[time.Time]view{
		{}: viewOf(), now.Add(time.Hour): busyView(), now.Add(9*time.Hour + 30*time.Minute): viewOf(session("api", status.Idle)),
	} {
		if got := v.trueUntil(); !got.Equal(want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestProblemsAndOwedStepsShowInTooltipAndMenu(t *testing.T) {
	v := viewOf(session("api", status.Thinking))
	plain := v.face().Icon
	v.Problems = []status.Problem{status.NewProblem("disk", advice.New("the disk is full", "free some space"))}
	v.owed = []hookinstaller.Step{{What: "The hooks are not trusted", Fix: "trust them"}}
	want := []string{"The light may be wrong: the disk is full", "The hooks are not trusted"}
	if face := v.face(); !slices.Equal(face.Tooltip[1:3], want) || face.Icon == plain {
		t.Errorf("the tooltip is %q, or the icon has no mark", face.Tooltip)
	}
	want = []string{"⚠ " + want[0] + " = advise the disk is full; free some space", "⚠ " + want[1] + " = advise trust them"}
	if got := outline(v, v.menuNow(), "")[1:3]; !slices.Equal(got, want) {
		t.Errorf("the menu has %q", got)
	}
}

func TestAGreenIconShowsAnUnseenStop(t *testing.T) {
	working, both := viewOf(session("api", status.Thinking)), viewOf(session("api", status.Thinking), session("web", status.Done))
	both.icons = working.icons
	if working.face().Icon == both.face().Icon {
		t.Error("the icons are the same")
	}
}

func TestUsageMenuMarksAStaleMeterAndDropsOnePastItsReset(t *testing.T) {
	v := busyView()
	stale, over := v.meters[0], v.meters[0]
	stale.Stale, over.ResetsAt = true, v.now
	v.meters = []statusd.Meter{over, stale}
	if rows := v.usageMenu().Entries; !strings.HasSuffix(rows[0].Label, "as of 14:30 · stale") || !rows[1].Hidden {
		t.Errorf("rows %+v", rows[:2])
	}
}
