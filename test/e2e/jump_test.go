//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"agentlight/internal/status"
	"agentlight/internal/terminal"
	"agentlight/test/rig"
)

// jumpSession is a Claude Code session whose process is one that the test chose.
type jumpSession struct {
	*rig.StandIn
	t   *testing.T
	pid int
}

func newJumpSession(t *testing.T, w *rig.World, project string, pid int) jumpSession {
	return jumpSession{w.StandIn(project), t, pid}
}

func (s jumpSession) send(events ...string) {
	s.t.Helper()
	for _, event := range events {
		cmd := s.Hook(event, nil)
		cmd.Env = append(cmd.Env, fmt.Sprint("CLAUDE_PID=", s.pid))
		if output, err := cmd.CombinedOutput(); err != nil {
			s.t.Fatalf("%s: %v: %s", event, err, output)
		}
	}
}

func (s jumpSession) asks()     { s.send("UserPromptSubmit", "PreToolUse", "PermissionRequest") }
func (s jumpSession) finishes() { s.send("UserPromptSubmit", "Stop") }

// jumpRecorder writes a program that saves its pid in NAME.pid and all that it
// is sent in NAME.keys, with bracketed paste on.
func jumpRecorder(w *rig.World) string {
	return w.WriteFile("record", "#!/bin/sh\nstty raw -echo\nprintf '\\033[?2004hrecording %s' \"$1\"\n"+
		"echo $$ >\"$HOME/$1.pid\"\nexec cat >\"$HOME/$1.keys\"\n")
}

func jumpPID(w *rig.World, name string) int {
	w.Until(name+" has started", func() bool { return strings.HasSuffix(w.ReadFile(name+".pid"), "\n") })
	pid, _ := strconv.Atoi(strings.TrimSpace(w.ReadFile(name + ".pid")))
	return pid
}

func jumpAwaitKeys(w *rig.World, name, want string) {
	w.Until(fmt.Sprintf("%s has got %q", name, want), func() bool { return w.ReadFile(name+".keys") == want })
}

// jumpActive returns the pid of the active window, in the desktop's own words.
func jumpActive(w *rig.World) int {
	if w.Getenv("SWAYSOCK") == "" {
		output, _ := w.Try("xdotool", "getactivewindow", "getwindowpid")
		pid, _ := strconv.Atoi(strings.TrimSpace(output))
		return pid
	}
	_, focused, _ := strings.Cut(w.Run("swaymsg", "-r", "-t", "get_tree"), `"focused": true`)
	_, rest, _ := strings.Cut(focused, `"pid":`)
	var pid int
	_, _ = fmt.Sscan(strings.Replace(rest, ",", " ", 1), &pid)
	return pid
}

// jumpWindow starts a terminal and waits until it has the focus.
func jumpWindow(w *rig.World, name string, args ...string) *rig.Process {
	p := w.Start(name, args...)
	w.Until(name+" is active", func() bool { return jumpActive(w) == p.PID })
	return p
}

func jumpAttach(w *rig.World, p *rig.Pane) *rig.Process {
	xterm := jumpWindow(w, "xterm", "-e", "tmux", "attach", "-t", p.Session)
	w.Until("tmux is attached", func() bool { return jumpShown(w) == p.ID })
	return xterm
}

// jumpShown returns the pane in front in tmux's one client.
func jumpShown(w *rig.World) string { return w.Tmux("list-clients", "-F", "#{pane_id}") }

func jumpRefused(t *testing.T, w *rig.World, reason string, args ...string) {
	t.Helper()
	if _, err := w.Try("agentlight", args...); err == nil || !strings.Contains(err.Error(), reason) {
		t.Errorf("%q gave %v, want a refusal with %q", args, err, reason)
	}
}

func jumpOnDesktops(t *testing.T, test func(*testing.T, *rig.World)) {
	for name, start := range map[string]func(*rig.World, ...rig.Without) *rig.Desktop{"x11": (*rig.World).X11, "sway": (*rig.World).Sway} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rig.Need(t, "xterm")
			w := rig.New(t)
			start(w, rig.NoPanel, rig.NoNotifier)
			test(t, w)
		})
	}
}

func TestJumpLandsInAPaneOfAnotherTmuxSession(t *testing.T) {
	jumpOnDesktops(t, func(t *testing.T, w *rig.World) {
		home, agent := w.Pane(), w.Pane("cat")
		w.Tmux("split-window", "-t", agent.ID, "cat")
		w.Tmux("new-window", "-t", agent.Session, "cat")
		s := newJumpSession(t, w, "web", agent.PID)
		s.finishes()
		jumpRefused(t, w, "no terminal is attached", "jump", "web")
		w.Reaches(s.ID, status.Done)

		xterm := jumpAttach(w, home)
		if w.Getenv("SWAYSOCK") != "" {
			w.Run("swaymsg", "workspace", "2")
		}
		jumpWindow(w, "xterm")
		w.Run("agentlight", "jump", "web")
		if pane, window := jumpShown(w), jumpActive(w); pane != agent.ID || window != xterm.PID {
			t.Errorf("landed in pane %s of window %d, want %s of %d", pane, window, agent.ID, xterm.PID)
		}
		w.Reaches(s.ID, status.Idle)
	})
}

func TestLookingTurnsDoneToIdle(t *testing.T) {
	jumpOnDesktops(t, func(t *testing.T, w *rig.World) {
		front, back := w.Pane("cat"), w.Pane("cat")
		xterm := jumpAttach(w, front)
		other := jumpWindow(w, "xterm")
		a, b := newJumpSession(t, w, "a", front.PID), newJumpSession(t, w, "b", back.PID)
		a.finishes()
		b.finishes()
		w.Daemon()
		w.Settles(a.ID, status.Done)
		if jumpActive(w) != other.PID {
			t.Error("the focus moved without a jump")
		}

		if w.Getenv("SWAYSOCK") != "" {
			w.Run("swaymsg", fmt.Sprintf("[pid=%d] focus", xterm.PID))
		} else {
			w.Run("xdotool", "search", "--onlyvisible", "--all", "--pid", strconv.Itoa(xterm.PID), "--name", ".", "windowactivate")
		}
		w.Until("tmux's window is active", func() bool { return jumpActive(w) == xterm.PID })
		w.Reaches(a.ID, status.Idle)
		w.Settles(b.ID, status.Done)
		w.Tmux("switch-client", "-t", back.ID)
		w.Reaches(b.ID, status.Idle)

		b.asks()
		w.Until("the request is looked at", func() bool { row := w.Row(b.ID); return !row.LookedAt.Before(row.Since) })
		w.Reaches(b.ID, status.AwaitingInput)
	})
}

func TestBareJumpGoesRoundTheWaitingAgents(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	home, first := w.Pane(), w.Pane("cat")
	jumpRefused(t, w, "no agent is waiting", "jump")
	newJumpSession(t, w, "first", first.PID).asks()
	second := w.Pane("agentlight", "run", "--", jumpRecorder(w), "second")
	newJumpSession(t, w, "second", jumpPID(w, "second")).asks()
	// A terminal with no desktop, as through ssh.
	w.Start("sh", "-c", "sleep 600 | script -qc 'tmux attach -t "+home.Session+"' /dev/null")
	w.Until("tmux is attached", func() bool { return jumpShown(w) != "" })
	for _, want := range []string{first.ID, second.ID, first.ID} {
		if w.Run("agentlight", "jump"); jumpShown(w) != want {
			t.Fatalf("landed in %s, want %s", jumpShown(w), want)
		}
	}
}

func TestJumpNeverMixesUpTwoCodexSessionsInOneFolder(t *testing.T) {
	t.Parallel()
	rig.Need(t, "xterm")
	w := rig.New(t)
	w.X11(rig.NoPanel, rig.NoNotifier)
	w.Run("agentlight", "install", "codex")
	w.Set("control.enabled", "true")
	home := w.Pane()
	// The first starts the daemon, so the second's hooks carry the first's TMUX_PANE.
	first, second := w.Agent("codex", rig.Launch{}), w.Agent("codex", rig.Launch{})
	jumpAttach(w, home)
	asks := func(agent *rig.Agent, known ...string) (id string) {
		agent.Prompt("RUN echo approved >out.txt")
		agent.AwaitDialog()
		w.Until("a new session waits", func() bool {
			for _, row := range w.Status().Sessions {
				if row.State == status.AwaitingInput && !slices.Contains(known, row.ID) {
					id = row.ID
				}
			}
			return id != ""
		})
		return id
	}
	secondID := asks(second)
	firstID := asks(first, secondID)
	for id, agent := range map[string]*rig.Agent{firstID: first, secondID: second} {
		if w.Run("agentlight", "jump", id); jumpShown(w) != agent.ID {
			t.Errorf("%s is in %s, but the jump shows %s", id, agent.ID, jumpShown(w))
		}
	}

	// A later thread fits both programs.
	w.Run("agentlight", "send", secondID, "--key", "y")
	w.Reaches(secondID, status.Done)
	second.AwaitPrompt()
	second.Command("/new")
	second.Await("Use current Git worktree")
	second.Press("Enter")
	w.Until("the new thread is open", func() bool { return !second.Shows("approved") })
	second.AwaitPrompt()
	newID := asks(second, firstID, secondID)
	w.Tmux("switch-client", "-t", home.ID)
	_, err := w.Try("agentlight", "jump", newID)
	if shown := jumpShown(w); err == nil && shown != second.ID || err != nil && shown != home.ID {
		t.Errorf("jump gave %v and shows %s; the session is in %s", err, shown, second.ID)
	}
	if err != nil {
		t.Log(err)
		jumpRefused(t, w, "does not guess", "send", newID, "--key", "y")
	}
	w.Reaches(firstID, status.AwaitingInput)
}

func TestJumpAndAnswerInKitty(t *testing.T) {
	t.Parallel()
	rig.Need(t, "kitty", "xterm")
	w := rig.New(t)
	w.X11(rig.NoPanel, rig.NoNotifier)
	w.Set("control.enabled", "true")
	record, socket := jumpRecorder(w), "unix:"+w.Getenv("XDG_RUNTIME_DIR")+"/kitty"
	session := w.WriteFile("session", fmt.Sprintf("launch %[1]s front\nfocus\nnew_tab\nlaunch %[1]s agent\n", record))
	kitty := jumpWindow(w, "kitty", "--config", "NONE", "-o", "allow_remote_control=socket-only", "-o", "shell="+jumpStarter(w), "--listen-on", socket,
		"--session", session)
	s := newJumpSession(t, w, "web", jumpPID(w, "agent"))
	jumpPID(w, "front")
	jumpWindow(w, "xterm")

	s.asks()
	w.Run("agentlight", "send", "web", "--key", "y")
	jumpAwaitKeys(w, "agent", "y")
	s.send("PostToolUse", "Stop")
	w.Run("agentlight", "jump", "web")
	if jumpActive(w) != kitty.PID {
		t.Error("kitty's window is not active")
	}
	w.Run("xdotool", "type", "z")
	jumpAwaitKeys(w, "agent", "yz")
	if keys := w.ReadFile("front.keys"); keys != "" {
		t.Errorf("the other tab got %q", keys)
	}

	w.Run("xdotool", "key", "ctrl+shift+Left", "type", "f")
	jumpAwaitKeys(w, "front", "f")
	s.finishes()
	w.Daemon()
	w.Settles(s.ID, status.Done)
	w.Run("xdotool", "key", "ctrl+shift+Right")
	w.Reaches(s.ID, status.Idle)

	panes, err := terminal.Server{Host: "kitty", Address: socket}.Panes(t.Context())
	if err != nil || len(panes) != 2 {
		t.Fatalf("kitty has %v: %v", panes, err)
	}
	if screen, err := panes[1].Read(t.Context()); err != nil || screen.Text != "recording agent" || screen.AtLineStart {
		t.Errorf("read %+v: %v", screen, err)
	}
	w.Run("xdotool", "key", "ctrl+shift+t")
	jumpStartsASplit(w)
}

// jumpStarter writes a program that runs `agentlight start` and then records as "starter".
func jumpStarter(w *rig.World) string {
	w.WriteFile("fake/aider", "#!/bin/sh\nexec ~/record started\n")
	return w.WriteFile("starter", "#!/bin/sh\nPATH=~/fake:$PATH agentlight start aider && exec ~/record starter\n")
}

// jumpStartsASplit checks that the starter, which the test has just opened, keeps the keyboard.
func jumpStartsASplit(w *rig.World) {
	jumpPID(w, "started")
	jumpPID(w, "starter")
	w.Run("xdotool", "type", "s")
	jumpAwaitKeys(w, "starter", "s")
}
