package terminal

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentlight/internal/desktop/window"
)

// tmuxStage has panes %0 in session $0 and %1 in $1, both with TMUX_PANE=%0,
// and two xterms that may hold clients.
type tmuxStage struct {
	*stage
	server         int
	panes, clients []fakePane
	flags          string // of the panes: in a mode, synchronized, input off
}

func newTmuxStage(t *testing.T) *tmuxStage {
	s := &tmuxStage{stage: newStage(t), flags: "0\t0\t0"}
	env := []string{"TMUX=" + s.dir + "/socket,@PID@,0", "TMUX_PANE=%0", "KITTY_WINDOW_ID=3"}
	s.server, s.panes = s.host("tmux: server", env, env)
	for _, id := range []string{"first", "second"} {
		pid, inside := s.host("xterm", nil)
		s.clients, s.windows = append(s.clients, inside[0]), append(s.windows, window.Window{ID: id, PID: pid})
	}
	return s
}

// attach says which session each client is on. The first was used last.
func (s *tmuxStage) attach(sessions ...int) {
	var rows []string
	for i, p := range s.panes {
		rows = append(rows, fmt.Sprintf("%%%[1]d\t%s\t%d\t0\t%d\t$%[1]d\twork%[1]d\t2\t1\t@%[1]d\t%[5]s\t\ta title", i, p.tty, p.pid, s.server, s.flags))
	}
	for i, session := range sessions {
		rows = append(rows, fmt.Sprintf("%d\t%s\t$%[3]d\t%%%[3]d\t%d\tattached,focused\tfocus\t0",
			s.clients[i].pid, s.clients[i].tty, session, time.Now().Unix()-int64(i)))
	}
	s.command("tmux", "*list-panes*) printf '%s\\n' '"+strings.Join(rows, "\n")+"';;")
}

func TestJumpFindsThePaneByItsTerminalAndSwitchesTheLastClient(t *testing.T) {
	s := newTmuxStage(t)
	s.attach(0, 0)
	s.check(s.jump(s.panes[1]))
	s.wantCall("switch-client -c " + s.clients[0].tty + " -t $1:@1.%1\n")
	s.wantActive("first")
	if got := s.survey().Label(t.Context(), s.panes[1].Target); got != "tmux work1:2.1" {
		t.Errorf("the label is %q", got)
	}
}

func TestJumpPrefersAClientThatIsOnTheSession(t *testing.T) {
	s := newTmuxStage(t)
	s.attach(0, 1)
	s.check(s.jump(s.panes[1]))
	s.wantNoCall("-c " + s.clients[0].tty + " ")
	s.wantActive("second")
}

func TestJumpPassesOverAClientWithoutAWindow(t *testing.T) {
	s := newTmuxStage(t)
	s.attach(0, 1)
	s.windows = s.windows[:1]
	s.check(s.jump(s.panes[1]))
	s.wantNoCall("-c " + s.clients[1].tty + " ")
	s.wantActive("first")
}

func TestJumpSaysHowFarItCame(t *testing.T) {
	s := newTmuxStage(t)
	s.attach()
	s.wantError(s.jump(s.panes[1]), "no terminal is attached to tmux work1:2.1; open it with: tmux -S ")
	s.attach(0)
	s.windows = nil
	s.wantError(s.jump(s.panes[1]), "tmux work1:2.1 is selected, but the window of xterm cannot be raised")
	// With no desktop at all, or from inside that tmux, the pane is all there is to reach.
	s.check(new(Survey).Jump(t.Context(), s.panes[1].Target))
	t.Setenv("TMUX", s.dir+"/socket,1,0")
	s.check(s.jump(s.panes[1]))
}

func TestLookingNeedsThePaneInFrontAndItsWindowActive(t *testing.T) {
	s := newTmuxStage(t)
	s.attach(0, 1)
	s.wantLooking(s.panes[0], false)
	s.windows[0].Active = true
	s.wantLooking(s.panes[0], true)
	s.wantLooking(s.panes[1], false)
	s.windows = nil // tmux calls every client focused unless focus-events is on
	s.wantLooking(s.panes[0], false)
	s.wantNoCall("switch-client")
}

func TestASurveyAsksTmuxOnceForAllItsPanes(t *testing.T) {
	s := newTmuxStage(t)
	s.attach(0)
	survey := s.survey()
	survey.Look(t.Context(), s.panes[0].Target)
	look := survey.Look(t.Context(), s.panes[1].Target)
	if n := strings.Count(s.calls(), "\n"); n != 1 {
		t.Errorf("tmux ran %d times", n)
	}
	if !slices.Contains(look.Inputs, s.panes[1].tty) || !slices.Equal(look.Outputs, []string{s.clients[0].tty}) {
		t.Errorf("a change would not be heard: %+v", look)
	}
}

func TestALaterSurveyAsksAgain(t *testing.T) {
	s := newTmuxStage(t)
	s.windows[0].Active = true
	survey := s.survey()
	for _, shown := range []int{0, 1, 0} {
		s.attach(shown)
		survey = survey.Next()
		if got := survey.Look(t.Context(), s.panes[1].Target).Looking; got != (shown == 1) {
			t.Errorf("with pane %d in front, looking is %v", shown, got)
		}
	}
}

func TestAStaleTmuxVariableLeadsNowhere(t *testing.T) {
	s := newTmuxStage(t)
	s.attach(0)
	pid, inside := s.host("xterm", []string{fmt.Sprintf("TMUX=%s/socket,%d,0", s.dir, s.server), "TMUX_PANE=%0"})
	s.windows = append(s.windows, window.Window{ID: "own", PID: pid})
	s.check(s.jump(inside[0]))
	s.wantActive("own")
	if err := s.locate(inside[0]).Press(t.Context(), "y"); !errors.Is(err, ErrNoChannel) || s.calls() != "" {
		t.Errorf("got %v, and tmux got %q", err, s.calls())
	}
}

func TestAReusedPidIsNotTheSession(t *testing.T) {
	s := newTmuxStage(t)
	s.attach(0)
	s.panes[0].Process.Start--
	if err := s.jump(s.panes[0]); !errors.Is(err, ErrGone) {
		t.Errorf("got %v", err)
	}
}

func TestTmuxGetsKeysAndTextAsData(t *testing.T) {
	s := newTmuxStage(t)
	s.flags = "1\t0\t0"
	s.attach()
	p := s.locate(s.panes[1])
	s.check(p.Press(t.Context(), ";"))
	s.wantCall("copy-mode -q -t %1 ; send-keys -t %1 -H 3b\n")
	s.check(p.Paste(t.Context(), pasteable(t, "one; #(two)\nthree")))
	s.wantCall(" -t %1\n< one; #(two)\n< three\n")
}

func TestSynchronizedPanesTakeNoKeys(t *testing.T) {
	s := newTmuxStage(t)
	s.flags = "0\t1\t0"
	s.attach()
	s.wantError(s.locate(s.panes[1]).Press(t.Context(), "y"), "synchronize-panes")
	s.wantNoCall("send-keys")
}

func TestDiscoveryStaysWithinTheSocketFolderAndTheHome(t *testing.T) {
	s := newStage(t)
	s.check(os.Mkdir(TmuxDir(), 0o700))
	listener, err := net.Listen("unix", filepath.Join(TmuxDir(), "default"))
	s.check(err)
	defer listener.Close()
	s.host("tmux: server", []string{"TMUX=" + s.dir + "/a,b,@PID@,0"})
	_, outside := s.host("tmux: server", []string{"TMUX=" + s.dir + "-other/socket,@PID@,0"})
	_, inKitty := s.host("kitty", []string{"KITTY_LISTEN_ON=unix:" + s.dir + "/kitty"})
	want := []Server{{"kitty", "unix:" + s.dir + "/kitty"}, {"tmux", s.dir + "/a,b"}, {"tmux", filepath.Join(TmuxDir(), "default")}}
	got := Discover()
	slices.SortFunc(got, func(a, b Server) int { return strings.Compare(a.Host+a.Address, b.Host+b.Address) })
	if !slices.Equal(got, want) {
		t.Errorf("found %v, want %v", got, want)
	}
	if got := append(ServersOf(outside[0].pid), ServersOf(inKitty[0].pid)...); !slices.Equal(got, want[:1]) {
		t.Errorf("the panes name %v", got)
	}
	t.Setenv("HOME", t.TempDir())
	if got := Discover(); !slices.Equal(got, want[2:]) {
		t.Errorf("from another home, found %v", got)
	}
}
