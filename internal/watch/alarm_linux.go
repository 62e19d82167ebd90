package watch

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

type wallTimer struct {
	fd   int
	file *os.File
}

func newWallTimer(ring func()) *wallTimer {
	fd, err := unix.TimerfdCreate(unix.CLOCK_REALTIME, unix.TFD_CLOEXEC|unix.TFD_NONBLOCK)
	if err != nil {
		return nil
	}
	w := &wallTimer{fd: fd, file: os.NewFile(uintptr(fd), "timerfd")}
	go func() {
		// ECANCELED says that the clock was set.
		for count := make([]byte, 8); ; ring() {
			if _, err := w.file.Read(count); err != nil && !errors.Is(err, unix.ECANCELED) {
				return
			}
		}
	}()
	return w
}

func (w *wallTimer) set(t time.Time) bool {
	var spec unix.ItimerSpec
	flags := 0
	if !t.IsZero() {
		value, err := unix.TimeToTimespec(t)
		if err != nil {
			return false
		}
		spec.Value, flags = value, unix.TFD_TIMER_ABSTIME|unix.TFD_TIMER_CANCEL_ON_SET
	}
	return w != nil && unix.TimerfdSettime(w.fd, flags, &spec, nil) == nil
}

func (w *wallTimer) close() {
	if w != nil {
		_ = w.file.Close()
	}
}
