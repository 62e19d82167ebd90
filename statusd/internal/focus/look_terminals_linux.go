package focus

import (
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// terminals hears of input and output on ttys without touching them. It uses
// inotify directly, since fsnotify offers neither reads nor watches that fire
// once, and a busy pane would wake us at every write.
type terminals struct{ inputs, outputs oneShot }

// watch replaces the files. It reports whether any is new, and whether all can be heard.
func (t *terminals) watch(inputs, outputs []string, cue func(Cue)) (added, heard bool) {
	newInput, inputErr := t.inputs.set(inputs, unix.IN_ACCESS|unix.IN_ATTRIB, func() { cue(moved) })
	newOutput, outputErr := t.outputs.set(outputs, unix.IN_MODIFY, func() { cue(redrawn) })
	return newInput || newOutput, inputErr == nil && outputErr == nil
}

func (t *terminals) rearm() {
	t.inputs.arm()
	t.outputs.arm()
}

func (t *terminals) close() {
	t.inputs.close()
	t.outputs.close()
}

// oneShot watches each file until its first event. One that is no longer wanted
// is left to fire once more or to close.
type oneShot struct {
	file  *os.File
	fd    int
	mask  uint32
	paths []string
}

func (o *oneShot) set(paths []string, mask uint32, fire func()) (added bool, err error) {
	if len(paths) == 0 {
		o.close()
		return false, nil
	}
	if o.file == nil {
		if o.fd, err = unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK); err != nil {
			return false, err
		}
		o.file = os.NewFile(uintptr(o.fd), "inotify")
		go func(file *os.File) {
			for events := make([]byte, 1024); ; fire() {
				if _, err := file.Read(events); err != nil {
					return
				}
			}
		}(o.file)
	}
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	added = slices.ContainsFunc(paths, func(path string) bool { return !slices.Contains(o.paths, path) })
	o.paths, o.mask = paths, mask
	if added {
		o.arm()
	}
	return added, nil
}

func (o *oneShot) arm() {
	for _, path := range o.paths {
		_, _ = unix.InotifyAddWatch(o.fd, path, o.mask|unix.IN_ONESHOT) // the terminal may have closed
	}
}

func (o *oneShot) close() {
	if o.file != nil {
		_ = o.file.Close()
	}
	*o = oneShot{}
}
