package focus

import (
	"slices"

	"agentlight/internal/watch"

	"golang.org/x/sys/unix"
)

// terminals hears of input and output on ttys without touching them.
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
	inotify *watch.Inotify
	fire    func()
	mask    uint32
	paths   []string
}

func (o *oneShot) set(paths []string, mask uint32, fire func()) (added bool, err error) {
	if len(paths) == 0 {
		o.close()
		return false, nil
	}
	if o.inotify == nil {
		o.inotify, err = watch.NewInotify()
		if err != nil {
			return false, err
		}
	}
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	added = slices.ContainsFunc(paths, func(path string) bool { return !slices.Contains(o.paths, path) })
	o.paths, o.mask, o.fire = paths, mask, fire
	if added {
		o.arm()
	}
	return added, nil
}

func (o *oneShot) arm() {
	fire := o.fire
	for _, path := range o.paths {
		_, _ = o.inotify.Add(path, o.mask|unix.IN_ONESHOT, func(string) { fire() }) // the terminal may have closed
	}
}

func (o *oneShot) close() {
	if o.inotify != nil {
		o.inotify.Close()
	}
	*o = oneShot{}
}

const hearsTerminals = true
