//go:build unix

package wrapper

import (
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"agentlight/internal/proc"
	"agentlight/test/ptytest"
)

func TestEveryByteGoesBothWays(t *testing.T) {
	h := newHome(t)
	var all []byte
	for b := range 256 * 400 {
		all = append(all, byte(b))
	}
	term := h.run("stty raw -echo -iexten; echo ready; head -c " + strconv.Itoa(len(all)))
	term.Await("^ready\n")
	term.Type(string(all))
	term.Wait()
	term.Until("all has come back", func() bool { return term.Output() == "ready\n"+string(all) })
}

func TestEndIsPassedOnAndNothingIsLeftBehind(t *testing.T) {
	for script, want := range map[string]syscall.WaitStatus{
		"exit 0": 0, "exit 42": 42 << 8, "exit 143": 143 << 8,
		"kill -TERM $$": syscall.WaitStatus(syscall.SIGTERM), "kill -KILL $$": syscall.WaitStatus(syscall.SIGKILL),
		"ulimit -c 0; kill -SEGV $$": syscall.WaitStatus(syscall.SIGSEGV), "kill -USR1 $$": syscall.WaitStatus(syscall.SIGUSR1),
	} {
		t.Run(script, func(t *testing.T) {
			h := newHome(t)
			term := h.run("stty -echo -icanon; say working; read go; " + script)
			h.sees(term, "thinking")
			term.Type("\r")
			const dumped = 0x80 // a machine that pipes core files ignores the limit
			if got := term.Wait() &^ dumped; got != want {
				t.Errorf("wait status %#x, want %#x", got, want)
			}
			if term.Modes() != term.Usual {
				t.Errorf("the modes are %+v", term.Modes())
			}
			if left := append(h.glob("evidence/*"), h.glob("agentlight-*")...); left != nil {
				t.Errorf("left behind: %v", left)
			}
		})
	}
}

func TestKilledProgramsScreenModesAreTakenBack(t *testing.T) {
	newHome(t).run(`printf '\033[?1049h\033[?25l'; kill -KILL $$`).Await(`^\x1b\[\?1049h\x1b\[\?25l\x1b\[\?25h\x1b\[\?1049l$`)
}

func TestKilledWrapperStillRestoresTheTerminalAndHangsUp(t *testing.T) {
	h := newHome(t)
	term := ptytest.Start(t, h.command("sh", "-c", `agentlight run -- sh -c 'echo "pid $$."; exec sleep 600'; exec sleep 600`))
	child, _ := strconv.Atoi(term.Await(`pid (\d+)\.`)[1])
	term.AwaitRaw()
	if err := syscall.Kill(proc.Children(term.PID)[0].PID, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	term.Until("the modes are back and the command is gone", func() bool { return term.Modes() == term.Usual && !proc.Alive(proc.ID{PID: child}) })
}

func TestSignalsReachTheCommand(t *testing.T) {
	h := newHome(t)
	term := h.run(`for s in INT TERM HUP QUIT USR1 USR2; do trap "echo got $s" $s; done; echo ready; while :; do read x; done`)
	term.Await("ready")
	for name, signal := range map[string]syscall.Signal{
		"INT": syscall.SIGINT, "TERM": syscall.SIGTERM, "HUP": syscall.SIGHUP, "QUIT": syscall.SIGQUIT, "USR1": syscall.SIGUSR1, "USR2": syscall.SIGUSR2,
	} {
		_ = syscall.Kill(term.PID, signal)
		// A shell may put a trap off until its read returns.
		term.Until("it got "+name, func() bool { term.Type("\r"); return strings.Contains(term.Output(), "got "+name) })
	}
}

func TestCtrlCIsTheCommandsToHandle(t *testing.T) {
	term := newHome(t).run("exec cat")
	term.AwaitRaw()
	term.Type("up\r")
	term.Await("up\r\nup\r\n")
	term.Type("\x03")
	if got := term.Wait(); got.Signal() != syscall.SIGINT {
		t.Errorf("wait status %#x", got)
	}
}

func TestClosedWindowEndsTheCommand(t *testing.T) {
	term := newHome(t).run(`echo "pid $$."; exec sleep 600`)
	child, _ := strconv.Atoi(term.Await(`pid (\d+)\.`)[1])
	term.HangUp()
	if got := term.Wait(); got.Signal() != syscall.SIGHUP || proc.Alive(proc.ID{PID: child}) {
		t.Errorf("wait status %#x", got)
	}
}

func TestResizeReachesTheCommand(t *testing.T) {
	term := newHome(t).run(`trap 'stty size' WINCH; stty size; while :; do read x; done`)
	term.Await("30 100")
	term.Resize(61, 17)
	term.Until("it has the new size", func() bool { term.Type("\r"); return strings.Contains(term.Output(), "17 61") })
}

func TestCtrlZSuspendsAndFgResumes(t *testing.T) {
	term := ptytest.Start(t, newHome(t).command("sh", "-i"))
	term.Type("agentlight run -- sh -c 'while read x; do echo \"got $x $(stty size)\"; done; exit 5'\r")
	term.AwaitRaw()
	term.Type("a\r")
	term.Await("got a 30 100")
	for _, width := range []uint16{70, 90} {
		term.Type("\x1a")
		term.Await(`(?s)(Stopped|Suspended).*\$ `)
		term.Resize(width, 20)
		term.Type("echo shell$((1+1))\r")
		term.Await("shell2\r\n") // the CR shows that the modes are back
		term.Type("fg\r")
		term.AwaitRaw()
		term.Type("b\r")
		term.Await("got b 20 " + strconv.Itoa(int(width)))
	}
	term.Type("\x04")
	term.Await(`\$ `)
	term.Type("echo status $?\r")
	term.Await("status 5")
}

func TestJobSentToTheBackgroundRunsOnAndLeavesTheKeysAlone(t *testing.T) {
	h := newHome(t)
	if err := syscall.Mkfifo(h.path+"/gate", 0o600); err != nil {
		t.Fatal(err)
	}
	term := ptytest.Start(t, h.command("sh", "-i"))
	term.Type("agentlight run -- sh -c 'kill -TSTP $$; read x <gate; echo passed $x; read x; echo got $x'\r")
	term.Await(`(?s)(Stopped|Suspended).*\$ `)
	term.Type("bg; echo gate >gate\r")
	term.Await("passed gate")
	term.Type("echo shell$((1+1))\r")
	term.Await("shell2\r\n")
	term.Type("fg\r")
	term.AwaitRaw()
	term.Type("key\r")
	term.Await("got key")
}

func TestSuspendedCommandIsNotAtWork(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux is a SIGTSTP that is sent to the wrapper passed on")
	}
	h := newHome(t)
	h.write("agent", say+"say working; exec sleep 600")
	term := ptytest.Start(t, h.command("sh", "-i"))
	term.Type("agentlight run ./agent\r")
	before := h.sees(term, "thinking")
	_ = syscall.Kill(proc.Children(term.PID)[0].PID, syscall.SIGTSTP)
	term.Await(`(?s)(Stopped|Suspended).*\$ `)
	if stat, _ := os.ReadFile("/proc/" + strconv.Itoa(before.Process.PID) + "/stat"); !strings.Contains(string(stat), ") T ") || h.sightings() != nil {
		t.Errorf("the command is %s; sightings: %+v", stat, h.sightings())
	}
	term.Type("fg\r")
	if after := h.sees(term, "thinking"); !after.Since.Equal(before.Since) {
		t.Errorf("since %v, then %v", before.Since, after.Since)
	}
}

func TestStopWithNoShellToContinueUsIsUndone(t *testing.T) {
	newHome(t).run("kill -TSTP $$; echo went on").Await("went on")
}

func TestProcessLeftBehindNeitherHoldsUsNorIsHungUp(t *testing.T) {
	h := newHome(t)
	if err := syscall.Mkfifo(h.path+"/gate", 0o600); err != nil {
		t.Fatal(err)
	}
	term := h.run(`exec 3<>gate; (read x <&3; echo $x >alive) & echo last words`)
	term.Wait()
	term.Await("last words")
	gate, err := os.OpenFile(h.path+"/gate", os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer gate.Close()
	_, _ = gate.WriteString("yes\n")
	term.Until("it has written", func() bool { return h.read("alive") == "yes\n" })
}

func TestRedirectionsStayTheCommands(t *testing.T) {
	h := newHome(t)
	h.write("script", "echo $1 >&2; echo three >&3; test -t 1 && echo terminal") // and no #! line
	term := ptytest.Start(t, h.command("sh", "-c", "agentlight run ./script --two 2>err 3>three"))
	term.Await("^terminal\r\n$")
	if h.read("err") != "--two\n" || h.read("three") != "three\n" {
		t.Errorf("2: %q, 3: %q", h.read("err"), h.read("three"))
	}
}

func TestCommandThatCannotStartGetsAShellsStatus(t *testing.T) {
	h := newHome(t)
	h.write("broken", "#!/no/such/interpreter\n")
	for name, want := range map[string]int{"no-such-program": 127, "./broken": 127, "/": 126} {
		term := ptytest.Start(t, h.command("agentlight", "run", "--", name))
		term.Await("^agentlight: cannot run " + name + ": ")
		if got := term.Wait().ExitStatus(); got != want || term.Modes() != term.Usual {
			t.Errorf("%s: exit status %d, modes %+v", name, got, term.Modes())
		}
	}
}

func TestWithoutATerminalTheCommandTakesOurPlace(t *testing.T) {
	cmd := newHome(t).command("agentlight", "run", "--", "sh", "-c", `cat; echo "$$ $AGENTLIGHT_SOCKET"; exit 3`)
	cmd.Stdin = strings.NewReader("in\n")
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != 3 || string(out) != "in\n"+strconv.Itoa(cmd.Process.Pid)+" \n" {
		t.Errorf("%q, %v", out, err)
	}
}
