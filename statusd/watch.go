package statusd

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/internal/watch"
	"agentlight/statusd/internal/sessions"
)

// Update is the state after a change.
type Update struct {
	status.Snapshot
	// Changes holds every row that changed since the last Update; in the first, every row.
	Changes  []status.Change
	First    bool
	Settings config.Settings

	feeds []sessions.Feed
}

// Watch calls show at once and after each change, until ctx ends.
func (s *Store) Watch(ctx context.Context, show func(Update)) error {
	return (&watchLoop{store: s, limit: math.MaxInt, keepEnded: readerKeepsEnded, show: show}).run(ctx)
}

// editorPause lets an editor that empties the settings file first finish writing it.
const editorPause = 30 * time.Millisecond

// watchLoop drives a session table with the real clock, files and processes.
type watchLoop struct {
	store     *Store
	limit     int
	keepEnded time.Duration
	show      func(Update)
	warn      func(error) // may be nil
	rescanned func()      // may be nil; called when the state folder may have been replaced

	ctx      context.Context
	files    *watch.Files
	exits    chan proc.ID
	waits    map[proc.ID]context.CancelFunc
	settings config.Settings
	// settingsFile is where config.toml really is: an edit of a link's target shows only there.
	settingsFile string
	problems     string
}

func (w *watchLoop) run(ctx context.Context) error {
	dirs := w.store.dirs
	for _, dir := range []string{dirs.Sessions(), dirs.Evidence(), dirs.Config} {
		_ = os.MkdirAll(dir, 0o700) // in a read-only home the watch waits for them
	}
	if err := w.store.readable(); err != nil {
		return err
	}
	files, err := watch.NewFiles()
	if err != nil {
		return fmt.Errorf("cannot watch files: %w", err)
	}
	defer files.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	w.ctx, w.files, w.exits, w.waits = ctx, files, make(chan proc.ID), map[proc.ID]context.CancelFunc{}
	files.AddFile(dirs.Settings())
	w.loadSettings()
	surroundings := w.store.tableConfig(w.keepEnded)
	surroundings.Watcher = w
	w.loop(sessions.New(surroundings, w.settings))
	return nil
}

func (w *watchLoop) loop(b *sessions.Table) {
	due, edited := watch.NewAlarm(), time.NewTimer(0)
	defer due.Close()
	edited.Stop()
	for last := (Update{}); ; {
		now := time.Now()
		u := Update{Changes: b.Settle(now), First: last.Version == 0, Settings: w.settings, feeds: b.Feeds()}
		// An empty Snapshot is enough to see whether anything but the rows has changed.
		if head := b.Snapshot(0, now); u.First || len(u.Changes) > 0 || !reflect.DeepEqual(u.Settings, last.Settings) ||
			!head.MutedUntil.Equal(last.MutedUntil) || !slices.Equal(head.Hosts, last.Hosts) || len(u.feeds) != len(last.feeds) {
			u.Snapshot = b.Snapshot(w.limit, now)
			w.show(u)
			last = Update{Snapshot: head, Settings: u.Settings, feeds: u.feeds}
		}
		b.Sweep(now)
		due.Set(b.Next(now))
		select {
		case <-w.ctx.Done():
			return
		case <-due.C:
		case id := <-w.exits:
			b.Exited(id)
		case <-edited.C:
			w.loadSettings()
			b.Configure(w.settings)
		case <-w.files.Ready():
			for _, path := range w.files.Take() {
				if path == w.store.dirs.Settings() || path == w.settingsFile {
					edited.Reset(editorPause)
					continue
				}
				b.Changed(path)
				if path == w.store.dirs.Sessions() && w.rescanned != nil {
					w.rescanned()
				}
			}
		}
	}
}

// loadSettings keeps the settings in force while the file cannot be parsed.
func (w *watchLoop) loadSettings() {
	path := w.store.dirs.Settings()
	if target, err := filepath.EvalSymlinks(path); err == nil && target != w.settingsFile {
		w.files.AddFile(target)
		if w.settingsFile != "" {
			w.files.RemoveFile(w.settingsFile)
		}
		w.settingsFile = target
	}
	settings, problems := config.Load(path)
	all := errors.Join(problems...)
	if !errors.Is(all, config.ErrUnreadable) || w.settings == (config.Settings{}) {
		w.settings = settings
	}
	if said := fmt.Sprint(all); said != w.problems {
		w.problems = said
		if all != nil && w.warn != nil {
			w.warn(all)
		}
	}
}

func (w *watchLoop) WatchPath(path string, on bool) {
	switch isFolder := strings.HasSuffix(path, string(filepath.Separator)); {
	case isFolder && on:
		w.files.Add(path)
	case isFolder:
		w.files.Remove(path)
	case on:
		w.files.AddFile(path)
	default:
		w.files.RemoveFile(path)
	}
}

func (w *watchLoop) WatchProcess(id proc.ID, on bool) {
	if cancel := w.waits[id]; cancel != nil {
		cancel()
		delete(w.waits, id)
	}
	if !on {
		return
	}
	ctx, cancel := context.WithCancel(w.ctx)
	w.waits[id] = cancel
	go func() {
		if proc.WaitExit(ctx, id) {
			select {
			case w.exits <- id:
			case <-ctx.Done():
			}
		}
	}()
}
