package watch

import "golang.org/x/sys/unix"

type uses struct {
	input   bool
	inotify *Inotify
}

// next also fires when the terminal goes, so that its name can be awaited anew.
func (u *uses) next(tty string, fire func()) bool {
	if u.inotify == nil {
		u.inotify, _ = NewInotify() // a nil one refuses the watch
	}
	use := uint32(unix.IN_MODIFY)
	if u.input {
		use = unix.IN_ACCESS
	}
	_, err := u.inotify.Add(tty, use|unix.IN_DELETE_SELF|unix.IN_ONESHOT, func(string) { fire() })
	return err == nil
}

func (u *uses) close() { u.inotify.Close() }
