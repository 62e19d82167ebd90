//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"agentlight/test/rig"
)

// madeFiles lists what approved commands have made in the project.
func madeFiles(w *rig.World) []string {
	files, _ := filepath.Glob(filepath.Join(w.Project, "*.made"))
	for i := range files {
		files[i] = filepath.Base(files[i])
	}
	return files
}

// offered waits until the panel has offered its yes for one command for a while, and returns the file that this makes.
func offered(w *rig.World, panel *rig.Pane, answered []string) (file string) {
	var since time.Time
	w.Until("the panel offers one new command", func() bool {
		screen, now := panel.Screen(), ""
		preview := regexp.MustCompile(`(?s:.*)─ api.*`).ReplaceAllString(screen, "") // the title in that line has the prompt
		files := slices.Compact(regexp.MustCompile(`\w\.made`).FindAllString(preview, -1))
		if strings.Contains(screen, "y allow") && len(files) == 1 && !slices.Contains(answered, files[0]) {
			now = files[0]
		}
		if now != file {
			file, since = now, time.Now()
		}
		return file != "" && time.Since(since) > rig.Hold
	})
	return file
}

func TestWithSeveralRequestsOpenThePanelApprovesOnlyTheOneThatItShows(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		agent  string
		daemon bool
	}{{"codex", true}, {"codex", false}, {"gemini", true}} {
		t.Run(fmt.Sprintf("%s with daemon %t", c.agent, c.daemon), func(t *testing.T) {
			t.Parallel()
			rig.Need(t, c.agent)
			w := rig.New(t)
			w.Run("agentlight", "install", c.agent)
			if c.daemon {
				w.Daemon()
				awaitAnswering(w)
			}
			agent, panel := w.Agent(c.agent, rig.Launch{}), w.Pane("agentlight", "panel")
			agent.Prompt("EACH touch a.made + touch b.made + touch c.made")
			var answered, episodes []string
			for range 2 {
				file := offered(w, panel, answered)
				episodes = append(episodes, w.Row(c.agent).Episode)
				panel.Press("Enter", "q") // it only opens the request
				offered(w, panel, answered)
				panel.Press("y")
				panel.Await("Allowed the request")
				answered = append(answered, file)
			}
			offered(w, panel, answered)
			if c.daemon && (episodes[0] == episodes[1] || episodes[1] == w.Row(c.agent).Episode) {
				t.Errorf("one episode named two dialogs: %v, %s", episodes, w.Row(c.agent).Episode)
			}
			// Gemini CLI runs nothing until all are decided, and its key for no cancels them all.
			if c.agent == "gemini" {
				answered = append(answered, offered(w, panel, answered))
				panel.Press("y")
			}
			slices.Sort(answered)
			w.Until("what was shown has run", func() bool { return len(madeFiles(w)) >= len(answered) })
			w.Holds("nothing else runs", rig.Hold, func() bool { return slices.Equal(madeFiles(w), answered) })
		})
	}
}

func TestAPromptIsRefusedWhileAMenuOrADraftIsInTheWay(t *testing.T) {
	t.Parallel()
	w := answering(t, "claude")
	claude := w.Agent("claude", rig.Launch{})
	w.AwaitSession("claude")
	claude.Draft("half a thought")
	jumpRefused(t, w, "already holds text", "prompt", "api", "fix the build")
	claude.Press("C-u")
	claude.Command("/model")
	claude.Await("Select model")
	claude.Press("Down")
	jumpRefused(t, w, "nothing was", "prompt", "api", "fix the build")
	if !claude.Shows("Select model") || strings.Contains(w.ReadFile(".claude/settings.json"), `"model"`) {
		t.Errorf("the prompt picked a model:\n%s", claude.Screen())
	}
}

// asksSecretly opens a request of a stand-in, and returns the variable that its commands would carry.
func asksSecretly(w *rig.World) (variable string) {
	w.Daemon()
	awaitAnswering(w)
	s := w.StandIn("billing")
	s.Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
	w.Until("the user can read it", func() bool { return strings.Contains(w.Run("agentlight", "peek", "billing"), "  make\n") })
	return fmt.Sprint("CLAUDE_CODE_SESSION_ID=stand-in-", s.PID)
}

func TestAProcessInAnotherPIDNamespaceMayOnlyWatch(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	inSandbox := func(args ...string) (string, error) {
		return w.Try("unshare", append([]string{"--pid", "--fork", "--mount-proc"}, args...)...)
	}
	if _, err := inSandbox("true"); err != nil {
		t.Skip("this account cannot make a pid namespace:", err)
	}
	w.Set("answers.enabled", "true")
	w.Set("control.enabled", "true")
	asksSecretly(w)
	for _, command := range [][]string{
		{"peek", "billing"}, {"answer", "billing", "allow", "--episode", w.Row("billing").Episode}, {"send", "billing", "--key", "y"},
		{"prompt", "billing", "go"}, {"jump", "billing"}, {"snooze", "billing", "1h"}, {"notify", "mute", "1h"}, {"show"}, {"quit"},
	} {
		if out, err := inSandbox(append([]string{"agentlight"}, command...)...); err == nil || !strings.Contains(err.Error(), "taken for a sandbox") {
			t.Errorf("%s gives %q, %v", command[0], out, err)
		}
	}
	if out, err := inSandbox("agentlight", "status"); err != nil || !strings.Contains(out, "billing") {
		t.Errorf("status gives %q, %v", out, err)
	}
}

func TestAnAttachedPaneAndAnEditorsTerminalAreThePersons(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	variable := asksSecretly(w)
	peek := func(pane *rig.Pane, want string) {
		t.Helper()
		pane.Enter("clear; agentlight peek billing; echo ended with $?")
		pane.Await(want)
	}
	const refused, allowed = `taken for an agent(?s:.*)ended with 1`, `  make\n(?s:.*)ended with 0`

	// So it is in a tmux server that an agent started.
	pane := w.Pane("env", variable, "sh")
	peek(pane, refused)
	w.Pane("env", "-u", "TMUX", "tmux", "-S", w.Tmux("display-message", "-p", "#{socket_path}"), "attach", "-t", pane.Session)
	w.Until("a client is attached", func() bool { return w.Tmux("list-clients") != "" })
	peek(pane, allowed)

	// script(1) makes a terminal as an editor does. Only its name tells which it is.
	for name, want := range map[string]string{"script": refused, "completer": refused, "code": allowed} {
		w.Run("sh", "-c", `cp "$(command -v script)" "$0"`, w.Path(name))
		maker := w.Pane("env", variable, "SHELL=/bin/sh", w.Path(name), "-q", "-c", "PS1='inner$ ' sh", "/dev/null")
		maker.Await(`inner\$`)
		peek(maker, want)
	}
}

func TestQuitWorksJustAfterTheStateFolderIsDeleted(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	daemon := w.Daemon()
	awaitAnswering(w)
	w.Until("the folder is deleted", func() bool { return os.RemoveAll(w.Dirs.State) == nil })
	if out := w.Run("agentlight", "quit"); out != "" {
		t.Errorf("quit says %q", out)
	}
	w.Until("the daemon has ended", func() bool { return !daemon.Running() })
}
