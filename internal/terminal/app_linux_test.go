package terminal

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"agentlight/internal/desktop/window"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
)

func TestWithNoTerminalTheNearestAncestorsWindowCounts(t *testing.T) {
	s := newStage(t)
	cmd := exec.Command("/bin/cat")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	stdin, _ := cmd.StdinPipe()
	s.check(cmd.Start())
	defer func() { _, _ = stdin.Close(), cmd.Wait() }()
	agent := fakePane{Target: Target{Process: proc.ID{PID: cmd.Process.Pid}, Folder: "/src/api"}}
	s.windows = []window.Window{{ID: "stranger", PID: 1 << 30, Active: true}}
	if err := s.jump(agent); !errors.Is(err, ErrNoTerminal) {
		t.Errorf("with no window, a jump gives %v", err)
	}
	s.windows = append(s.windows, window.Window{ID: "farther", PID: os.Getppid()}, window.Window{ID: "own", PID: os.Getpid()})
	s.wantLooking(agent, false)
	s.check(s.jump(agent))
	s.wantActive("own")
	s.wantLooking(agent, true)
}

func TestOtherEditorsWindowsAreFoundByTheirTitles(t *testing.T) {
	for name, title := range map[string]string{"zed-editor": "%s — main.go", "goland": "%s [~/src] – main.go", "windsurf": "main.go - %s - Windsurf"} {
		s := newStage(t)
		pid, panes := s.host(name, []string{"PWD=/src/api"})
		s.windows = []window.Window{{ID: "other", PID: pid, Title: fmt.Sprintf(title, "api2")}, {ID: "own", PID: pid, Title: fmt.Sprintf(title, "api")}}
		s.check(s.jump(panes[0]))
		s.wantActive("own")
	}
}

func TestTheCompanionChoosesAnEditorsTab(t *testing.T) {
	s, pid, panes := editorStage(t)
	t.Setenv("AGENTLIGHT_HOME", s.dir)
	s.windows = []window.Window{{ID: "near", PID: pid, Title: "my api - Cursor"}, {ID: "own", PID: pid, Title: "main.go - shop (Workspace) - Cursor"}}
	stem := filepath.Join(paths.Under(s.dir).Path(paths.Editors), fmt.Sprint(pid))
	describe := func(front string) error {
		return os.WriteFile(stem+".json", fmt.Appendf(nil, `{"version":1,"workspace":"shop (Workspace)","terminals":[%d,%d],"front":%s}`, panes[0].pid, panes[1].pid, front), 0o600)
	}
	s.check(errors.Join(os.MkdirAll(filepath.Dir(stem), 0o700), describe(fmt.Sprint(panes[1].pid))))
	go func() {
		for ; t.Context().Err() == nil; time.Sleep(time.Millisecond) {
			if wanted, err := os.ReadFile(stem + ".show"); err == nil {
				_, _ = describe(string(wanted)), os.Remove(stem+".show")
			}
		}
	}()
	s.check(s.jump(panes[0]))
	s.wantActive("own")
	s.wantLooking(panes[0], true)
	s.wantLooking(panes[1], false)

	// A description that is older than the process of its name is a dead window's.
	s.check(os.Chtimes(stem+".json", time.Time{}, time.Now().Add(-time.Hour)))
	if host := s.locate(panes[0]).Host; host != (editor{}).name() {
		t.Errorf("the host is %q", host)
	}
}
