//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentlight/internal/status"
	"agentlight/test/rig"
	"agentlight/test/rig/model"
)

func TestScreensFollowRealAgentsWithoutHooks(t *testing.T) {
	for _, name := range []string{"gemini", "opencode"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := rig.New(t)
			w.Daemon()
			agent := w.Agent(name, rig.Launch{})
			if row := w.Settles(name, status.Idle); row.Source != status.FromScreen || row.Project != "api" {
				t.Errorf("the row is %+v", row)
			}
			light := w.Watch()

			tool := w.Tool()
			agent.Prompt("RUN " + tool.Command)
			light.Expect(name, status.AwaitingInput)
			agent.Approve()
			light.Expect(name, rig.Working...)
			tool.Release()
			light.Expect(name, status.Done)
			if row := w.Row(name); row.RanSeconds < 1 {
				t.Errorf("the turn has no length: %+v", row)
			}

			agent.Prompt("HOLD")
			light.Expect(name, rig.Working...)
			agent.Interrupt()
			light.Expect(name, status.Idle)

			agent.Kill()
			w.Reaches(name, rig.Gone)
		})
	}
}

func TestScreensAddGeminisLimitDialogToItsHookRow(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.Run("agentlight", "install", "gemini")
	w.Daemon()
	gemini := w.Agent("gemini", rig.Launch{})
	gemini.Prompt("SAY")
	gemini.Await(model.Finished)
	hooked := w.Settles("gemini", status.Done)

	gemini.Prompt("FAIL 429")
	gemini.Await("Keep trying")
	limited := w.Settles("gemini", status.Limited)
	if hooked.Source != status.FromHook || limited.Source != status.FromScreen || limited.ID != hooked.ID {
		t.Errorf("the row was %+v and then %+v", hooked, limited)
	}
	if rows := w.Status().Sessions; len(rows) != 1 {
		t.Errorf("one agent has the rows %+v", rows)
	}
}

// ssh writes its prompt to /dev/tty, here after the pane has gone quiet.
func TestScreensReportARealPasswordPrompt(t *testing.T) {
	t.Parallel()
	rig.Need(t, "ssh-keygen")
	w := rig.New(t)
	w.Run("ssh-keygen", "-q", "-t", "ed25519", "-N", "open sesame", "-f", w.Path("key"))
	w.Daemon()
	pane := w.Pane("sh", "-c", "sleep 4; ssh-keygen -y -f ~/key >/dev/null && touch ~/opened; sleep 600")
	row := w.Settles("", status.AwaitingInput)
	if row.Source != status.FromPrompt || row.Kind != status.Auth || row.Why != "ssh is asking for your key's passphrase" {
		t.Errorf("the row is %+v", row)
	}

	w.Set("screen.ssh_prompts", "false")
	w.Settles("", rig.Gone)
	w.Set("screen.ssh_prompts", "true")
	w.Reaches("", status.AwaitingInput)

	pane.Enter("open sesame")
	w.Until("the key is opened", func() bool { _, err := os.Stat(w.Path("opened")); return err == nil })
	w.Settles("", rig.Gone)
}

// An accepted password leaves the prompt as the last line while the command runs.
func TestScreensForgetAnAnsweredPromptThatStaysInView(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.Daemon()
	pane := w.Pane("bash", "-c", `read -rsp '[sudo] password for dev: '; echo; sleep 600; true`)
	if row := w.Reaches("sudo", status.AwaitingInput); row.Why != "sudo is asking for your password" {
		t.Errorf("the row is %+v", row)
	}
	pane.Enter("secret")
	w.Settles("sudo", rig.Gone)
}

// screensToy installs an agent that shows each line it is given, and rules for it.
func screensToy(w *rig.World, blocked string) string {
	w.WriteFile(filepath.Join(w.Dirs.Rules(), "toy.json"), fmt.Sprintf(`{"kind": "TOY", "version": 1, "rules": [
		{"id": "asks", "state": "BLOCKED", "requestKind": "question", "contains": [%q]},
		{"id": "rests", "state": "IDLE", "contains": ["toy says"]}]}`, blocked))
	return w.WriteFile("bin/toy", "#!/bin/sh\nline=hello\nwhile printf '\\033[2J\\033[Htoy says %s\\n' \"$line\"; do read -r line; done\n")
}

func TestScreensApplyOverridesAndSwitchesAtOnce(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	daemon := w.Daemon()
	pane := w.Pane(screensToy(w, "really?"))
	w.Reaches("toy", status.Idle)
	pane.Enter("may I?")
	pane.Await("toy says may I")
	w.Settles("toy", status.Idle)

	screensToy(w, "may I?")
	if row := w.Reaches("toy", status.AwaitingInput); row.Kind != status.Question || row.Rule != "asks" {
		t.Errorf("the row is %+v", row)
	}
	files, _ := filepath.Glob(filepath.Join(w.Dirs.Evidence(), "*"))
	if len(files) != 1 || strings.Contains(w.ReadFile(files[0]), "may I") {
		t.Errorf("want one file of evidence, without the screen's text: %v", files)
	}

	w.Set("screen.enabled", "false")
	w.Settles("toy", rig.Gone)
	w.Set("screen.enabled", "true")
	w.Reaches("toy", status.AwaitingInput)

	w.WriteFile(filepath.Join(w.Dirs.Rules(), "toy.json"), "{\n  \"kind\": oops")
	w.Until("the daemon names the mistake", func() bool { return strings.Contains(daemon.Output(), "toy.json:2:11") })
}

func TestScreensLeaveAPaneUnderTheWrapperToIt(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	daemon := w.Daemon()
	toy := screensToy(w, "may I?")
	w.Pane("agentlight", "run", "--", toy).Enter("may I?")
	w.Reaches("toy", status.AwaitingInput)
	// Once a later pane has its row, the daemon has looked at the first too.
	w.Pane("bash", "-c", `read -rsp '[sudo] password for dev: '`)
	w.Settles("sudo", status.AwaitingInput)
	own, _ := filepath.Glob(filepath.Join(w.Dirs.Evidence(), fmt.Sprint(daemon.PID, "-*")))
	if rows := w.Status().Sessions; len(rows) != 2 || len(own) != 1 {
		t.Errorf("the daemon wrote %v, and the rows are %+v", own, rows)
	}
}

func TestScreensFollowAKittyWindow(t *testing.T) {
	t.Parallel()
	rig.Need(t, "kitty")
	w := rig.New(t)
	w.X11(rig.NoPanel, rig.NoNotifier)
	w.Daemon()
	kitty := w.Start("kitty", "-o", "allow_remote_control=yes", "--listen-on", "unix:"+filepath.Join(w.Root, "kitty"), screensToy(w, "hello"))
	if row := w.Reaches("toy", status.AwaitingInput); row.Pane["KITTY_WINDOW_ID"] == "" {
		t.Errorf("the row is %+v", row)
	}
	kitty.Stop()
	w.Reaches("toy", rig.Gone)
}
