//go:build e2e

package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentlight/internal/status"
	"agentlight/test/rig"
	"agentlight/test/rig/conversation"
	"agentlight/test/rig/model"
)

// With no daemon, nobody listens to Codex's: only the command's process tells of the approval.
func TestCodexApprovalShowsWithoutOurDaemon(t *testing.T) {
	t.Parallel()
	rig.Need(t, "codex")
	w := rig.New(t)
	w.Run("agentlight", "install", "codex")
	codex, tool := w.Agent("codex", rig.Launch{}), w.Tool()
	watcher := w.Watch()
	codex.Prompt("RUN " + tool.Command)
	watcher.Expect("codex", status.AwaitingInput)
	codex.Approve()
	watcher.Expect("codex", status.Executing)
	if source := w.Row("codex").Source; source != status.FromProcess {
		t.Errorf("the source is %s", source)
	}
	tool.Release()
	watcher.Expect("codex", status.Done)
}

func TestClaudeCommandApprovedByTheUsersOwnHookTurnsGreen(t *testing.T) {
	t.Parallel()
	rig.Need(t, "claude")
	w := rig.New(t)
	w.WriteFile("allow.json", `{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}`)
	w.WriteFile(".claude/settings.json", `{"hooks":{"PermissionRequest":[{"hooks":[{"type":"command","command":"sleep 0.1; cat ~/allow.json"}]}]}}`)
	w.Run("agentlight", "install", "claude")
	claude, tool := w.Agent("claude", rig.Launch{}), w.Tool()
	claude.Prompt("RUN " + tool.Command)
	w.Until("the tool runs", tool.Started)
	w.Settles("claude", status.Executing)
}

func TestSessionWithoutHooksShowsThroughItsSideSignals(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"claude", "copilot"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rig.Need(t, name)
			w := rig.New(t)
			agent, tool := w.Agent(name, rig.Launch{}), w.Tool()
			watcher := w.Watch()
			watcher.Expect(name, status.Idle)
			agent.Prompt("RUN " + tool.Command)
			watcher.Expect(name, status.AwaitingInput)
			agent.Approve()
			watcher.Expect(name, rig.Working...)
			tool.Release()
			watcher.Expect(name, status.Idle) // nothing but a hook can say that it is done
			if row := w.Row(name); row.Project != "api" || row.Pane["TMUX_PANE"] != agent.ID {
				t.Errorf("row %+v", row)
			}
		})
	}
}

// The prompt and the command hold a marker, which must reach none of our files.
func TestSubagentsRequestIsItsParentsAndNoContentIsStored(t *testing.T) {
	t.Parallel()
	for _, name := range rig.Agents {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := conversation.SetUp(t, name)
			agent, tool := w.Agent(name, rig.Launch{}), w.Tool()
			watcher := w.Watch()
			prompt := "RUN touch MARKER; " + tool.Command
			if !agent.Habits().NoSubagentAsks {
				prompt = "SUBAGENT " + prompt
			}
			agent.Prompt(prompt)
			watcher.Expect(name, status.AwaitingInput)
			agent.Approve()
			watcher.Expect(name, rig.Working...)
			signalsFindNoMarker(t, w)
			tool.Release()
			agent.Await(model.Finished)
			watcher.Expect(name, status.Done)
			if rows := w.Status().Sessions; len(rows) != 1 {
				t.Errorf("rows %+v", rows)
			}
			signalsFindNoMarker(t, w)
		})
	}
}

func signalsFindNoMarker(t *testing.T, w *rig.World) {
	t.Helper()
	read := 0
	_ = filepath.WalkDir(w.Dirs.State, func(path string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		if read += len(data); strings.Contains(string(data), "MARKER") {
			t.Errorf("%s holds content: %s", path, data)
		}
		return nil
	})
	if read == 0 {
		t.Error("the state folder is empty")
	}
}

func TestFinishWaitsForTheWorkThatTheUsersStopHookAsksFor(t *testing.T) {
	t.Parallel()
	for name, config := range map[string]struct{ file, text string }{
		"kimi": {".kimi-code/config.toml", "[[hooks]]\nevent = \"Stop\"\ncommand = \"sh ~/stop.sh\"\ntimeout = 600\n"},
		"qwen": {".qwen/settings.json", `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"sh ~/stop.sh","timeout":600000}]}]}}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rig.Need(t, name)
			w := rig.New(t)
			w.Set("screen.enabled", "false")
			check, tool := w.Tool(), w.Tool()
			w.WriteFile("stop.sh", "mkdir ~/once 2>/dev/null || exit 0\n"+check.Command+"\necho RUN "+tool.Command+" >&2\nexit 2\n")
			w.WriteFile(config.file, config.text)
			w.Run("agentlight", "install", name)
			agent, watcher := w.Agent(name, rig.Launch{}), w.Watch()
			agent.Prompt("HOLD")
			agent.Await(model.Streaming)
			watcher.Expect(name, rig.Working...)
			w.Model().Release()
			w.Until("the user's hook runs", check.Started)
			watcher.Expect(name, rig.Working...)
			check.Release()
			watcher.Expect(name, status.AwaitingInput)
			agent.Approve()
			watcher.Expect(name, rig.Working...)
			tool.Release()
			watcher.Expect(name, status.Done)
		})
	}
}

func TestKimiSessionTakesTheNameThatTheUserGivesIt(t *testing.T) {
	t.Parallel()
	w := conversation.SetUp(t, "kimi")
	agent, watcher := w.Agent("kimi", rig.Launch{}), w.Watch()
	agent.Prompt("SAY ready")
	watcher.Expect("kimi", status.Done)
	if name := w.Row("kimi").Name; name != "api" {
		t.Errorf("before it has one, its name is %q", name)
	}
	agent.Command("/title billing")
	w.Until("the row is renamed", func() bool { return watcher.Latest().Sessions[0].Name == "billing" })
}
