package sessions_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/assets/agents"
	"agentlight/hooks"
	"agentlight/internal/status"
)

var lagSeeds = flag.Uint64("lag.seeds", 6, "how many shuffles of the asynchronous hooks to try, for each kind of delay")

// lag delays each hook that Claude Code does not wait for, by up to a second.
type lag struct {
	events []string
	random *rand.Rand
	// startsLate delays the start of the process, so that even its time misleads. Otherwise it only writes late.
	startsLate bool
}

type delayedHook struct {
	hooks.Invocation
	due time.Time
}

// delay reports whether the hook was put off.
func (w *world) delay(in hooks.Invocation) bool {
	if w.lag == nil || !slices.Contains(w.lag.events, in.Event) {
		return false
	}
	// The extremes reorder the most, so they are as likely as all that lies between.
	wait := time.Duration(min(max(w.lag.random.IntN(2000)-500, 0), 1000)) * time.Millisecond
	hook := delayedHook{in, w.now.Add(wait)}
	if w.lag.startsLate {
		hook.Now = hook.due
	}
	w.delayed = append(w.delayed, hook)
	slices.SortStableFunc(w.delayed, func(a, b delayedHook) int { return a.due.Compare(b.due) })
	return true
}

// eachLag runs play for each seed and kind of delay. The events are those that the installer makes asynchronous.
func eachLag(t *testing.T, seeds uint64, play func(*testing.T, *lag)) {
	definition, _ := agents.Definitions.ReadFile("claude/agent.json")
	var events []string
	for _, event := range gjson.GetBytes(definition, "install.async.events").Array() {
		events = append(events, event.Str)
	}
	if !slices.Contains(events, "PreToolUse") {
		t.Fatalf("the asynchronous events are %q", events)
	}
	for seed := range seeds {
		for kind, startsLate := range map[string]bool{"writes late": false, "starts late": true} {
			t.Run(fmt.Sprint(kind, " ", seed), func(t *testing.T) { play(t, &lag{events, rand.New(rand.NewPCG(seed, 1)), startsLate}) })
		}
	}
}

// dialogs lists the requests that the rows showed. One that a hook told of has a card, and goes by that hook's time.
func (w *world) dialogs() (shown []string) {
	var episodes []string
	for _, change := range w.changes {
		if row := change.After; row.State == status.AwaitingInput && !slices.Contains(episodes, row.Episode) {
			episodes = append(episodes, row.Episode)
			shown = append(shown, fmt.Sprint(row.Since.Format("04:05.000 "), row.Kind, " ", row.Tool, " by ", row.Source))
		}
	}
	return shown
}

// wantAs requires the light's whole history and the dialogs of a world in which no hook was late.
func (w *world) wantAs(punctual *world) {
	w.t.Helper()
	base := punctual.shown[0].at
	// Where a hook is late the status file stands in, and an answer or a rest in it waits for the hook that would say more.
	const statusLag = 300 * time.Millisecond
	if !slices.EqualFunc(w.shown, punctual.shown, func(a, b moment) bool { return a.state == b.state && a.at.Sub(b.at).Abs() <= statusLag }) {
		w.t.Errorf("the light went\n%s, want\n%s", describe(w.shown, base), describe(punctual.shown, base))
	}
	if got, want := w.dialogs(), punctual.dialogs(); !slices.Equal(got, want) {
		w.t.Errorf("the dialogs were\n%q, want\n%q", got, want)
	}
}

func TestClaudesRecordingsShowTheTruthWithItsToolHooksShuffled(t *testing.T) {
	files, _ := filepath.Glob(recording("claude/*"))
	if len(files) < 37 {
		t.Fatalf("found %d recordings, want at least 37", len(files))
	}
	for _, file := range files {
		t.Run(nameOf(file), func(t *testing.T) {
			t.Parallel()
			punctual := newWorld(t)
			requireTruth(punctual, file)
			eachLag(t, *lagSeeds, func(t *testing.T, l *lag) {
				w := newWorld(t)
				w.lag = l
				requireTruth(w, file)
				w.wantAs(punctual)
			})
		})
	}
}

// races are turns so quick that a delay of a second carries a hook past the next events. A step is
// a wait in milliseconds, a word for the status file, or a hook: see session.step.
var races = map[string]struct {
	steps string
	want  string // the light's history
	// needsStatus is set where only the status file tells of an answer or an end.
	needsStatus bool
}{
	"the same command twice": {
		steps: "prompt p1, busy, 100, start c1 make, ask make, waiting, 2000, busy, 200, end c1 make, batch c1 make, 50, " +
			"start c2 make, ask make, waiting, 2000, busy, 200, end c2 make, batch c2 make, 50, stop, idle",
		want: "working awaiting_input working awaiting_input working done",
	},
	"the same command three times, answered at once": {
		steps: "prompt p1, busy, 100, start c1 make, ask make, waiting, 400, busy, 200, end c1 make, " +
			"start c2 make, ask make, waiting, 400, busy, 200, end c2 make, " +
			"start c3 make, ask make, waiting, 3000, busy, 200, end c3 make, batch c1 make c2 make c3 make, 50, stop, idle",
		want: "working awaiting_input working awaiting_input working awaiting_input working done",
	},
	"the same command runs unasked, and then asks": {
		steps: "prompt p1, busy, 100, start c1 make, 50, end c1 make, batch c1 make, 50, start c2 make, ask make, waiting, 3000, busy, 200, end c2 make, 50, stop, idle",
		want:  "working awaiting_input working done",
	},
	"the same command is allowed, and then runs unasked": {
		steps: "prompt p1, busy, 100, start c1 make, ask make, waiting, 400, busy, 200, end c1 make, batch c1 make, 50, start c2 make, 3000, end c2 make, 50, stop, idle",
		want:  "working awaiting_input working done",
	},
	"the same command after a no with a note": {
		steps: "prompt p1, busy, 100, start c1 make, ask make, waiting, 2000, batch c1 make, busy, 200, " +
			"start c2 make, ask make, waiting, 3000, busy, 200, end c2 make, 50, stop, idle",
		want: "working awaiting_input working awaiting_input working done",
	},
	"the same command in the next turn": {
		steps: "prompt p1, busy, 100, start c1 make, ask make, waiting, 400, busy, 200, end c1 make, batch c1 make, stop, idle, 100, " +
			"prompt p2, busy, start c2 make, ask make, waiting, 3000, busy, 200, end c2 make, 50, stop, idle",
		want: "working awaiting_input working done working awaiting_input working done",
	},
	"the same command after a denial": {
		steps: "prompt p1, busy, 100, start c1 make, ask make, waiting, 400, interrupt, idle, 100, " +
			"prompt p2, busy, start c2 make, ask make, waiting, 3000, interrupt, idle",
		want: "working awaiting_input idle working awaiting_input idle",
	},
	"the same command under the same id": {
		steps: "prompt p1, busy, 100, start c0 make, ask make, waiting, 2000, busy, 200, end c0 make, batch c0 make, 3000, " +
			"start c0 make, ask make, waiting, 2000, busy, 200, end c0 make, batch c0 make, 50, stop, idle",
		want: "working awaiting_input working awaiting_input working done",
	},
	"a batch's end and the next request": {
		steps: "prompt p1, busy, 100, start c1 ls, end c1 ls, batch c1 ls, 50, start c2 make, ask make, waiting, 3000, busy, 200, end c2 make, 50, stop, idle",
		want:  "working awaiting_input working done",
	},
	"parallel calls end behind a dialog": {
		steps: "prompt p1, busy, 100, start c1 ls, start c2 make, start c3 pwd, ask make, waiting, end c1 ls, 500, end c3 pwd, 3000, " +
			"busy, 200, end c2 make, batch c1 ls c2 make c3 pwd, 50, stop, idle",
		want: "working awaiting_input working done",
	},
	"a call just before the stop": {
		steps: "prompt p1, busy, 100, start c1 ls, end c1 ls, batch c1 ls, stop, 60, idle",
		want:  "working done",
	},
	"a call just before an interrupt": {
		steps: "prompt p1, busy, 100, start c1 ls, interrupt, idle",
		want:  "working idle",
	},
	"a call just before an interrupt that has no hook": {
		steps: "prompt p1, busy, 2000, start c1 ls, idle",
		want:  "working idle", needsStatus: true,
	},
	"a call just before a failure": {
		steps: "prompt p1, busy, 100, start c1 ls, end c1 ls, batch c1 ls, fail, idle",
		want:  "working error",
	},
	"a call two stops ago": {
		steps: "prompt p1, busy, 100, start c1 ls, interrupt, idle, 100, prompt p2, busy, 100, stop, idle",
		want:  "working idle working done",
	},
	"a stop hook sends the agent back, and it asks": {
		steps: "prompt p1, busy, 100, stop, 100, start c1 make, ask make, waiting, 3000, busy, 200, end c1 make, 2000, stop, idle",
		want:  "working awaiting_input working done", needsStatus: true,
	},
	"a subagent's call just before its end": {
		steps: "prompt p1, busy, 100, start c1 Agent, spawn a1, 50, a1:start c2 ls, a1:end c2 ls, a1:batch c2 ls, handback a1, " +
			"end c1 Agent, batch c1 Agent, 50, stop, idle",
		want: "working done",
	},
	"a subagent asks for the same command twice": {
		steps: "prompt p1, busy, 100, start c1 Agent, spawn a1, 50, a1:start c2 make, a1:ask make, waiting, 2000, busy, 200, a1:end c2 make, a1:batch c2 make, " +
			"a1:start c3 make, a1:ask make, waiting, 2000, busy, 200, a1:end c3 make, handback a1, end c1 Agent, 50, stop, idle",
		want: "working awaiting_input working awaiting_input working done",
	},
	"one subagent asks for what another has just run": {
		steps: "prompt p1, busy, 100, start c1 Agent, start c2 Agent, spawn a1, spawn a2, a1:start c3 make, a2:start c4 make, a2:ask make, waiting, " +
			"a1:end c3 make, a1:batch c3 make, handback a1, end c1 Agent, 3000, busy, 200, a2:end c4 make, handback a2, end c2 Agent, 50, stop, idle",
		want: "working awaiting_input working done",
	},
	"an interrupt just after a subagent's start": {
		steps: "prompt p1, busy, 100, start c1 Agent, spawn a1, 50, a1:start c2 ls, interrupt, idle",
		want:  "working idle", needsStatus: true,
	},
}

// step plays one step of a race. A hook's step may begin with its subagent, as in "a1:start c2 ls".
func (s session) step(step string, turn *string, withStatus bool) {
	actor, rest, bySubagent := strings.Cut(step, ":")
	if !bySubagent {
		actor, rest = "", step
	}
	words := strings.Fields(rest)
	input := func(command string) string {
		return fmt.Sprintf(`"tool_name":%q,"tool_input":{"command":%q}`, cmp.Or(map[string]string{"Agent": "Agent"}[command], "Bash"), command)
	}
	var calls []string
	for i := 1; i+1 < len(words); i += 2 {
		calls = append(calls, fmt.Sprintf(`"tool_use_id":%q,%s`, words[i], input(words[i+1])))
	}
	var event string
	fields := `"n":0`
	switch words[0] {
	case "busy", "idle", "waiting":
		if withStatus {
			s.says(words[0], "permission prompt")
		} else {
			s.pass(20 * time.Millisecond)
		}
		return
	case "turn": // the next hooks name this one
		*turn = words[1]
		return
	case "prompt":
		event, *turn = "UserPromptSubmit", words[1]
	case "start":
		event, fields = "PreToolUse", calls[0]
	case "end":
		event, fields = "PostToolUse", calls[0]
	case "batch":
		event, fields = "PostToolBatch", `"tool_calls":[{`+strings.Join(calls, "},{")+"}]"
	case "ask":
		event, fields = "PermissionRequest", input(words[1])
	case "spawn":
		event, actor = "SubagentStart", words[1]
	case "handback":
		event, actor = "SubagentStop", words[1]
	case "stop":
		event = "Stop"
	case "interrupt":
		event = "Interrupt"
	case "fail":
		event = "StopFailure"
	default:
		wait, err := strconv.Atoi(step)
		s.must(err)
		s.pass(time.Duration(wait) * time.Millisecond)
		return
	}
	s.pass(5 * time.Millisecond)
	s.hook("claude", event, fmt.Sprintf(`{%s,"prompt_id":%q,"agent_id":%q,%s}`, s.ids, *turn, actor, fields), agentPID, nil)
}

func playRace(t *testing.T, steps string, l *lag, withStatus bool) session {
	s, turn := newSession(t, "claude"), ""
	s.lag = l
	for step := range strings.SplitSeq(steps, ", ") {
		s.step(step, &turn, withStatus)
	}
	s.pass(time.Minute)
	return s
}

func TestQuickTurnsKeepTheirStatesAndDialogsWithClaudesToolHooksShuffled(t *testing.T) {
	for name, race := range races {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var want []status.State
			for state := range strings.FieldsSeq(race.want) {
				want = append(want, status.State(state))
			}
			punctual := playRace(t, race.steps, nil, true)
			punctual.wantHistory(want...)
			if got, asked := punctual.dialogs(), strings.Count(race.steps, "ask "); len(got) != asked || strings.Count(strings.Join(got, ""), "by hook") != asked {
				t.Errorf("%d requests gave the dialogs %q", asked, got)
			}
			eachLag(t, 3**lagSeeds, func(t *testing.T, l *lag) { playRace(t, race.steps, l, true).wantAs(punctual.world) })
		})
	}
}

// With side signals off, or a version that keeps no status file, an answer shows only with the end of its call.
// So the light may trail by the hooks' delay, but nothing may stick. The last dialog must show, if the hooks' times are right.
func TestShuffledToolHooksLoseNoDialogAndNoEndWithoutTheStatusFile(t *testing.T) {
	for name, race := range races {
		if race.needsStatus {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			punctual := playRace(t, race.steps, nil, false)
			last := punctual.shown[len(punctual.shown)-1]
			if !strings.HasSuffix(race.want, string(last.state)) {
				t.Fatalf("it ends as %s", last.state)
			}
			eachLag(t, *lagSeeds, func(t *testing.T, l *lag) {
				s := playRace(t, race.steps, l, false)
				if got := s.shown[len(s.shown)-1]; got != last {
					t.Errorf("the light went %s, want it to end as %s", describe(s.shown, s.shown[0].at), describe([]moment{last}, s.shown[0].at))
				}
				got, want := s.dialogs(), punctual.dialogs()
				if len(want) > 0 && !l.startsLate && !slices.Contains(got, want[len(want)-1]) {
					t.Errorf("the dialogs were %q, want %q", got, want)
				}
			})
		})
	}
}

func TestLateStartOfAnInterruptedCallIsNoToolOfTheNextTurn(t *testing.T) {
	s := playRace(t, "prompt p1, 100, interrupt, 500, prompt p2, 100, turn p1, start c1 make", nil, false)
	s.want(status.Thinking)
}

func TestStatusFileTellsALateStartFromATurnThatGoesOn(t *testing.T) {
	for steps, want := range map[string]status.State{
		"prompt p1, busy, stop, idle, 10000, start c1 make": status.Done,
		"prompt p1, busy, stop, 100, start c1 make":         status.Executing,
	} {
		playRace(t, steps, nil, true).want(want)
	}
	// With no status file only the time tells.
	playRace(t, "prompt p1, stop, 1000, start c1 make", nil, false).want(status.Done)
	playRace(t, "prompt p1, stop, 2000, start c1 make", nil, false).want(status.Executing)
	playRace(t, "prompt p1, stop, 1000, start c1 make, 1000, end c1 make", nil, false).want(status.Thinking)
}

func TestAStatusFileThatTrailsAnAnswerIsNoSecondRequest(t *testing.T) {
	const answered = "prompt p1, busy, 100, start c1 make, ask make, waiting, 2000, end c1 make, "
	for steps, want := range map[string]int{
		answered + "1500, busy, 2000, stop, idle": 1,
		answered + "5000, busy, 2000, stop, idle": 2, // a dialog with no hook has taken its place
	} {
		if got := playRace(t, steps, nil, true).dialogs(); len(got) != want {
			t.Errorf("%s: the dialogs were %q, want %d", steps, got, want)
		}
	}
}
