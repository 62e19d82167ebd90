//go:build e2e && editors

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"agentlight/internal/status"
	"agentlight/test/rig"
)

// The editor's commands behind its chat's buttons.
const (
	allow  = "workbench.action.chat.acceptTool"
	skip   = "workbench.action.chat.skipTool"
	cancel = "workbench.action.chat.cancel"
)

// chat is one chat of the Local engine, in a real VS Code.
type chat struct {
	*rig.World
	desktop *rig.Desktop
	editor  *rig.VSCode
	watcher *rig.Watcher
	tape    *tape
	id      string // of its row
}

func (c *chat) prompt(text string) {
	known := map[string]bool{}
	for _, s := range c.Status().Sessions {
		known[s.ID] = true
	}
	c.tape.note("user", "action", "prompt "+text)
	c.editor.Do("workbench.action.chat.open", map[string]any{"query": text, "mode": "agent"})
	c.Until("the chat has a row", func() bool {
		for _, s := range c.Status().Sessions {
			if !known[s.ID] {
				c.id = s.ID
			}
		}
		return c.id != ""
	})
}

func (c *chat) press(button string) {
	c.tape.note("user", "action", button)
	c.editor.Do(button)
}

// shows waits for a state. In a browser, VS Code saves its chats every five seconds.
func (c *chat) shows(states ...status.State) {
	c.watcher.Expect(c.id, states...)
	c.tape.note("truth", "state", states[0])
}

// fails is shows for a turn that ends in an ordinary Stop, and so is done until the editor has saved.
func (c *chat) fails(state status.State) {
	c.Settles(c.id, state)
	c.tape.note("truth", "state", state)
}

// runs takes a command as far as its start.
func (c *chat) runs(prompt string) *rig.Tool {
	tool := c.Tool()
	c.prompt(prompt + tool.Command)
	c.shows(status.AwaitingInput)
	c.press(allow)
	c.Until("the command has started", tool.Started)
	c.shows(status.Executing)
	return tool
}

var chatScenarios = []struct {
	name string
	play func(*chat)
}{
	{"approve", func(c *chat) {
		c.runs("RUN ").Release()
		c.shows(status.Done)
	}},
	{"skip", func(c *chat) {
		c.prompt("RUN touch skipped")
		c.shows(status.AwaitingInput)
		c.press(skip)
		c.shows(status.Done)
	}},
	{"cancel-at-dialog", func(c *chat) {
		c.prompt("RUN touch cancelled")
		c.shows(status.AwaitingInput)
		c.press(cancel)
		c.shows(status.Idle)
	}},
	{"cancel-in-tool", func(c *chat) {
		tool := c.runs("RUN ")
		c.press(cancel)
		c.shows(status.Idle)
		tool.Release()
	}},
	{"cancel-while-streaming", func(c *chat) {
		c.prompt("HOLD")
		c.shows(status.Thinking)
		c.press(cancel)
		c.shows(status.Idle)
	}},
	{"question-cancelled", func(c *chat) {
		c.prompt("ASK")
		c.shows(status.AwaitingInput)
		c.press(cancel)
		c.shows(status.Idle)
	}},
	{"question-answered", func(c *chat) {
		c.prompt("ASK")
		c.shows(status.AwaitingInput)
		c.tape.note("user", "action", "answers")
		c.Until("the question takes its answer", func() bool {
			c.desktop.Xdotool("key", "ctrl+Return")
			return c.Row(c.id).State != status.AwaitingInput
		})
		c.shows(status.Done)
	}},
	{"continue-to-iterate", func(c *chat) {
		c.editor.Do("probe.set", "chat.agent.maxRequests", 0)
		c.prompt("RUN touch never")
		c.shows(status.AwaitingInput)
		c.editor.Do("probe.set", "chat.agent.maxRequests", 25)
	}},
	{"error-500", func(c *chat) {
		c.prompt("FAIL 500")
		c.fails(status.Error)
	}},
	{"error-429", func(c *chat) {
		c.prompt("FAIL 429")
		c.fails(status.Limited)
	}},
	{"subagent", func(c *chat) {
		c.runs("SUBAGENT RUN ").Release()
		c.shows(status.Done)
	}},
}

func TestVSCodeChat(t *testing.T) {
	w := rig.New(t)
	desktop := w.X11(rig.NoPanel, rig.NoNotifier)
	w.Run("agentlight", "install", "copilot")
	recorder := newRecorder(w)
	editor, watcher := w.VSCode(), w.Watch()
	play := func(name string, scenario func(*chat)) {
		t.Log(name)
		editor.Do("workbench.action.chat.newLocalChat")
		c := &chat{World: w, desktop: desktop, editor: editor, watcher: watcher, tape: recorder.start(editor)}
		scenario(c)
		c.tape.save(t, name, editor)
		desktop.Screenshot(name)
	}
	for _, s := range chatScenarios {
		play(s.name, s.play)
	}
	if report := w.Run("agentlight", "doctor", "--json"); strings.Contains(report, "side signals") {
		t.Errorf("doctor finds fault with the editor's files: %s", report)
	}
	play("window-closed", func(c *chat) {
		c.prompt("RUN touch closed")
		c.shows(status.AwaitingInput)
		c.tape.note("user", "action", "closes the window")
		desktop.Xdotool("key", "alt+F4")
		c.shows(rig.Gone)
	})
}

// A script finishes in each of two terminals, while another program has the focus.
func TestVSCodeJumpReachesATerminalsTab(t *testing.T) {
	w := rig.New(t)
	rig.Need(t, "code-server", "xterm")
	desktop := w.X11(rig.NoPanel, rig.NoNotifier)
	w.Run("agentlight", "extension", "install", "vscode")
	editor := w.VSCode()
	tabs := []string{"first", "second"}
	for _, tab := range tabs {
		editor.Do("probe.terminal", fmt.Sprintf("%s/agentlight report thinking --id %s --agent ci --pid $$; while read -r line; do echo $line >>~/%[2]s; done", rig.Bin(), tab))
		w.Reaches(tab, status.Thinking)
	}
	w.Start("xterm", "-T", "elsewhere")
	activeIs := func(title string) func() bool {
		return func() bool {
			name, _ := w.Try("xdotool", "getactivewindow", "getwindowname")
			return strings.Contains(name, title)
		}
	}
	w.Until("xterm has the focus", activeIs("elsewhere"))
	w.Daemon()
	for _, tab := range tabs {
		w.Run("agentlight", "report", "done", "--id", tab, "--agent", "ci", "--pid", fmt.Sprint(w.Row(tab).PID))
	}
	w.Settles("second", status.Done)

	w.Run("agentlight", "jump", "first")
	w.Until("the editor has the focus", activeIs("code-server"))
	w.Until("keys reach the first terminal", func() bool {
		desktop.Xdotool("type", "here\n")
		return strings.Contains(w.ReadFile("first"), "here")
	})
	desktop.Screenshot("jump")
	w.Settles("second", status.Done) // its window is looked at, but not its tab
	editor.Do("workbench.action.terminal.focusNext")
	w.Reaches("second", status.Idle)

	w.Run("agentlight", "uninstall")
	if list := w.Run("code-server", "--list-extensions"); strings.Contains(list, "agentlight") {
		t.Errorf("after uninstalling, the editor has %s", list)
	}
}
