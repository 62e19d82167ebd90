package statusd

import (
	"cmp"
	"context"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/files"
	"agentlight/internal/proc"
	"agentlight/internal/retry"
	"agentlight/internal/stall"
	"agentlight/internal/status"
	"agentlight/internal/watch"
	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/sessions"
)

// Update is the state after a change.
type Update struct {
	status.Snapshot
	// Changes holds every row that changed since the last Update; in the first, every row.
	Changes  []status.Change
	First    bool
	Settings config.Settings

	feeds  []sessions.Feed
	atDesk bool // set by learnPresence
	// restarts grows when the state folder is usable again after a failure or a
	// deletion. A part of the daemon should then make up for what it may have lost.
	restarts int
}

// Watch calls show at once and after each change, until ctx ends.
func (s *Store) Watch(ctx context.Context, show func(Update)) error {
	return (&watchLoop{store: s, limit: math.MaxInt, keepEnded: readerKeepsEnded, show: show, conditions: newConditions(func(error) {})}).run(ctx)
}

// watchLoop drives a session table with the real clock, files and processes. It touches
// only the state folder itself: every other path is read and watched by means of package stall.
type watchLoop struct {
	store      *Store
	limit      int
	keepEnded  time.Duration
	show       func(Update)
	conditions *conditions
	daemon     *Daemon // nil for a reader

	ctx             context.Context
	table           *sessions.Table
	files           *watch.Files // in the state folder
	foreign         *watch.Foreign
	reads           *stall.Group // of the watches and the settings; the table has its own
	exits           chan proc.ID
	waits           map[proc.ID]context.CancelFunc
	outputs, inputs *watch.Terminals

	settings followedSettings

	check    <-chan time.Time // fires when the state folder should be checked; nil if no check is planned
	failing  bool
	restarts int
}

func (w *watchLoop) run(ctx context.Context) error {
	dirs := w.store.dirs
	for _, dir := range []string{dirs.Sessions(), dirs.Evidence()} {
		_ = os.MkdirAll(dir, 0o700) // in a read-only home the watch waits for them
	}
	if err := w.store.readable(); err != nil {
		return err
	}
	w.files = watch.NewFiles()
	defer w.files.Close()
	w.reads = stall.NewGroup()
	defer w.reads.Close()
	w.foreign = watch.NewForeign(w.reads)
	defer w.foreign.Close()
	w.outputs, w.inputs = watch.NewOutputs(), watch.NewInputs()
	defer w.outputs.Close()
	defer w.inputs.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	w.ctx, w.exits, w.waits = ctx, make(chan proc.ID), map[proc.ID]context.CancelFunc{}
	if w.daemon != nil {
		w.files.AddFile(w.daemon.lock.path)
		w.files.AddFile(dirs.DaemonSocket())
	}
	w.followSettings()
	surroundings := w.store.tableConfig(w.keepEnded)
	surroundings.Watcher = w
	w.table = sessions.New(surroundings, w.settings.current)
	defer w.table.Reads.Close()
	w.loop()
	return nil
}

func (w *watchLoop) loop() {
	due := watch.NewAlarm()
	defer due.Close()
	state := retry.Backoff{Report: w.conditions.reporter(sourceState)}
	reportWatches, reportStalls := w.conditions.reporter("file watches"), w.conditions.reporter(sourceFiles)
	var clockChanges watch.ClockChanges
	for last := (Update{}); ; {
		if forward := clockChanges.Take(); forward != 0 && w.daemon != nil {
			w.table.ClockSet(forward)
		}
		now := time.Now()
		changes := w.table.Settle(now)
		reportWatches(cmp.Or(w.files.Refused(), w.foreign.Refused()))
		reportStalls(missingFrom(cmp.Or(w.table.Reads.Err(), w.reads.Err())))
		if w.store.stateTrouble(w.table) != nil {
			w.failing = true
			w.checkSoon()
		}
		// With no rows, an Update is enough to see whether anything but the rows has changed.
		if head := w.update(0, now); len(changes) > 0 || !reflect.DeepEqual(head, last) {
			u := w.update(w.limit, now)
			u.Changes, u.First = changes, last.Version == 0
			w.show(u)
			last = head
		}
		w.table.Sweep(now)
		due.Set(w.table.Next(now))
		select {
		case <-w.ctx.Done():
			return
		case <-due.C:
		case <-w.conditions.changed:
		case id := <-w.exits:
			w.takeExits(id)
		case tty := <-w.outputs.C:
			w.outputs.Taken(tty)
			w.table.Changed(tty)
		case tty := <-w.inputs.C:
			w.inputs.Taken(tty)
			w.table.Typed(tty, time.Now())
		case <-w.settings.due.C:
			w.reloadSettings()
		case <-w.table.Reads.C:
		case <-w.reads.C:
			w.reads.Deliver()
		case <-w.check:
			w.check = nil
			if pause := state.Try(w.checkState); pause > 0 {
				w.check = time.After(pause)
			}
		case <-w.files.Ready():
			for _, path := range w.files.Take() {
				w.changed(path)
			}
		case <-w.foreign.Ready():
			for _, path := range w.foreign.Take() {
				if path == w.store.dirs.Settings() || path == w.settings.target {
					w.settings.due.Reset(editorPause)
				} else {
					w.table.Changed(path)
				}
			}
		}
	}
}

// takeExits takes an exit and all that wait behind it. The end of one session renumbers its
// namesakes, so a pass for each of many would cost the square of their number.
func (w *watchLoop) takeExits(id proc.ID) {
	for {
		w.table.Exited(id)
		select {
		case id = <-w.exits:
		default:
			return
		}
	}
}

func (w *watchLoop) update(rows int, now time.Time) Update {
	u := Update{Snapshot: w.table.Snapshot(rows, now), Settings: w.settings.current, feeds: w.table.Feeds(), restarts: w.restarts}
	slices.SortFunc(u.feeds, func(a, b sessions.Feed) int { return strings.Compare(a.Agent+a.Home, b.Agent+b.Home) })
	own := w.conditions.now()
	if w.daemon != nil {
		w.daemon.publish(own)
		own.Fill(&u.Snapshot) // also when the disk takes nothing
	} else {
		u.Problems = withProblems(own.Problems, slices.Concat(u.Problems, w.settings.refusedPush)...)
	}
	return u
}

func (w *watchLoop) changed(path string) {
	w.table.Changed(path)
	if w.daemon == nil {
		return
	}
	w.daemon.evidence.Changed(path)
	switch path {
	case w.store.daemonLock(), w.store.dirs.DaemonSocket(), w.store.dirs.Sessions():
		w.checkSoon()
	}
}

func (w *watchLoop) checkSoon() {
	if w.check == nil {
		w.check = time.After(evidence.DeletionPause)
	}
}

// checkState makes up for what a failing or deleted state folder has cost, and says what is still wrong.
func (w *watchLoop) checkState() error {
	if w.failing {
		w.reloadSettings()
		w.table.Reload()
	}
	err, renewed := w.store.stateTrouble(w.table), false
	if w.daemon != nil {
		_, noSocket := os.Lstat(w.store.dirs.DaemonSocket())
		renewed = w.daemon.lock.renew() || noSocket != nil && !w.failing
		err = cmp.Or(err, w.store.writable())
	}
	if renewed || w.failing && err == nil {
		w.restarts++
	}
	w.failing = err != nil
	return err
}

func (w *watchLoop) WatchPath(path string, on bool) {
	// The table never ends its watches of these three.
	switch dirs := w.store.dirs; filepath.Clean(path) {
	case dirs.Sessions(), dirs.Evidence():
		w.files.Add(path)
	case evidence.MarksPath(dirs):
		w.files.AddFile(path)
	default:
		w.foreign.Set(path, on)
	}
}

func (w *watchLoop) AwaitOutput(id proc.ID, delay time.Duration) string {
	if tty := proc.TTY(id.PID); w.outputs.Await(w.ctx, tty, delay) {
		return tty
	}
	return ""
}

func (w *watchLoop) AwaitInput(id proc.ID) string {
	if tty := proc.TTY(id.PID); w.inputs.Await(w.ctx, tty, 0) {
		return tty
	}
	return ""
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
	// Each wait holds a descriptor, and enough must be left to read the files.
	wait := proc.WaitExit
	if len(w.waits) > files.MaxOpen()/2-32 {
		wait = proc.PollExit
	}
	go func() {
		if wait(ctx, id) {
			select {
			case w.exits <- id:
			case <-ctx.Done():
			}
		}
	}()
}
