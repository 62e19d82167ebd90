package wrapper

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
	"golang.org/x/term"
)

// drainWait bounds the wait for the pseudo console's last output, which a
// process that the command left behind can hold open.
const drainWait = 2 * time.Second

// Available reports whether input and output are a console.
func Available() bool {
	return term.IsTerminal(int(windows.Stdin)) && term.IsTerminal(int(windows.Stdout))
}

// Raise does nothing: Windows has no death by signal, only the exit code.
func (Exit) Raise() {}

func plain(path string, c Command) (Exit, error) {
	// Ctrl+C reaches every process on the console; what it means is for the command to say.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	cmd := &exec.Cmd{Path: path, Args: c.Args, Env: c.Env, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	if err := cmd.Run(); cmd.ProcessState == nil {
		return Exit{}, StartError{c.Args[0], err}
	}
	return Exit{Code: cmd.ProcessState.ExitCode()}, nil
}

func run(path string, c Command, g *guard) (Exit, error) {
	// A pseudo console takes all three streams, which would undo a 2>file.
	if !term.IsTerminal(int(windows.Stderr)) {
		return Exit{}, errNoTerminal
	}
	restore, err := rawConsole()
	if err != nil {
		return Exit{}, errNoTerminal
	}
	defer restore()
	pty, err := openConPty(consoleSize())
	if err != nil {
		return Exit{}, errNoTerminal
	}
	process, err := pty.start(path, c)
	if err != nil {
		_ = pty.output.Close()
		pty.hangUp()
		return Exit{}, StartError{c.Args[0], err}
	}

	pid := process.Pid
	t := newTerminal(pid, pty.input, func() int { return pid }, pty.hangUp)
	g.call(func(o Observer) { o.Started(t); o.Resized(consoleSize()) })
	defer startInput(func(keys []byte) { t.send(g.input(keys)) }, func() {
		width, height := consoleSize()
		pty.resize(width, height)
		g.call(func(o Observer) { o.Resized(width, height) })
	})()
	defer passEvents(t)()
	shown := make(chan struct{})
	go func() {
		defer close(shown)
		defer pty.output.Close()
		buffer := make([]byte, 32<<10)
		for {
			n, err := pty.output.Read(buffer)
			if err != nil {
				return
			}
			g.show(buffer[:n])
		}
	}()

	state, err := process.Wait()
	pty.hangUp()
	select {
	case <-shown:
	case <-time.After(drainWait):
	}
	if err != nil {
		return Exit{}, errors.Join(errors.New("lost track of the command"), err)
	}
	exit := Exit{Code: state.ExitCode()}
	g.ended(exit)
	return exit, nil
}

// passEvents hands on Ctrl+Break as Ctrl+C, and the closing of the window.
func passEvents(t *Terminal) (stop func()) {
	events := make(chan os.Signal, 4)
	signal.Notify(events, os.Interrupt, syscall.SIGTERM)
	go func() {
		for event := range events {
			if event == os.Interrupt {
				t.Reply("\x03")
			} else {
				t.hangUp()
			}
		}
	}()
	return func() { signal.Stop(events); close(events) }
}
