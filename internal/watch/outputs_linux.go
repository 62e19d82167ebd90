package watch

import "golang.org/x/sys/unix"

type writes struct{ inotify *Inotify }

// next also fires when the terminal goes, so that its name can be awaited anew.
func (w *writes) next(tty string, fire func()) bool {
	if w.inotify == nil {
		w.inotify, _ = NewInotify() // a nil one refuses the watch
	}
	_, err := w.inotify.Add(tty, unix.IN_MODIFY|unix.IN_DELETE_SELF|unix.IN_ONESHOT, func(string) { fire() })
	return err == nil
}

func (w *writes) close() { w.inotify.Close() }
