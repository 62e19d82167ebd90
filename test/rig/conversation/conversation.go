//go:build linux

// Package conversation takes a real agent through every turn that is hard for
// a status light. The end-to-end tests run it for the states, and the
// benchmarks for the delays.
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
	*rig.Agent
	t       testing.TB
	w       *rig.World
	watcher *rig.Watcher
	delays  []Delay
	tape    *recorder
}

func (d Delay) String() string { return fmt.Sprint(d.Transition, "=", d.Took.Round(time.Millisecond)) }

// Run has the conversation, and ends the test at the first state that is wrong or does not hold.
// Replies and tools wait for their release, so no step races the clock.
func Run(t testing.TB, agent string, hold time.Duration) []Delay {
	w := install(t, agent)
	tape := &recorder{began: time.Now()}
	if folder := os.Getenv("AGENTLIGHT_TEST_RECORD"); folder != "" {
		tape.record(t, w, agent, filepath.Join(folder, agent, "testdata", "recordings", "conversation.jsonl"))
	} else {
		w.Daemon() // it would put the hook back in the recorder's place
	}
	tape.note(time.Now(), line{Kind: "user", Action: "starts " + agent})
	c := &talk{t: t, w: w, tape: tape, watcher: w.Watch(), Agent: w.Agent(agent, rig.Launch{})}
	c.truth(time.Now(), status.Idle)
	c.watcher.Hold = hold
	w.Reaches(agent, status.Idle, rig.Gone) // most agents say nothing before the first prompt

	c.stream("prompt")
	c.step("finish", w.Model().Release, status.Done)

	tool := w.Tool()
	c.ask("dialog", "RUN "+tool.Command)
	c.approve(tool)
	c.step("tool-ends", tool.Release, status.Done)

	c.ask("dialog", "RUN touch refused")
	if c.Habits().GoesOnAfterNo {
		c.step("esc-at-dialog", c.key(c.No()), status.Done)
	} else {
		c.step("esc-at-dialog", c.key(c.No()), status.Idle)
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
		c.key(c.Yes())()
		w.Until("the second call asks", func() bool { return c.Screen() != first && c.Shows(`\$ echo free`) })
		c.truth(time.Now(), status.AwaitingInput)
		c.AwaitDialog()
		w.Reaches(agent, status.AwaitingInput)
		c.watcher.CatchUp(agent) // the first call ran between the two dialogs
	}
	c.step("parallel-ends", c.key(c.Yes()), status.Done)

	if c.Habits().RetriesLimits {
		c.draft("FAIL 400")
		c.step("400", c.submit, status.Error)
	} else {
		c.hitLimit()
	}
	c.stream("prompt-after-429")
	c.step("finish", w.Model().Release, status.Done)

	c.stream("prompt")
	c.tape.note(time.Now(), line{Kind: "user", Action: "kill -9"})
	c.step("kill", c.Kill, rig.Gone)
	// Codex's daemon now finishes the turn, and its hooks must not bring the row back.
	w.Model().Release()
	c.watcher.Expect(agent, rig.Gone)
	return c.delays
}

func (c *talk) key(name string) func() {
	return func() {
		c.tape.note(time.Now(), line{Kind: "user", Action: "presses " + name})
		c.Press(name)
	}
}

func (c *talk) submit() {
	c.tape.note(time.Now(), line{Kind: "user", Action: "presses Enter"})
	c.Submit()
}

func (c *talk) truth(at time.Time, state status.State) {
	c.tape.note(at, line{Kind: "truth", State: string(state)})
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
	reached := c.watcher.Expect(c.Name, want...)
	right = true
	c.truth(caused(), want[0])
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
	c.truth(time.Now(), status.Thinking)
	c.submit()
	c.expect(transition, c.w.Model().Asked, status.AwaitingInput)
	if kind := c.w.Row(c.Name).Kind; kind != status.Permission {
		c.t.Errorf("the request's kind is %q", kind)
	}
	c.AwaitDialog()
}

func (c *talk) approve(tool *rig.Tool) {
	c.t.Helper()
	c.step("approve", c.key(c.Yes()), status.Executing)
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
	c.submit()
	// Only the screen tells of a dialog about the limit. Its end must not pass for done.
	cause := c.AwaitLimit()
	if cause.IsZero() {
		cause = c.w.Model().Asked()
	}
	c.expect("429", func() time.Time { return cause }, status.Limited)
}
