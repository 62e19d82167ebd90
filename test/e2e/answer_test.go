//go:build e2e

package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/internal/status"
	"agentlight/statusd"
	"agentlight/test/rig"
	"agentlight/test/rig/model"
)

// promptRecorder keeps every byte that it is sent, and draws Claude Code's input line for the one prompt of the test below.
const promptRecorder = `#!/bin/sh
stty raw -echo
rule=────────────────────────────────────────
draw() { printf '\033[?2004h\033[H\033[2Jrecording\r\n%s\r\n❯ %b\r\n%s' $rule "$1" $rule; }
take() { dd bs=1 count=$1 >>~/agent.keys 2>/dev/null; }
draw ''
echo $$ >~/agent.pid
take 44; draw 'one; #{pid}[201~\r\n  two'
take 1; draw ''
take 100
`

func TestKeysAndPromptsReachOnlyTheSessionsOwnPane(t *testing.T) {
	for name, prefix := range map[string][]string{"tmux": nil, "wrapper": {"agentlight", "run", "--"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := rig.New(t)
			w.Set("control.enabled", "true")
			agent := w.Pane(append(prefix, w.WriteFile("prompted", promptRecorder))...)
			w.Tmux("split-window", "-t", agent.ID, jumpRecorder(w), "neighbour")
			jumpPID(w, "neighbour")
			s := newJumpSession(t, w, "web", jumpPID(w, "agent"))
			agent.Await("recording")
			w.Tmux("set-buffer", "the user's own", ";", "copy-mode", "-t", agent.ID)

			s.asks()
			jumpRefused(t, w, "waiting for a decision", "prompt", "web", "yes")
			jumpRefused(t, w, "is over", "send", "web", "--key", "y", "--episode", "earlier")
			for _, key := range []string{"Y", ";", "é", "-", "ESC", "up", "tab", "ctrl+c", "enter"} {
				w.Run("agentlight", "send", "web", "--key", key)
			}
			s.send("PostToolUse", "Stop")
			w.Run("agentlight", "prompt", "web", "one; #{pid}\x1b[201~\r\ntwo\n")
			jumpAwaitKeys(w, "agent", "Y;é-\x1b\x1b[A\t\x03\r\x1b[200~one; #{pid}[201~\rtwo\x1b[201~\r")
			if keys, buffers := w.ReadFile("neighbour.keys"), w.Tmux("list-buffers", "-F", "#{buffer_sample}"); keys != "" || buffers != "the user's own" {
				t.Errorf("the focused pane got %q, and tmux's buffers are %q", keys, buffers)
			}
		})
	}
}

func TestAKeyIsHeldWhileANewDialogWouldIgnoreIt(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.Set("control.enabled", "true")
	agent := w.Pane(jumpRecorder(w), "agent")
	s := newJumpSession(t, w, "web", jumpPID(w, "agent"))
	agent.Await("recording")
	before := time.Now().Truncate(time.Millisecond)
	s.asks()
	w.Run("agentlight", "send", "web", "--key", "1")
	if age := time.Since(before); age < time.Second {
		t.Errorf("the key went to a request that was %v old", age)
	}
	jumpAwaitKeys(w, "agent", "1")
}

func TestAKeyIsRefusedOnceTheAgentHasLeftItsPane(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.Set("control.enabled", "true")
	shell := w.Pane()
	shell.Enter(`sh -c 'echo $$ >~/agent.pid; exec sleep 600'`)
	s := newJumpSession(t, w, "web", jumpPID(w, "agent"))
	s.asks()

	shell.Press("C-z")
	shell.Await("Stopped")
	jumpRefused(t, w, "not in the foreground", "send", s.ID, "--key", "§")
	shell.Enter("kill -KILL %1")
	w.Reaches(s.ID, rig.Gone)
	jumpRefused(t, w, "no session", "send", s.ID, "--key", "§")
	shell.Enter("echo the end")
	if shell.Await("^the end"); shell.Shows("§") {
		t.Errorf("the shell got the key:\n%s", shell.Screen())
	}
}

func TestAScriptDrivesRealAgents(t *testing.T) {
	for name, yes := range map[string]string{"claude": "1", "codex": "y"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := rig.New(t)
			w.Run("agentlight", "install", name)
			w.Set("control.enabled", "true")
			w.Daemon()
			agent := w.Agent(name, rig.Launch{})
			agent.Prompt("hello")
			w.Reaches(name, status.Done)
			w.Run("agentlight", "prompt", name, "RUN echo approved >out.txt")
			w.Run("agentlight", "wait", name, "--state", "awaiting_input", "--timeout", "90s")
			agent.AwaitDialog()
			if name == "claude" { // its hook can trail its status file, and send refuses a request that changes
				w.Until("the hook has named the tool", func() bool { return w.Row(name).Tool == "Bash" })
			}
			snapshot, _ := statusd.Open(w.Dirs).Snapshot()
			session, _ := snapshot.Find(name)
			pane, err := statusd.Connect(w.Dirs).Card(t.Context(), session.Query(status.PaneOnly))
			if err != nil || pane.Line == "" || !strings.Contains(agent.Screen(), pane.Line) {
				t.Errorf("the evidence is %q: %v", pane.Line, err)
			}
			if got, want := statusd.Location(session), "tmux "+agent.Session+":0.0"; got != want {
				t.Errorf("the location is %q, want %q", got, want)
			}
			w.Run("agentlight", "send", name, "--key", yes)
			w.Run("agentlight", "wait", name, "--state", "done", "--timeout", "90s")
			if agent.Await(model.Finished); w.ReadFile("api/out.txt") != "approved\n" {
				t.Errorf("the command did not run:\n%s", agent.Screen())
			}
		})
	}
}

func TestStartOpensASplitAndLeavesTheFocus(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.Set("control.enabled", "true")
	w.WriteFile("my bin/aider", "#!/bin/sh\nprintf '%s|' \"$PWD\" \"$@\" >~/started\nexec cat\n")
	shell := w.Pane()
	shell.Enter(`mkdir ~/'#(odd) folder'; cd ~/'#(odd) folder'; PATH="$HOME/my bin:$PATH" agentlight start aider -- --model 'a b;' '$HOME'; echo status $?`)
	shell.Await("^status 0")
	w.Until("the agent has started", func() bool { return strings.HasSuffix(w.ReadFile("started"), "$HOME|") })
	if got, want := w.ReadFile("started"), w.Path("#(odd) folder")+"|--model|a b;|$HOME|"; got != want {
		t.Errorf("it started as %q, want %q", got, want)
	}
	if got := w.Tmux("list-panes", "-t", shell.Session, "-F", "#{pane_active}"); got != "1\n0" {
		t.Errorf("the panes' focus is %q", got)
	}
}

// Grok Build's first choice would be saved in its config, as a leave to run anything.
func TestAnAllowByKeysIsForOneCallOnly(t *testing.T) {
	for _, name := range []string{"grok", "omp"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := rig.New(t)
			w.Run("agentlight", "install", name)
			w.Set("control.enabled", "true")
			w.Set("answers.enabled", "true")
			w.Daemon()
			agent := w.Agent(name, rig.Launch{})
			w.AwaitSession(name)
			for _, answer := range []string{status.Allow, status.Deny} {
				agent.AwaitPrompt()
				w.Reaches(name, status.Idle, status.Done)
				w.Run("agentlight", "prompt", name, "RUN touch "+answer)
				agent.AwaitDialog()
				var card gjson.Result
				w.Until("the card offers "+answer, func() bool {
					out, _ := w.Try("agentlight", "peek", name, "--json")
					card = gjson.Parse(out)
					return strings.Contains(card.Get("answers").Raw, answer) && strings.HasPrefix(card.Get("text").Str, "touch "+answer)
				})
				w.Run("agentlight", "answer", name, answer, "--episode", card.Get("episode").Str)
				w.Reaches(name, status.Idle, status.Done)
			}
			if made := w.Run("ls"); made != "allow\n" {
				t.Errorf("the commands made %q", made)
			}
		})
	}
}
