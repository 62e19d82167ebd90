//go:build linux

package conversation

import (
	"slices"
	"testing"
	"time"

	"agentlight/internal/status"
	"agentlight/test/rig"
	"agentlight/test/scenario"
)

var plays = map[string]func(*talk){
	scenario.Conversation:   (*talk).conversation,
	scenario.TwoSubagents:   (*talk).twoSubagents,
	scenario.Goal:           (*talk).goal,
	scenario.LimitRetries:   (*talk).limitWithRetries,
	scenario.Compaction:     (*talk).compaction,
	scenario.ClosedAtDialog: (*talk).closedAtDialog,
	scenario.TwoTerminals:   (*talk).twoTerminals,
	scenario.ACP:            (*talk).inAnEditor,
}

// Play takes the agent through one of scenario.All, and ends the test at the first state that is wrong or does not hold.
func Play(t testing.TB, agent, name string) { plays[name](begin(t, agent, name, rig.Hold)) }

// outlast is longer than a wrong state takes to come of a step that should change nothing.
const outlast = 3 * time.Second

// stays checks that the row keeps its state, and that the agent has no other.
func (c *talk) stays(want ...status.State) {
	c.t.Helper()
	time.Sleep(outlast)
	c.watcher.Expect(c.agent, want...)
	c.rows(c.w.Row(c.agent).State)
}

// rows waits until there are exactly these rows, none of them unsure.
func (c *talk) rows(want ...status.State) {
	c.t.Helper()
	c.rowsRead(scenario.Words(want...))
}

func (c *talk) rowsRead(want []string) {
	c.t.Helper()
	right := func() bool { return slices.Equal(scenario.Rows(c.watcher.Latest()), want) }
	c.w.Until("the rows are right", right)
	c.w.Holds("the rows are right", c.watcher.Hold, right)
	c.tape.note(time.Now(), scenario.Line{Kind: "rows", Rows: want})
}

// twoSubagents has one subagent end while the other asks. Where subagents ask nobody, the other runs its tool meanwhile.
func (c *talk) twoSubagents() {
	c.open(rig.HabitsOf(c.agent).DelegatesWith...)
	tool, asks := c.w.Tool(), !c.Habits().SubagentsNeverAsk
	c.draft("SUBAGENTS HOLD + RUN " + tool.Command)
	c.setToWork()
	meanwhile := rig.Working
	if asks {
		meanwhile = []status.State{status.AwaitingInput}
		c.expect("subagent-asks", c.w.Model().Asked, status.AwaitingInput)
	} else {
		c.w.Until("the tool runs", tool.Started)
		c.expect("subagent-works", c.w.Model().Asked, rig.Working...)
	}
	c.w.Until("the other subagent is at work", func() bool { return c.w.Model().Held() > 0 })
	c.did("lets the other subagent end")
	c.w.Model().Release()
	c.stays(meanwhile...)
	if asks {
		c.step("approve", func() { c.did("approves"); c.Approve() }, rig.Working...)
		c.w.Until("the tool runs", tool.Started)
	}
	c.step("last-subagent-ends", tool.Release, status.Done)
	c.stays(status.Done)
}

// goal has the agent start its next turn by itself, until the user stops it.
func (c *talk) goal() {
	c.open(rig.HabitsOf(c.agent).DelegatesWith...) // Grok has a subagent plan it
	c.stream("prompt")
	c.step("finish", c.w.Model().Release, status.Done)
	c.w.Model().HoldEveryTurn()
	c.AwaitPrompt()
	c.step("goal", func() { c.did("sets a goal"); c.SetGoal("Tidy up") }, rig.Working...)
	c.w.Until("a turn is under way", func() bool { return c.w.Model().Held() > 0 })
	c.did("lets a turn end")
	c.w.Model().Release()
	c.w.Until("the next turn begins", func() bool { return c.w.Model().Held() > 0 })
	c.stays(rig.Working...)
	c.interrupt("esc-in-goal")
	c.stays(status.Idle)
}

// limitWithRetries refuses every try. The row may be green at first, but is never done or failed.
func (c *talk) limitWithRetries() {
	c.open()
	c.draft("THROTTLE")
	c.setToWork()
	cause := time.Now()
	c.w.Until("the agent tries again", func() bool { return c.w.Model().Refused() > 1 })
	if habits := c.Habits(); !habits.RetriesLimits && habits.OnScreenOnly != scenario.LimitRetries {
		c.AwaitGivingUp()
	}
	c.expect("limit", func() time.Time { return cause }, status.Limited)
	c.stays(status.Limited)
}

// compaction is green while the model writes its summary, and at rest after it.
func (c *talk) compaction() {
	c.open()
	for range 2 { // some agents keep the last turn as it is
		c.stream("prompt")
		c.step("finish", c.w.Model().Release, status.Done)
	}
	c.AwaitPrompt()
	c.w.Model().Stall()
	c.step("compact", func() {
		c.did("asks for a compaction")
		c.Compact()
		c.w.Until("the model is asked for a summary", func() bool { return c.w.Model().Held() > 0 })
	}, rig.Working...)
	c.stays(rig.Working...)
	c.step("compacted", c.w.Model().Release, status.Idle, status.Done)
	c.stays(status.Idle, status.Done)
}

func (c *talk) closedAtDialog() {
	c.open()
	c.ask("dialog", "RUN touch asked")
	c.step("close", func() { c.did("closes the terminal"); c.Close() }, rig.Gone)
	time.Sleep(outlast)
	c.watcher.Expect(c.agent, rig.Gone)
}

// twoTerminals has one terminal work and finish while another, in the same folder, asks and is closed.
func (c *talk) twoTerminals() {
	c.open()
	c.stream("prompt")
	first := c.w.Row(c.agent).ID
	c.did("starts a second " + c.agent)
	second := c.w.Agent(c.agent, rig.Launch{})
	second.AwaitPrompt()
	second.Prompt("RUN touch asked")
	asked := c.w.Model().Asked()
	second.AwaitDialog()
	c.rows(status.AwaitingInput, status.Thinking)
	c.truthBy(asked, c.watcher.LatestAt(), status.AwaitingInput)
	for _, row := range c.w.Status().Sessions {
		if want := map[bool]string{true: c.ID, false: second.ID}[row.ID == first]; row.Pane["TMUX_PANE"] != want {
			c.t.Errorf("the session in pane %s is said to be in %q", want, row.Pane["TMUX_PANE"])
		}
	}
	c.w.Model().Release()
	c.rows(status.AwaitingInput, status.Done)
	c.did("closes the second terminal")
	closed := time.Now()
	second.Close()
	c.rows(status.Done)
	c.truthBy(closed, c.watcher.LatestAt(), status.Done)
	if left := c.w.Row(c.agent).ID; left != first {
		c.t.Errorf("the row that is left is %s, not %s", left, first)
	}
}
