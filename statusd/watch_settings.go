package statusd

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"syscall"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/files"
	"agentlight/internal/retry"
	"agentlight/internal/stall"
	"agentlight/internal/status"
)

// editorPause lets an editor that empties the settings file first finish writing it.
const editorPause = 30 * time.Millisecond

// unreadPause is the wait before a settings file that could not be read is tried again.
const unreadPause = 2 * time.Second

// followedSettings is the settings of a watchLoop. Their file may lie behind a link, on a mount that stalls.
type followedSettings struct {
	current config.Settings
	// target is where config.toml leads, if it is a link: an edit shows only there.
	target      string
	wrong       string // what was last said about them
	reportSlip  retry.Report
	refusedPush []status.Problem
	reading     *stall.Call
	due         *time.Timer // fires when they should be read again
}

// followSettings loads the settings, and watches their file. Once that watch has begun, it
// brings a reloadSettings, which finds a link's target and outwaits a stall.
func (w *watchLoop) followSettings() {
	dirs := w.store.dirs
	w.settings.due = time.NewTimer(0)
	w.settings.due.Stop()
	w.settings.reportSlip = w.conditions.reporter(sourceSettings)
	w.takeSettings(w.store.keeper.Load(dirs.Settings()))
	// macOS cannot watch the folder above, so without this the first setting would show late.
	w.reads.Start(dirs.Config, func() { _ = os.MkdirAll(dirs.Config, 0o700) }, func() {})
	w.foreign.Set(dirs.Settings(), true)
}

// reloadSettings reads the settings anew. The old ones stand until that has returned.
func (w *watchLoop) reloadSettings() {
	s, path := &w.settings, w.store.dirs.Settings()
	var (
		target   string
		settings config.Settings
		problems []error
	)
	s.reading.Abandon()
	s.reading = w.reads.Start(path, func() {
		target, _ = files.Follow(path) // loading says what is wrong with a link
		settings, problems = w.store.keeper.LoadBlocking(path)
	}, func() {
		if !s.reading.Done() {
			return
		}
		if target == path {
			w.watchTarget("")
		} else if target != "" {
			w.watchTarget(target)
		}
		before := s.current
		if w.takeSettings(settings, problems); !reflect.DeepEqual(settings, before) {
			w.table.Configure(settings)
		}
	})
}

func (w *watchLoop) watchTarget(target string) {
	before := w.settings.target
	w.settings.target = target
	if target != before && target != "" {
		w.foreign.Set(target, true)
	}
	if target != before && before != "" {
		w.foreign.Set(before, false)
	}
}

func (w *watchLoop) takeSettings(settings config.Settings, problems []error) {
	s := &w.settings
	s.current = settings
	if w.daemon == nil {
		s.refusedPush = w.store.refusedPush(settings)
	}
	all, slip := errors.Join(problems...), config.SlipIn(problems)
	// A file that the system would not read can come right with no event, as when descriptors are free again.
	if _, unread := errors.AsType[syscall.Errno](slip); unread {
		s.due.Reset(unreadPause)
	}
	if wrong := fmt.Sprint(all); wrong != s.wrong {
		s.wrong = wrong
		s.reportSlip(nil) // so that a new slip is a new warning
		s.reportSlip(slip)
		if slip == nil {
			w.conditions.warn(all)
		}
	}
}
