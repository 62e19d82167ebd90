package terminal

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"agentlight/internal/desktop/window"
	"agentlight/internal/proc"
)

func TestNoAppleEventGoesOutBeforeTheFirstJump(t *testing.T) {
	t.Cleanup(func() { mayScript = window.MayScript })
	mayScript = func(string) bool { return false }
	s := newStage(t)
	s.command("osascript", "*) echo ok;;")
	one, alone := s.host("Terminal", nil)
	two, tabs := s.host("Terminal", nil, nil)
	s.windows = []window.Window{{ID: "one", PID: one, App: true, Active: true}, {ID: "two", PID: two, App: true, Active: true}}
	s.wantLooking(alone[0], true)
	s.wantLooking(tabs[0], false)
	s.host("iTermServer-1", nil)
	_, served := s.host("iTermServer-2", nil)
	app, _ := s.host("iTerm2", nil)
	s.windows = append(s.windows, window.Window{ID: "iTerm2", PID: app, App: true, Active: true})
	s.wantLooking(served[0], false)
	s.wantNoCall("tell")
	s.check(s.jump(tabs[0]))
	s.wantCall("tell")
}

func TestOnlyAWindowThatIsKnownAndInactiveIsBehind(t *testing.T) {
	s := newStage(t)
	pid, panes := s.host("xterm", nil)
	for name, windows := range map[string][]window.Window{"unknown": nil, "active": {{PID: pid, Active: true}}, "behind": {{PID: pid}}} {
		s.windows = windows
		if got := s.survey().Behind(t.Context(), panes[0].Target); got != (name == "behind") {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

// tabbedStage is Windows with a tab in front.
type tabbedStage struct {
	*stage
	front int
}

func (s *tabbedStage) ChooseTab(_ context.Context, _ window.Window, pid int) error {
	s.front = pid
	return nil
}

func (s *tabbedStage) ShowsTab(_ context.Context, _ window.Window, pid int) bool {
	return s.front == pid
}

func TestWindowsTerminalIsFoundByItsConsoles(t *testing.T) {
	const agent, shell, terminal = 30, 20, 10
	s := &tabbedStage{stage: newStage(t), front: 21}
	s.windows = []window.Window{{ID: "other", PID: terminal, Consoles: []int{22}, Active: true}, {ID: "own", PID: terminal, Consoles: []int{21, shell}}}
	target := Target{Process: proc.ID{PID: agent}}
	survey := func() *Survey {
		// As the default terminal, it is no ancestor.
		at := consoleSeatIn([]proc.Info{{ID: target.Process, Name: "codex"}, {ID: proc.ID{PID: shell}, Name: "pwsh"}, {Name: "explorer"}})
		at.foreground = true
		return &Survey{Desktop: s, answers: map[any]answer{target.Process: {value: at}}}
	}
	s.check(survey().Jump(t.Context(), target))
	s.wantActive("own")
	if s.front != shell || !survey().Look(t.Context(), target).Looking {
		t.Errorf("the tab of %d is in front, or the look is missed", s.front)
	}
	s.front = 21
	if survey().Look(t.Context(), target).Looking {
		t.Error("another tab counts as a look")
	}
}

func TestAServerWhoseShellsHideTheirEnvironmentIsFoundByItsSocket(t *testing.T) {
	s := newStage(t)
	pid, panes := s.host("kitty", nil)
	shell, _ := proc.Stat(panes[0].Process.PID)
	t.Setenv(proc.HideEnvVariable, shell.Name)
	folder, err := os.MkdirTemp("", "k") // t.TempDir is too long for a socket
	s.check(err)
	defer os.RemoveAll(folder)
	t.Setenv("TMPDIR", folder)
	socket := filepath.Join(folder, "mine-"+strconv.Itoa(pid))
	listener, err := net.Listen("unix", socket)
	s.check(err)
	defer listener.Close()
	if got, _ := serverBelow(kitty{}, pid); got.Address != "unix:"+socket {
		t.Errorf("got %+v", got)
	}
}
