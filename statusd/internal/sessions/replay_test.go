package sessions_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentlight/internal/status"
)

const (
	// The light may follow a truth line by this much, or lead it, since truth was read off the screen.
	mayTrail = time.Second
	mayLead  = 600 * time.Millisecond
	// A saved conversation has its truth at the key press, so the agent's own reaction comes on top.
	mayTrailCause = 5 * time.Second
)

// exceptions lists the truth lines, by their ms, that no hook or side signal
// in the recording shows. From such a line the light is not judged until the
// given ms. An exception that is not needed fails the test.
var exceptions = map[string]struct {
	from, until int64
	reason      string
}{
	"codex/hook-review":     {1902, 3077, "a start-up dialog, before any hook may run"},
	"gemini/error-429":      {7881, 10935, "the limit dialog fires no hook and is not in the transcript until it is closed"},
	"codex/clear-or-new":    {7771, 8882, "/new first opens a menu, with no hook and no file"},
	"opencode/clear-or-new": {10828, 12868, "/new has no event until the next prompt"},
	"copilot/headless":      {371, 1444, "the program is starting and has written nothing yet"},
	"opencode/headless":     {212, 1562, "the program is starting and has sent nothing yet"},
	"codex/auto-review": {5196, 9225, "the rollout's reviewer line was left out of the recording; " +
		"TestAutoReviewIsNeverYellow supplies it, and an end-to-end test runs the real thing"},
}

func TestRecordingsShowTheTruth(t *testing.T) {
	files, _ := filepath.Glob(recording("*/*"))
	if len(files) < 117 {
		t.Fatalf("found %d recordings, want at least 117", len(files))
	}
	for _, file := range files {
		t.Run(nameOf(file), func(t *testing.T) {
			t.Parallel()
			requireTruth(newWorld(t), file)
		})
	}
}

// requireTruth plays a recording of either form, and judges the light by its truth lines.
func requireTruth(w *world, file string) {
	t, name := w.t, nameOf(file)
	if savedByTheRig(t, file) {
		replay(w, file)
		return
	}
	p := newPlayer(w, file)
	truths := p.playAll()
	trail := within(mayTrail)
	if strings.HasSuffix(name, "/conversation") {
		trail = within(mayTrailCause)
	}
	err := judge(truths, p.shown, p.base, trail)
	if e, ok := exceptions[name]; ok {
		if err == nil {
			t.Fatalf("the exception is not needed: %s", e.reason)
		}
		from, until := p.base.Add(time.Duration(e.from)*time.Millisecond), p.base.Add(time.Duration(e.until)*time.Millisecond)
		err = judge(blank(truths, from, until), blank(p.shown, from, until), p.base, trail)
	}
	if err != nil {
		t.Errorf("%v\ntruth: %s\nshown: %s", err, describe(truths, p.base), describe(p.shown, p.base))
	}
}

func TestAutoReviewIsNeverYellow(t *testing.T) {
	p := newPlayer(newWorld(t), recording("codex/auto-review"))
	for _, line := range p.lines {
		if file := line.Get("file").Str; file != "" {
			p.appendLine(file, `{"type":"turn_context","payload":{"approvals_reviewer":"auto_review"}}`)
			break
		}
	}
	if err := judge(p.playAll(), p.shown, p.base, within(mayTrail)); err != nil {
		t.Errorf("%v\nshown: %s", err, describe(p.shown, p.base))
	}
}

func TestLimitCarriesItsResetTime(t *testing.T) {
	for file, want := range map[string]int64{"claude/error-429-subscriber": 1798190618, "codex/error-429": 1798195059} {
		p := newPlayer(newWorld(t), recording(file))
		p.playAll()
		if row := p.rows()[0]; row.State != status.Limited || row.ResetsAt.Unix() != want {
			t.Fatalf("%s: got %s until %v, want limited until %v", file, row.State, row.ResetsAt, time.Unix(want, 0).UTC())
		}
		if p.until(time.Unix(want, 0)); p.rows()[0].State != status.Idle {
			t.Errorf("%s: still %s at the reset", file, p.rows()[0].State)
		}
	}
}

// playAll plays the recording and five quiet seconds, and returns its truth.
func (p *player) playAll() []moment {
	var (
		truths []moment
		left   time.Time // when the user quit, or a headless run sent its end event
		acted  time.Time
	)
	for _, line := range p.lines {
		p.play(line)
		event := line.Get("event").Str
		if line.Get("kind").Str == "user" {
			acted = p.now
		}
		if quits.MatchString(line.Get("action").Str) || p.headless && (event == "SessionEnd" || event == "dispose") {
			left = p.now
		}
		if state := status.State(line.Get("state").Str); state != "" {
			at := p.now
			if state.Light() == status.Working {
				state = working
			} else if state.Light() == status.Stopped && truths[len(truths)-1].state != working {
				truths = append(truths, moment{acted, working}) // too brief for the screen to show
			}
			if !left.IsZero() && left.Before(at) {
				at = left
			}
			truths = append(truths, moment{at, state})
			if daemon, fresh := light(p.live.Snapshot(1, p.now)), light(p.fresh()); fresh != daemon && daemon == state {
				p.t.Errorf("at %v the daemon shows %s but a fresh look %s", offset(line), daemon, fresh)
			}
		}
	}
	p.pass(5 * time.Second)
	p.shown = idleUntilFirstEvent(p.shown, truths)
	return truths
}

// idleUntilFirstEvent allows for a session that has no row until its first event, which for some agents is the first prompt.
func idleUntilFirstEvent(shown, truths []moment) []moment {
	for i, m := range shown {
		if m.state == gone && !slices.ContainsFunc(truths, func(t moment) bool { return t.state == gone && !t.at.After(m.at.Add(mayLead)) }) {
			shown[i].state = status.Idle
		}
	}
	return shown
}

func within(trail time.Duration) func(moment) time.Duration {
	return func(moment) time.Duration { return trail }
}

// blank puts a state that matches only itself over a stretch of a history.
func blank(history []moment, from, until time.Time) []moment {
	var before, after []moment
	resumed := moment{at: until}
	for _, m := range history {
		if m.at.Before(from) {
			before = append(before, m)
		}
		if m.at.After(until) {
			after = append(after, m)
		} else {
			resumed.state = m.state
		}
	}
	return slices.Concat(before, []moment{{from, "unjudged"}, resumed}, after)
}

func changesOnly(history []moment) []moment {
	return slices.CompactFunc(slices.Clone(history), func(a, b moment) bool { return a.state == b.state })
}

// judge requires the light to go through the truths in order, each in time and
// with nothing in between. Only a truth that is over within mayTrail may be missed.
func judge(truths, shown []moment, base time.Time, trail func(truth moment) time.Duration) error {
	truths, shown = changesOnly(truths), changesOnly(shown)
	// What precedes the first truth is not judged.
	for len(shown) > 1 && !shown[1].at.After(truths[0].at) ||
		len(shown) > 1 && shown[0].state != truths[0].state && shown[0].state == status.Idle {
		shown = shown[1:]
	}
	for i, truth := range truths {
		switch brief := i+1 < len(truths) && truths[i+1].at.Sub(truth.at) < mayTrail; {
		case len(shown) > 0 && shown[0].state == truth.state:
			if lag := shown[0].at.Sub(truth.at); lag > trail(truth) || lag < -mayLead && i > 0 {
				return fmt.Errorf("%s at %v was shown %v later", truth.state, truth.at.Sub(base), lag)
			}
			shown = shown[1:]
		case !brief:
			return fmt.Errorf("%s at %v was not shown next", truth.state, truth.at.Sub(base))
		}
	}
	if len(shown) > 0 {
		return fmt.Errorf("the last state did not hold: %s at %v", shown[0].state, shown[0].at.Sub(base))
	}
	return nil
}

func describe(history []moment, base time.Time) string {
	var words []string
	for _, m := range changesOnly(history) {
		words = append(words, fmt.Sprintf("%d %s", m.at.Sub(base).Milliseconds(), m.state))
	}
	return strings.Join(words, ", ")
}

// recording is the file of "AGENT/SCENARIO".
func recording(name string) string {
	agent, scenario, _ := strings.Cut(name, "/")
	return filepath.Join("../../../assets/agents", agent, "testdata/recordings", scenario+".jsonl")
}

func agentOf(recording string) string { return filepath.Base(filepath.Join(recording, "../../..")) }

func nameOf(recording string) string {
	return agentOf(recording) + "/" + strings.TrimSuffix(filepath.Base(recording), ".jsonl")
}
