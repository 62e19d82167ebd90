//go:build e2e

package e2e

import (
	"strconv"
	"strings"
	"testing"

	"agentlight/internal/status"
	"agentlight/test/rig"
	"agentlight/test/rig/model"
)

// panelPrompt pastes text into the panel's prompt box and sends it.
func panelPrompt(w *rig.World, panel *rig.Pane, text string) {
	panel.Press("p")
	panel.Await(`Prompt for api`)
	w.Tmux("set-buffer", "--", text)
	w.Tmux("paste-buffer", "-p", "-t", panel.ID)
	panel.Press("Enter")
}

// panelAsks waits until the panel will take an answer. On a busy machine Claude Code's status file tells
// of a request before its hook does, and the panel takes no yes for half a second after one replaces the other.
func panelAsks(w *rig.World, panel *rig.Pane) {
	// The hints return once the prompt box has closed.
	panel.Await(`permission .* api .* Bash · (?s:.*)Do you want to proceed(?s:.*) y allow`)
	w.Holds("the request stays", rig.Hold, func() bool { return panel.Shows(`permission .* api`) })
}

func TestPanelPromptsApprovesAndDeniesARealClaudeCode(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.Run("agentlight", "install", "claude")
	claude := w.Agent("claude", rig.Launch{})
	panel := w.Pane("agentlight", "panel")
	panel.Await(`idle .* api .*Claude Code`)

	panelPrompt(w, panel, "RUN echo approved >yes.txt")
	claude.AwaitDialog()
	panelAsks(w, panel)
	if title := w.Tmux("display-message", "-p", "-t", panel.ID, "#{pane_title}"); !strings.Contains(title, "1 waiting") {
		t.Errorf("the window title is %q", title)
	}

	panelPrompt(w, panel, "1")
	panel.Await(`nothing was sent to api`)
	panel.Press("Escape")
	panel.Await(`y allow`)
	panel.Press("y")
	w.Until("the approved command has run", func() bool { return w.ReadFile("api/yes.txt") == "approved\n" })
	panel.Await(`done .* api`)

	panelPrompt(w, panel, "RUN echo denied >no.txt")
	claude.AwaitDialog()
	panelAsks(w, panel)
	panel.Press("n")
	w.Reaches("api", status.Idle)
	if got := w.ReadFile("api/no.txt"); got != "" {
		t.Errorf("the denied command wrote %q", got)
	}

	panel.Await(`idle .* api`)
	panelPrompt(w, panel, "first line\nsecond line")
	claude.Await(`first line\n +second line\n[^❯]*` + model.Finished)
}

func TestPanelRefusesAKeyForAPaneWhoseAgentHasGone(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.Run("agentlight", "install", "claude")
	// What follows the agent in its pane would take any key.
	claude := w.Agent("claude", rig.Launch{Prefix: []string{"sh", "-c", `"$@"; stty sane; echo listening; cat >typed.txt`, "sh"}})
	claude.Prompt("RUN touch x")
	claude.AwaitDialog()
	panel := w.Pane("agentlight", "panel")
	panelAsks(w, panel)

	w.Run("sh", "-c", `kill -9 "$0"`, strconv.Itoa(w.Row("api").PID))
	claude.Await(`listening`)
	panel.Press("y")
	panel.Await(`nothing was sent|does not take that answer|has a new request`)
	claude.Enter("end")
	w.Until("the pane has read a line", func() bool { return strings.HasSuffix(w.ReadFile("api/typed.txt"), "end\n") })
	if got := w.ReadFile("api/typed.txt"); strings.Contains(got, "y") {
		t.Errorf("the pane got %q", got)
	}
}

func TestPanelLeavesTheTerminalAsItWas(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.StandIn("a\x1b]2;title\a\x1b[2Jpi").Send("UserPromptSubmit")
	shell := w.Pane()
	shell.Enter("agentlight panel; echo ended with $?")
	shell.Await(`thinking .* a\]2;title`)
	shell.Press("q")
	shell.Await(`^ended with 0`)
	if modes := w.Tmux("display-message", "-p", "-t", shell.ID, "#{alternate_on}#{mouse_any_flag}#{cursor_flag}"); strings.TrimSpace(modes) != "001" {
		t.Errorf("alternate screen, mouse and cursor are %s, want 001", modes)
	}
}
