// Package screenwatch turns what terminals show into observations, for the user's panes
// and for commands under the wrapper.
package screenwatch

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/pane"
	"agentlight/internal/proc"
	"agentlight/internal/retry"
	"agentlight/internal/screenrules"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// View is one reading of a terminal.
type View struct {
	screenrules.Screen
	// Entered says that the cursor is in the first column. A prompt that is
	// still the last line of text was then answered. Leave it false if unknown.
	Entered bool
}

// Terminal is what Follow follows: a pane, or the wrapper's own terminal. Its
// functions are called from Follow's goroutine.
type Terminal struct {
	Root  int // the first process in the terminal
	Pane  pane.IDs
	Agent string // the agent that Root is; if empty, it is looked for

	// Changed gets a value after output. Give it a buffer of one, and never wait to send.
	Changed <-chan struct{}
	// Polled says that Changed is only a clock's tick, so that silence proves nothing.
	Polled bool
	// Arm, if set, is called before each look, for a watch that fires only once.
	Arm func()

	Read  func() (View, error)
	Setup func() (*screenrules.Library, config.Screen)
	// Publish gets each observation that differs from the last; nil withdraws it.
	Publish func(*resolve.Observation)
	// Warn, if set, hears of each rule that ran out of time, once.
	Warn func(error)
	// Report, if set, hears while Read fails. The last observation stands meanwhile.
	Report retry.Report
}

// Follow follows the terminal until ctx ends, and then withdraws its observation.
// While the terminal is quiet it holds no timer.
func Follow(ctx context.Context, t Terminal) { run(ctx, t, proc.System) }

func run(ctx context.Context, t Terminal, table proc.Table) {
	f := follower{Terminal: t, table: table, reads: retry.Backoff{Report: t.Report}}
	defer f.reads.Reset()
	var last *resolve.Observation
	publish := func(s *resolve.Observation) {
		if !reflect.DeepEqual(s, last) {
			last = s
			t.Publish(s)
		}
	}
	defer publish(nil)

	timer := time.NewTimer(0)
	defer timer.Stop()
	f.output(time.Now()) // what is there already counts as output
	for ctx.Err() == nil {
		timer.Stop()
		if !f.due.IsZero() {
			timer.Reset(time.Until(f.due))
		}
		changed := t.Changed
		if f.dirty {
			changed = nil // the rest of a burst wakes nobody
		}
		select {
		case <-ctx.Done():
		case <-changed:
			f.output(time.Now())
		case <-timer.C:
			select {
			case <-t.Changed:
				f.dirty = true
			default:
			}
			if t.Arm != nil {
				t.Arm()
			}
			publish(f.look(time.Now()))
		}
	}
}

const (
	// settle is the wait after the first change of a burst, for the repaint to end.
	settle = 200 * time.Millisecond
	// Output that goes on for longer than longBurst is looked at less often.
	longBurst      = 3 * time.Second
	burstGap       = 500 * time.Millisecond
	paceWithAgent  = 400 * time.Millisecond
	paceWithoutOne = time.Second

	// newProgram is the greatest age at which an agent that is found still counts as starting.
	newProgram = 10 * time.Second
)

// follower decides when to look and what a look means. It has no clock of its own.
type follower struct {
	Terminal
	table proc.Table

	due        time.Time // of the next look; zero when only output can cause one
	dirty      bool      // there was output since the last look
	lookedAt   time.Time
	burstSince time.Time
	quietSince time.Time

	agent       program // zero if none leads the terminal
	turn        turn
	motion      motion
	prompt      openPrompt
	observation *resolve.Observation
	reads       retry.Backoff
	slow        []string
}

// output notes the first change since the last look.
func (f *follower) output(now time.Time) {
	if f.Polled || now.Sub(f.lookedAt) > burstGap {
		f.burstSince = now
	}
	due := now.Add(settle)
	if now.Sub(f.burstSince) > longBurst {
		pace := paceWithoutOne
		if f.turn.begun() {
			pace = paceWithAgent
		}
		// Busy panes look at the same moments, so that one call can read them all.
		due = now.Add(pace - now.Sub(now.Truncate(pace)))
	}
	f.dirty = true
	f.lookBy(due)
}

func (f *follower) lookBy(at time.Time) {
	if !at.IsZero() && (f.due.IsZero() || at.Before(f.due)) {
		f.due = at
	}
}

// look returns what the terminal shows now, or nil.
func (f *follower) look(now time.Time) *resolve.Observation {
	if f.dirty {
		f.quietSince = now
	}
	f.due, f.dirty, f.lookedAt = time.Time{}, false, now

	library, settings := f.Setup()
	if !settings.Enabled {
		return f.forget()
	}
	agent, wrapped := f.findAgent(library)
	if wrapped {
		return f.forget()
	}
	if agent.id != f.agent.id || agent.name != f.agent.name {
		f.turn, f.motion, f.observation = turn{}, motion{}, nil
		f.turn.author.starting = now.Sub(f.table.StartedAt(agent.id)) < newProgram
	}
	f.agent = agent
	if agent.name == "" && !f.wantsPromptRead(now, settings) {
		f.prompt, f.observation = openPrompt{}, nil
		f.reads.Reset()
		return nil
	}
	var view View
	if pause := f.reads.Try(func() (err error) { view, err = f.Read(); return err }); pause > 0 {
		f.lookBy(now.Add(pause))
		return f.observation
	}
	f.observation = f.judge(now, library, view)
	if asking := f.plainPrompt(now, settings, view); asking != nil {
		f.observation = asking
	}
	return f.observation
}

func (f *follower) forget() *resolve.Observation {
	f.reads.Reset()
	f.agent, f.turn, f.prompt, f.observation = program{}, turn{}, openPrompt{}, nil
	return nil
}

// wantsPromptRead spares a terminal without an agent from being read until it
// has been quiet for as long as a plain prompt must wait.
func (f *follower) wantsPromptRead(now time.Time, settings config.Screen) bool {
	if !settings.SudoPrompts && !settings.SSHPrompts && !settings.PackagePrompts {
		return false
	}
	if f.Polled || f.prompt.wording != nil || now.Sub(f.quietSince) >= promptWait {
		return true
	}
	f.lookBy(f.quietSince.Add(promptWait))
	return false
}

// judge applies the agent's rules. The process alone makes no observation: a rule
// must have matched once too.
func (f *follower) judge(now time.Time, library *screenrules.Library, view View) *resolve.Observation {
	if f.agent.name == "" {
		return nil
	}
	rules, err := library.Rules(f.agent.name)
	if err != nil {
		return nil
	}
	verdict := rules.Judge(view.Screen)
	for _, id := range verdict.TooSlow {
		if f.Warn != nil && !slices.Contains(f.slow, id) {
			f.slow = append(f.slow, id)
			f.Warn(fmt.Errorf("the screen rule %q of %s ran out of time and was skipped; simplify its pattern", id, f.agent.name))
		}
	}
	seen := sample{Finding: verdict, atPrompt: verdict.Rule != "" || !rules.KnowsPrompt(), words: digest(view.Text), input: readInput(view.Text)}
	if seen.State == screenrules.Blocked {
		seen.asks = subjectOf(rules, view.Screen)
	}
	f.lookBy(f.turn.see(now, seen))
	f.lookBy(f.motion.see(now, verdict.State == screenrules.Working, view.Screen))
	if !f.turn.begun() {
		return nil
	}
	moving, moved := f.motion.at(now, f.turn.state == status.Thinking)
	return &resolve.Observation{
		Source: status.FromScreen, Agent: f.agent.name, AgentName: f.agent.title,
		Process: f.agent.id, Cwd: f.table.Cwd(f.agent.id.PID), Pane: f.Pane,
		State: f.turn.state, Kind: f.turn.kind, Since: f.turn.since, RanSeconds: f.turn.ran, Rule: f.turn.rule, MovedOn: f.turn.movedOn,
		Moving: moving, Moved: moved,
	}
}
