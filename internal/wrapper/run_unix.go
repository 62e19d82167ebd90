//go:build unix

package wrapper

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"agentlight/internal/wrapper/leader"
)

const (
	// stopWait bounds the wait for our own suspension: the kernel discards
	// SIGTSTP when no shell is there to continue us.
	stopWait = time.Second
	// backgroundCheck is how often a job that was sent to the background looks
	// whether it is back: fg sends no signal to a job that is running.
	backgroundCheck = 200 * time.Millisecond
)

// session is a running command. Only the goroutine in run changes it.
type session struct {
	guard    *guard
	terminal *Terminal
	master   *os.File
	usual    unix.Termios // the user's modes
	// stopInput is set while the user's terminal is raw and being read.
	stopInput func()
	continued chan os.Signal
}

func run(path string, c Command, g *guard) (Exit, error) {
	usual, err := leader.GetMode(unix.Stdin)
	if err != nil {
		return Exit{}, errNoTerminal
	}
	s := &session{guard: g, usual: usual, continued: make(chan os.Signal, 1)}
	signals := make(chan os.Signal, 16)
	leader.Catch(signals, append(stopSignals, unix.SIGWINCH,
		unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGUSR1, unix.SIGUSR2, unix.SIGALRM)...)
	defer signal.Stop(signals)
	signal.Notify(s.continued, unix.SIGCONT)
	defer signal.Stop(s.continued)

	master, slave, err := openPty(usual)
	if err != nil {
		return Exit{}, errNoTerminal
	}
	s.master = master
	defer s.hangUp()
	// Holding the slave keeps the master readable while the command closes and reopens its terminal.
	defer func() { _ = slave.Close() }()
	reports, err := startLeader(path, c, slave)
	if err != nil {
		return Exit{}, errNoTerminal
	}
	first := <-reports
	switch first.word {
	case leader.Failed:
		return Exit{}, StartError{c.Args[0], syscall.Errno(first.number)}
	case leader.Exited:
		return exitOf(syscall.WaitStatus(first.number)), nil
	}

	s.terminal = newTerminal(first.number, master, s.foreground, s.hangUp)
	g.call(func(o Observer) { o.Started(s.terminal) })
	s.attach()
	defer s.detach()
	exit := s.supervise(reports, signals)
	g.ended(exit)
	return exit, nil
}

func (s *session) supervise(reports <-chan report, signals <-chan os.Signal) Exit {
	output := startOutput(s.master, s.guard)
	for {
		var check <-chan time.Time
		if s.stopInput == nil {
			check = time.After(backgroundCheck)
		}
		select {
		case r := <-reports:
			output.finish()
			if r.word == leader.Exited {
				return exitOf(syscall.WaitStatus(r.number))
			}
			s.suspend()
			output = startOutput(s.master, s.guard)
		case sig := <-signals:
			s.pass(sig.(syscall.Signal))
		case <-s.continued:
			s.attach()
		case <-check:
			s.attach()
		}
	}
}

// pass hands on a signal. One that ends or stops a job goes to the whole job.
func (s *session) pass(sig syscall.Signal) {
	switch sig {
	case unix.SIGWINCH:
		s.resize()
	case unix.SIGUSR1, unix.SIGUSR2, unix.SIGALRM:
		_ = unix.Kill(s.terminal.child, sig)
	default:
		_ = unix.Kill(-s.terminal.child, sig)
	}
}

// suspend stops this process because the command has stopped, and continues the command when this process is continued.
func (s *session) suspend() {
	s.detach()
	s.guard.call(func(o Observer) { o.Suspended(true) })
	defer s.guard.call(func(o Observer) { o.Suspended(false) })
	select {
	case <-s.continued: // an old one
	default:
	}
	withDefaultStop(func() {
		// The whole group, as from the keyboard: a script that started us must stop too.
		_ = unix.Kill(0, unix.SIGTSTP)
		select {
		case <-s.continued:
		case <-time.After(stopWait):
		}
	})
	s.attach()
	_ = unix.Kill(-s.terminal.child, unix.SIGCONT)
}

// attach takes the user's terminal, unless a shell has it now.
func (s *session) attach() {
	if !inForeground() {
		s.stopReading()
		return
	}
	_ = leader.SetMode(unix.Stdin, leader.RawMode(s.usual))
	s.resize()
	if s.stopInput == nil {
		s.stopInput = startInput(s.terminal, s.guard)
	}
}

func (s *session) detach() {
	if s.stopReading() {
		_ = leader.SetMode(unix.Stdin, s.usual)
	}
}

func (s *session) stopReading() (was bool) {
	if s.stopInput == nil {
		return false
	}
	s.stopInput()
	s.stopInput = nil
	return true
}

func (s *session) resize() {
	width, height := copySize(s.master)
	s.guard.call(func(o Observer) { o.Resized(width, height) })
}

func (s *session) foreground() (group int) {
	control(s.master, func(fd int) { group, _ = foregroundOf(fd) })
	return group
}

func (s *session) hangUp() { _ = s.master.Close() }
