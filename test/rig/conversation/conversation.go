//go:build linux

// Package conversation takes a real agent through every turn that is hard for
// a status light, and through the other scenarios of package scenario. The end-to-end
// tests run it for the states, and the benchmarks for the delays.
package conversation

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"agentlight/internal/status"
	"agentlight/test/rig"
	"agentlight/test/rig/model"
	"agentlight/test/scenario"
)

// Delay is the time from a cause (a key, the model's reply, a signal) to the
// right state in `status --watch`. It includes the agent's own reaction.
type Delay struct {
	Transition string
	Took       time.Duration
}

// SetUp returns a world in which the agent's hooks are installed and the daemon
// runs. Screens are not read, so only hooks and side signals can be right.
func SetUp(t testing.TB, agent string) *rig.World {
	t.Helper()
	w := install(t, agent)
	w.Daemon()
	return w
}

func install(t testing.TB, agent string) *rig.World {
	t.Helper()
	rig.Need(t, agent)
	w := rig.New(t)
	w.Set("screen.enabled", "false")
	w.Run("agentlight", "install", agent)
	return w
}

type talk struct {
	*rig.Agent // nil under an editor
	agent      string
	t          testing.TB
	w          *rig.World
	watcher    *rig.Watcher
	delays     []Delay
	tape       *recorder
}

func (d Delay) String() string { return fmt.Sprint(d.Transition, "=", d.Took.Round(time.Millisecond)) }

// begin sets a world up for a scenario, and records it if AGENTLIGHT_TEST_RECORD is set.
func begin(t testing.TB, agent, name string, hold time.Duration) *talk {
	c := &talk{t: t, w: install(t, agent), agent: agent, tape: &recorder{began: time.Now()}}
	if rig.HabitsOf(agent).OnScreenOnly == name {
		c.w.Set("screen.enabled", "true")
	}
	if folder := os.Getenv("AGENTLIGHT_TEST_RECORD"); folder != "" {
		c.tape.record(t, c.w, agent, scenario.Recording(filepath.Join(folder, agent), name))
	} else {
		c.w.Daemon()
	}
	c.watcher = c.w.Watch()
	c.watcher.Hold = hold
	return c
}

// open starts the agent in a terminal.
func (c *talk) open(args ...string) {
	c.t.Helper()
	c.did("starts " + c.agent)
	c.Agent = c.w.Agent(c.agent, rig.Launch{Args: args})
	c.truth(time.Now(), status.Idle)
	c.w.Reaches(c.agent, status.Idle, rig.Gone) // most agents say nothing before the first prompt
}

// Run has the conversation, and ends the test at the first state that is wrong or does not hold.
// Replies and tools wait for their release, so no step races the clock.
func Run(t testing.TB, agent string, hold time.Duration) []Delay {
	c := begin(t, agent, scenario.Conversation, hold)
	c.conversation()
	return c.delays
}

func (c *talk) conversation() {
	w, agent := c.w, c.agent
	c.open()

	c.stream("prompt")
	c.step("finish", w.Model().Release, status.Done)

	tool := w.Tool()
	c.ask("dialog", "RUN "+tool.Command)
	c.approve(tool)
	c.step("tool-ends", tool.Release, status.Done)

	c.ask("dialog", "RUN touch refused")
	if c.Habits().GoesOnAfterNo {
		c.step("esc-at-dialog", c.answer(c.No()), status.Done)
	} else {
		c.step("esc-at-dialog", c.answer(c.No()), status.Idle)
	}

	c.stream("prompt")
	c.interrupt("esc-streaming")

	tool = w.Tool()
	c.ask("dialog", "RUN "+tool.Command)
	c.approve(tool)
	c.interrupt("esc-in-tool")

	c.ask("parallel", "PARALLEL touch both")
	c.watcher.Expect(agent, status.AwaitingInput) // by now the call that needs no approval has ended
	if c.Habits().AsksForEcho {
		first := c.Screen()
		c.truth(time.Now(), status.Executing)
		c.did("presses " + c.Yes())
		c.Press(c.Yes())
		w.Until("the second call asks", func() bool { return c.Screen() != first && c.Shows(`\$ echo free`) })
		c.truth(time.Now(), status.AwaitingInput)
		c.AwaitDialog()
		w.Reaches(agent, status.AwaitingInput)
		c.watcher.CatchUp(agent) // the first call ran between the two dialogs
	}
	c.step("parallel-ends", c.answer(c.Yes()), status.Done)

	if c.Habits().RetriesLimits {
		c.draft("FAIL 400")
		c.step("400", c.submit, status.Error)
	} else {
		c.hitLimit()
	}
	c.stream("prompt-after-429")
	c.step("finish", w.Model().Release, status.Done)

	c.stream("prompt")
	c.did("kill -9")
	c.step("kill", c.Kill, rig.Gone)
	// Codex's daemon now finishes the turn, and its hooks must not bring the row back.
	w.Model().Release()
	c.watcher.Expect(agent, rig.Gone)
}

func (c *talk) did(action string) {
	c.tape.note(time.Now(), scenario.Line{Kind: "user", Action: action})
}

func (c *talk) answer(key string) func() {
	return func() {
		c.did("presses " + key)
		c.Answer(key)
	}
}

func (c *talk) submit() {
	c.did("presses Enter")
	c.Submit()
}

// setToWork submits a prompt whose green may be too brief to wait for.
func (c *talk) setToWork() {
	start := time.Now()
	c.submit()
	c.truthBy(start, time.Now(), status.Thinking)
}

func (c *talk) truth(at time.Time, state status.State) {
	c.tape.note(at, scenario.Line{Kind: "truth", State: string(state)})
}

// truthBy is truth for a state that the live light showed at a known time.
func (c *talk) truthBy(at, shown time.Time, state status.State) {
	c.tape.note(at, scenario.Line{Kind: "truth", State: string(state), By: c.tape.ms(shown)})
}

func (c *talk) step(transition string, cause func(), want ...status.State) {
	c.t.Helper()
	start := time.Now()
	cause()
	c.expect(transition, func() time.Time { return start }, want...)
}

// expect asks for the time of the cause afterwards, when it is sure to be known.
func (c *talk) expect(transition string, caused func() time.Time, want ...status.State) {
	c.t.Helper()
	right := false
	defer func() {
		if !right {
			c.t.Logf("the wrong state came at step %d, %s", len(c.delays)+1, transition)
		}
	}()
	reached := c.watcher.Expect(c.agent, want...)
	right = true
	c.truthBy(caused(), reached, c.watcher.State(c.agent))
	c.delays = append(c.delays, Delay{transition, reached.Sub(caused())})
}

func (c *talk) draft(prompt string) {
	c.t.Helper()
	c.AwaitPrompt()
	c.Draft(prompt)
}

// stream starts a reply that goes on until it is released.
func (c *talk) stream(transition string) {
	c.t.Helper()
	label := fmt.Sprint("turn", len(c.delays))
	c.draft("HOLD " + label)
	c.step(transition, c.submit, status.Thinking)
	c.Await(model.Streaming + " " + label)
}

func (c *talk) ask(transition, prompt string) {
	c.t.Helper()
	c.draft(prompt)
	c.setToWork()
	c.expect(transition, c.w.Model().Asked, status.AwaitingInput)
	if kind := c.w.Row(c.Name).Kind; kind != status.Permission {
		c.t.Errorf("the request's kind is %q", kind)
	}
	c.AwaitDialog()
}

func (c *talk) approve(tool *rig.Tool) {
	c.t.Helper()
	c.step("approve", c.answer(c.Yes()), status.Executing)
	c.w.Until("the tool runs", tool.Started)
}

func (c *talk) interrupt(transition string) {
	c.t.Helper()
	last := c.Interrupt()
	c.expect(transition, func() time.Time { return last }, status.Idle)
}

func (c *talk) hitLimit() {
	c.t.Helper()
	c.draft("FAIL 429")
	c.setToWork()
	// Only the screen tells of a dialog about the limit. Its end must not pass for done.
	cause := c.AwaitLimit()
	if cause.IsZero() {
		cause = c.w.Model().Asked()
	}
	c.expect("429", func() time.Time { return cause }, status.Limited)
}
