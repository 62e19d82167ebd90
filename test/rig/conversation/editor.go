//go:build linux

package conversation

import (
	"time"

	"agentlight/internal/status"
	"agentlight/test/rig"
	"agentlight/test/scenario"
)

// inAnEditor has requests, cancels and finishes under the Agent Client Protocol. Such a session is not headless.
func (c *talk) inAnEditor() {
	c.w.Set("hide_headless", "true")
	c.did("starts " + c.agent + " in an editor")
	editor, habits := c.w.Editor(c.agent), rig.HabitsOf(c.agent)
	c.truth(time.Now(), status.Idle)
	ends := func(transition string, cause func(), want ...status.State) {
		c.t.Helper()
		c.step(transition, func() { c.did(transition); cause(); editor.AwaitEnd() }, want...)
	}
	streams := func() {
		c.t.Helper()
		c.step("prompt", func() { editor.Prompt("HOLD") }, status.Thinking)
	}
	asks := func(command string) {
		c.t.Helper()
		c.truth(time.Now(), status.Thinking)
		editor.Prompt("RUN " + command)
		editor.AwaitRequest()
		c.expect("request", c.w.Model().Asked, status.AwaitingInput)
	}
	cancels := func(from status.State) {
		c.t.Helper()
		if from != habits.SilentCancel {
			ends("cancels", editor.Cancel, status.Idle)
			return
		}
		c.did("cancels")
		editor.Cancel()
		c.rowsRead([]string{scenario.Words(from)[0] + "?"})
	}

	streams()
	ends("lets the reply end", c.w.Model().Release, status.Done)

	tool := c.w.Tool()
	asks(tool.Command)
	c.step("approve", func() { c.did("approves"); editor.Approve() }, rig.Working...)
	ends("lets the tool end", tool.Release, status.Done)

	asks("touch refused")
	ends("refuses", editor.Refuse, status.Done, status.Idle) // some agents tell the model, and go on

	asks("touch cancelled")
	cancels(status.AwaitingInput)

	streams()
	cancels(status.Thinking)
	c.step("close", func() { c.did("closes the editor"); editor.Kill() }, rig.Gone)
}
