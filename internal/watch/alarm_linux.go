package watch

import (
	"cmp"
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

// set keeps the timer on even for no time, since only then does it hear of a clock that is set.
func (w *wallTimer) set(t time.Time) bool {
	value, err := unix.TimeToTimespec(cmp.Or(t, time.Now().AddDate(1, 0, 0)))
	const flags = unix.TFD_TIMER_ABSTIME | unix.TFD_TIMER_CANCEL_ON_SET
	return err == nil && w != nil && unix.TimerfdSettime(w.fd, flags, &unix.ItimerSpec{Value: value}, nil) == nil
}

func (w *wallTimer) close() {
	if w != nil {
		_ = w.file.Close()
	}
}
