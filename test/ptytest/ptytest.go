//go:build unix

// Package ptytest plays the user's terminal for a command under test.
package ptytest

import (
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/xpty"
	"golang.org/x/sys/unix"

	"agentlight/internal/proc"
	"agentlight/internal/wrapper/leader"
)

// patience only matters to a test that is going to fail.
const patience = time.Minute

// Terminal is a 100×30 pty with a command as its session's leader.
type Terminal struct {
	PID   int
	Usual unix.Termios // the modes before the command started

	t      testing.TB
	master *os.File
	slave  *os.File
	exited chan struct{}
	status syscall.WaitStatus

	mu      sync.Mutex
	output  []byte
	matched int // how much of output earlier Awaits have used up
	answers [][2]string
}

// Start runs cmd on a new terminal. Streams that cmd has are kept. Each pair of
// answers is a query, and what the terminal types whenever it is shown that.
func Start(t testing.TB, cmd *exec.Cmd, answers ...[2]string) *Terminal {
	t.Helper()
	// Under nohup or &, the command would inherit these as ignored. Caught ones start afresh.
	for _, s := range []os.Signal{unix.SIGHUP, unix.SIGINT} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
	pty, err := xpty.NewUnixPty(100, 30)
	if err != nil {
		t.Skipf("this machine gives no pty: %v", err)
	}
	// A master that blocks could not be closed under its reader.
	fd, err := unix.FcntlInt(pty.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		t.Fatal(err)
	}
	_ = unix.SetNonblock(fd, true)
	term := &Terminal{t: t, master: os.NewFile(uintptr(fd), "pty"), slave: pty.Slave(), exited: make(chan struct{}), answers: answers}
	term.Usual = term.Modes()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	err = pty.Start(cmd)
	_ = pty.Master().Close()
	if err != nil {
		t.Fatal(err)
	}
	term.PID = cmd.Process.Pid
	go term.read()
	go func() {
		_ = cmd.Wait()
		term.status, _ = cmd.ProcessState.Sys().(syscall.WaitStatus)
		close(term.exited)
	}()
	t.Cleanup(func() {
		select {
		case <-term.exited:
		default:
			family := proc.Descendants(term.PID)
			_ = cmd.Process.Kill()
			for _, p := range family {
				if proc.Alive(p.ID) {
					_ = unix.Kill(p.PID, unix.SIGKILL)
				}
			}
		}
		term.HangUp()
		<-term.exited
		_ = term.slave.Close()
	})
	return term
}

func (term *Terminal) read() {
	buffer := make([]byte, 64<<10)
	for {
		n, err := term.master.Read(buffer)
		if err != nil {
			return
		}
		term.mu.Lock()
		before := len(term.output)
		term.output = append(term.output, buffer[:n]...)
		for _, pair := range term.answers {
			count := strings.Count(string(term.output[max(before-len(pair[0])+1, 0):]), pair[0])
			_, _ = term.master.WriteString(strings.Repeat(pair[1], count))
		}
		term.mu.Unlock()
	}
}

// Output is all that the terminal has been sent.
func (term *Terminal) Output() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return string(term.output)
}

// Until waits for a condition.
func (term *Terminal) Until(what string, condition func() bool) {
	term.t.Helper()
	deadline := time.Now().Add(patience)
	for pause := time.Millisecond; !condition(); pause = min(2*pause, 50*time.Millisecond) {
		if time.Now().After(deadline) {
			output := term.Output()
			term.t.Fatalf("gave up waiting until %s; the output ends in\n%q", what, output[max(len(output)-3000, 0):])
		}
		time.Sleep(pause)
	}
}

// Await waits for a regular expression in the output after the last match, and returns its groups.
func (term *Terminal) Await(pattern string) (groups []string) {
	term.t.Helper()
	re := regexp.MustCompile(pattern)
	term.Until("the output matches "+pattern, func() bool {
		rest := term.Output()[term.matched:]
		groups = re.FindStringSubmatch(rest)
		if groups != nil {
			term.matched += re.FindStringIndex(rest)[1]
		}
		return groups != nil
	})
	return groups
}

// Type types keys.
func (term *Terminal) Type(keys string) {
	term.t.Helper()
	if _, err := term.master.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
}

// Resize changes the window's size.
func (term *Terminal) Resize(width, height uint16) {
	term.t.Helper()
	if err := unix.IoctlSetWinsize(int(term.slave.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Col: width, Row: height}); err != nil {
		term.t.Fatal(err)
	}
}

// Modes returns the terminal's modes. They are read through the master, because
// macOS revokes the slave when the session ends.
func (term *Terminal) Modes() (modes unix.Termios) {
	if conn, err := term.master.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { modes, _ = leader.GetMode(int(fd)) })
	}
	return modes
}

// AwaitRaw waits until the wrapper has taken the terminal.
func (term *Terminal) AwaitRaw() {
	term.t.Helper()
	term.Until("the terminal is raw", func() bool { return term.Modes().Oflag&unix.OPOST == 0 })
}

// HangUp closes the window.
func (term *Terminal) HangUp() { _ = term.master.Close() }

// Wait waits for the command's end.
func (term *Terminal) Wait() syscall.WaitStatus {
	term.t.Helper()
	term.Until("the command has ended", func() bool {
		select {
		case <-term.exited:
			return true
		default:
			return false
		}
	})
	return term.status
}
