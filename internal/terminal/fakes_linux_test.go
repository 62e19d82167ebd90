package terminal

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/xpty"

	"agentlight/internal/desktop/window"
	"agentlight/internal/proc"
)

// TestMain also plays a host: under a link's name, it gives each of some
// processes a terminal, with the variables that it is told.
func TestMain(m *testing.M) {
	spec := os.Getenv("FAKE_PANES")
	if spec == "" {
		m.Run()
		return
	}
	var panes [][]string
	_ = json.Unmarshal([]byte(strings.ReplaceAll(spec, "@PID@", strconv.Itoa(os.Getpid()))), &panes)
	for _, env := range panes {
		cmd := exec.Command("/bin/sh", "-c", "echo; read line")
		cmd.Env, cmd.SysProcAttr = append(env, "HOME="+os.Getenv("HOME")), &syscall.SysProcAttr{Setsid: true, Setctty: true}
		pty, err := xpty.NewPty(80, 24)
		if err == nil {
			defer pty.Close()
			err = pty.Start(cmd)
		}
		if err != nil {
			panic(err)
		}
		_, _ = pty.Read(make([]byte, 1)) // its environment is in place
		fmt.Println(cmd.Process.Pid)
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// stage is a scratch machine with fake hosts, fake commands and a fake desktop.
type stage struct {
	*testing.T
	dir     string
	windows []window.Window
}

func newStage(t *testing.T) *stage {
	dir, err := os.MkdirTemp("", "stage") // short, for sockets
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	dir = followLinks(dir)
	for _, name := range []string{"HOME", "PATH", "TMUX_TMPDIR", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"} {
		t.Setenv(name, dir)
	}
	for _, name := range []string{
		"TMUX", "ZELLIJ_SESSION_NAME", "DISPLAY", "WAYLAND_DISPLAY", "SWAYSOCK", "HYPRLAND_INSTANCE_SIGNATURE",
		"DBUS_SESSION_BUS_ADDRESS",
	} {
		t.Setenv(name, "")
	}
	return &stage{T: t, dir: dir}
}

func (s *stage) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// fakePane is a process on a terminal of its own.
type fakePane struct {
	Target
	pid int
	tty string
}

// host starts a process called name with one pane for each list of variables.
func (s *stage) host(name string, panes ...[]string) (pid int, started []fakePane) {
	s.Helper()
	self, err := os.Executable()
	s.check(err)
	link := filepath.Join(s.TempDir(), name)
	s.check(os.Symlink(self, link))
	spec, _ := json.Marshal(panes)
	cmd := exec.Command(link)
	cmd.Env, cmd.SysProcAttr = []string{"HOME=" + s.dir, "FAKE_PANES=" + string(spec)}, &syscall.SysProcAttr{Setsid: true}
	cmd.Args[0] = name
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	s.check(cmd.Start())
	s.Cleanup(func() { _, _ = stdin.Close(), cmd.Wait() })
	lines := bufio.NewReader(stdout)
	for range panes {
		var child int
		_, err := fmt.Fscanln(lines, &child)
		s.check(err)
		info, err := proc.Stat(child)
		s.check(err)
		started = append(started, fakePane{Target{Process: info.ID}, child, proc.TTY(child)})
	}
	return cmd.Process.Pid, started
}

// command fakes a program by the branches of a shell's `case "$*"`. It logs its arguments and input.
func (s *stage) command(name, cases string) {
	script := fmt.Sprintf("#!/bin/sh\nprintf '%%s\\n' \"$*\" >>%[1]s/calls\n"+
		"while IFS= read -r line || [ -n \"$line\" ]; do printf '< %%s\\n' \"$line\" >>%[1]s/calls; done\n"+
		"case \"$*\" in\n%s\nesac\n", s.dir, cases)
	s.check(os.WriteFile(filepath.Join(s.dir, name), []byte(script), 0o700))
}

func (s *stage) calls() string {
	data, _ := os.ReadFile(filepath.Join(s.dir, "calls"))
	return string(data)
}

func (s *stage) wantCall(text string) {
	s.Helper()
	if !strings.Contains(s.calls(), text) {
		s.Errorf("no call holds %q:\n%s", text, s.calls())
	}
}

func (s *stage) wantNoCall(text string) {
	s.Helper()
	if strings.Contains(s.calls(), text) {
		s.Errorf("a call holds %q:\n%s", text, s.calls())
	}
}

func (s *stage) wantError(err error, text string) {
	s.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		s.Errorf("got %v, want an error with %q", err, text)
	}
}

func (s *stage) survey() *Survey { return &Survey{Desktop: s} }

func (s *stage) jump(p fakePane) error { return s.survey().Jump(s.Context(), p.Target) }

func (s *stage) wantLooking(p fakePane, want bool) {
	s.Helper()
	if got := s.survey().Look(s.Context(), p.Target).Looking; got != want {
		s.Errorf("looking is %v, want %v", got, want)
	}
}

func (s *stage) locate(p fakePane) Pane {
	s.Helper()
	found, err := s.survey().Locate(s.Context(), p.Target)
	s.check(err)
	return found
}

func (s *stage) wantActive(id string) {
	s.Helper()
	got := ""
	if i := slices.IndexFunc(s.windows, func(w window.Window) bool { return w.Active }); i >= 0 {
		got = s.windows[i].ID
	}
	if got != id {
		s.Errorf("the active window is %q, want %q", got, id)
	}
}

func (s *stage) Windows(context.Context) ([]window.Window, error) {
	return slices.Clone(s.windows), nil
}

func (s *stage) Activate(_ context.Context, w window.Window) error {
	for i := range s.windows {
		s.windows[i].Active = s.windows[i].ID == w.ID
	}
	return nil
}

func pasteable(t *testing.T, text string) Pasteable {
	paste, err := ParsePaste(text)
	if err != nil {
		t.Fatal(err)
	}
	return paste
}
