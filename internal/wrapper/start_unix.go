//go:build unix

package wrapper

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"github.com/charmbracelet/x/xpty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"agentlight/internal/wrapper/leader"
)

// Available reports whether a command can be wrapped: input and
// output are a terminal, and this process is not a background job.
func Available() bool {
	return term.IsTerminal(unix.Stdin) && term.IsTerminal(unix.Stdout) && inForeground()
}

// inForeground is also true of a terminal that does not control this process.
func inForeground() bool {
	group, err := foregroundOf(unix.Stdin)
	return err != nil || group == syscall.Getpgrp()
}

func foregroundOf(fd int) (int, error) {
	group, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
	return int(int32(group)), err
}

func plain(path string, c Command) (Exit, error) {
	return Exit{}, StartError{c.Args[0], leader.Execute(path, c.Args, func(path string, args []string) error {
		return syscall.Exec(path, args, c.environment())
	})}
}

// Raise ends this process by the command's signal, if it died of one, so that
// the parent sees what it would have seen without the wrapper.
func (e Exit) Raise() {
	if e.Signal != 0 {
		// Go's runtime answers most signals with a stack dump, or not at all; sh has the default actions.
		_ = syscall.Exec("/bin/sh", []string{"sh", "-c", "ulimit -c 0; kill -$0 $$; exit $1",
			strconv.Itoa(int(e.Signal)), strconv.Itoa(e.Code)}, nil)
	}
}

func exitOf(status syscall.WaitStatus) Exit {
	if status.Signaled() {
		return Exit{Code: 128 + int(status.Signal()), Signal: status.Signal()}
	}
	return Exit{Code: status.ExitStatus()}
}

// openPty makes a terminal with the user's modes and size. The master does not
// block a thread, so a read of it can be interrupted.
func openPty(modes unix.Termios) (master, slave *os.File, err error) {
	pty, err := xpty.NewUnixPty(-1, -1)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = pty.Master().Close() }()
	slave = pty.Slave()
	fd, err := unix.FcntlInt(pty.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		_ = slave.Close()
		return nil, nil, err
	}
	_ = unix.SetNonblock(fd, true)
	_ = leader.SetMode(int(slave.Fd()), modes)
	master = os.NewFile(uintptr(fd), "pty")
	copySize(master)
	return master, slave, nil
}

// control runs f on the descriptor, unless the file is closed.
func control(file *os.File, f func(fd int)) {
	if conn, err := file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { f(int(fd)) })
	}
}

func copySize(master *os.File) (width, height int) {
	size, err := unix.IoctlGetWinsize(unix.Stdin, unix.TIOCGWINSZ)
	if err != nil {
		return 0, 0
	}
	control(master, func(fd int) { _ = unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, size) })
	return int(size.Col), int(size.Row)
}

type report struct {
	word   string
	number int
}

// startLeader starts the command on slave. The channel ends with an Exited
// report, even if the leader is killed.
func startLeader(path string, c Command, slave *os.File) (<-chan report, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = w.Close() }()
	cmd := &exec.Cmd{
		Path: self, Args: []string{leader.Name}, Env: c.Env, Stdin: slave, Stdout: slave, Stderr: slave,
		SysProcAttr: &syscall.SysProcAttr{Setsid: true, Setctty: true},
	}
	if !term.IsTerminal(unix.Stderr) {
		cmd.Stderr = os.Stderr
	}
	// ExtraFiles would take descriptors 3 and 4, which the user may have given to the command.
	for _, fd := range []int{int(w.Fd()), unix.Stdin} {
		inherited, err := unix.Dup(fd)
		if err != nil {
			return nil, err
		}
		defer func() { _ = unix.Close(inherited) }()
		cmd.Args = append(cmd.Args, strconv.Itoa(inherited))
	}
	cmd.Args = append(append(cmd.Args, path), c.Args...)
	if err := cmd.Start(); err != nil {
		_ = r.Close()
		return nil, err
	}
	reports := make(chan report, 4)
	go func() {
		defer func() { _ = r.Close() }()
		var next report
		for next.word != leader.Exited {
			if _, err := fmt.Fscanln(r, &next.word, &next.number); err != nil || next.word == leader.Exited {
				_ = cmd.Wait()
				if err != nil {
					status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus)
					next = report{leader.Exited, int(status)}
				}
			}
			reports <- next
		}
	}()
	return reports, nil
}
