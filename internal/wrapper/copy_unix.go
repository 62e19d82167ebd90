//go:build unix

package wrapper

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const (
	bufferSize = 32 << 10
	// maxDrain is more than a pty holds. It bounds the last reading, which a
	// process that the command left behind could feed for ever.
	maxDrain = 256 << 10
)

// output copies from the command to the user's terminal.
type output struct {
	master *os.File
	done   chan struct{}
}

func startOutput(master *os.File, g *guard) output {
	o := output{master, make(chan struct{})}
	_ = master.SetReadDeadline(time.Time{})
	go func() {
		defer close(o.done)
		buffer := make([]byte, bufferSize)
		for {
			n, err := master.Read(buffer)
			if err != nil {
				break
			}
			g.show(buffer[:n])
		}
		for total, n := 0, 1; n > 0 && total < maxDrain; total += n {
			n = 0
			control(master, func(fd int) { n, _ = unix.Read(fd, buffer) })
			if n > 0 {
				g.show(buffer[:n])
			}
		}
	}()
	return o
}

// finish returns once all that the command has written is shown.
func (o output) finish() {
	_ = o.master.SetReadDeadline(time.Now())
	<-o.done
}

// startInput copies from the user's terminal to the command. It reads only what
// is ready, so that after stop no key meant for the shell is taken.
func startInput(t *Terminal, g *guard) (stop func()) {
	stopped, stopper, err := os.Pipe()
	if err != nil {
		t.hangUp() // out of descriptors; a terminal that hears no keys would trap the user
		return func() {}
	}
	go func() {
		defer func() { _ = stopped.Close() }()
		buffer := make([]byte, bufferSize)
		for awaitInput(int(stopped.Fd())) {
			n, err := unix.Read(unix.Stdin, buffer)
			if errors.Is(err, unix.EINTR) || errors.Is(err, unix.EAGAIN) {
				continue
			}
			if n <= 0 {
				t.hangUp()
				return
			}
			t.send(g.input(buffer[:n]))
		}
	}()
	return func() { _ = stopper.Close() }
}

// awaitInput uses select because poll does not work on a terminal on macOS.
func awaitInput(stopped int) bool {
	for {
		var ready unix.FdSet
		ready.Set(unix.Stdin)
		ready.Set(stopped)
		if _, err := unix.Select(stopped+1, &ready, nil, nil, nil); !errors.Is(err, unix.EINTR) {
			return err == nil && !ready.IsSet(stopped)
		}
	}
}
