package statusd

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"agentlight/internal/paths"
	"agentlight/internal/retry"
	"agentlight/internal/status"
	"agentlight/internal/watch"
	"agentlight/statusd/internal/inbox"
)

type (
	// Inbox is the document of `inbox --json` and of inbox-snapshot.json.
	Inbox = inbox.View
	// InboxEvent is one request or stop.
	InboxEvent = inbox.Event
	// Ledger tells how long agents waited for the user.
	Ledger = inbox.Ledger
)

// InboxStore keeps the user's inbox. It needs no daemon.
type InboxStore struct{ store *Store }

// OpenInbox returns the inbox in the given folders.
func OpenInbox(dirs paths.Dirs) InboxStore { return InboxStore{Open(dirs)} }

func (s InboxStore) file() inbox.File {
	settings := s.store.Settings()
	return inbox.File{Dirs: s.store.dirs, Private: settings.Notify.Private}
}

// inboxEdit changes a box that is up to date with the sessions.
type inboxEdit func(box *inbox.Box, sessions []status.Session, now time.Time) error

// edit first brings the box up to date, so that nothing needs a daemon.
// The sessions are read under the box's lock, and so are newer than all it holds.
func (s InboxStore) edit(file inbox.File, change inboxEdit) (inbox.Box, error) {
	return file.Update(func(box *inbox.Box) error {
		snapshot, err := s.store.Snapshot()
		if err != nil {
			return err
		}
		now := time.Now()
		box.Reconcile(snapshot.Sessions, now)
		if change == nil {
			return nil
		}
		return change(box, snapshot.Sessions, now)
	})
}

// Read returns the newest 60 unread events, or with all set every one that is kept.
func (s InboxStore) Read(all bool) (Inbox, error) {
	file := s.file()
	box, err := s.edit(file, nil)
	return box.View(all, file.Private), err
}

// Ledger returns the waits of today and of the week.
func (s InboxStore) Ledger() (Ledger, error) {
	box, err := s.edit(s.file(), nil)
	return box.Ledger(time.Now()), err
}

// Ack marks events read. That counts as a look at each session that still
// shows its event, and never settles a request. An unknown id changes nothing.
func (s InboxStore) Ack(ids ...string) error {
	return s.ack(func(box *inbox.Box, now time.Time) ([]inbox.Ref, error) { return box.Ack(now, ids...) })
}

// AckAll is Ack for every unread event.
func (s InboxStore) AckAll() error {
	return s.ack(func(box *inbox.Box, now time.Time) ([]inbox.Ref, error) { return box.AckAll(now), nil })
}

func (s InboxStore) ack(pick func(*inbox.Box, time.Time) ([]inbox.Ref, error)) error {
	var seen []status.Session
	_, err := s.edit(s.file(), func(box *inbox.Box, sessions []status.Session, now time.Time) error {
		refs, err := pick(box, now)
		for _, session := range sessions {
			if slices.ContainsFunc(refs, func(r inbox.Ref) bool { return r.Session == session.ID && r.Episode.Named(session) }) {
				seen = append(seen, session)
			}
		}
		return err
	})
	if err != nil || len(seen) == 0 {
		return err
	}
	return markSeen(s.store.dirs, seen...)
}

// Clear removes the read events, or all of them, and returns how many.
func (s InboxStore) Clear(all bool) (cleared int, err error) {
	_, err = s.edit(s.file(), func(box *inbox.Box, _ []status.Session, now time.Time) error {
		cleared = box.Clear(now, all)
		return nil
	})
	return cleared, err
}

// Jump goes to an event's session and, once there, marks the event read.
// With no id it takes the oldest unread request, or else the newest unread
// event, of a session that is still there.
func (s InboxStore) Jump(ctx context.Context, service Service, id string) error {
	var ref inbox.Ref
	_, err := s.edit(s.file(), func(box *inbox.Box, sessions []status.Session, _ time.Time) (err error) {
		if id != "" {
			ref, err = box.Find(id)
		} else {
			ref, err = box.Next(sessions)
		}
		return err
	})
	if err == nil {
		err = service.Do(ctx, status.Action{Verb: status.DoJump, Session: ref.Session})
	}
	if err != nil {
		return err
	}
	return s.Ack(ref.Event)
}

func runInbox(_ context.Context, d *Daemon, updates <-chan Update) {
	InboxStore{d.store}.keep(updates, d.reporter("inbox"))
}

// inboxPause is the least time between two writes. What happens within it is saved together.
const inboxPause = 250 * time.Millisecond

// keep saves the changes that matter to the inbox, until updates is closed.
func (s InboxStore) keep(updates <-chan Update, report retry.Report) {
	file := inbox.File{Dirs: s.store.dirs}
	var samples []inbox.Sample
	var dirty, whole bool
	restarts := 0
	backoff := retry.Backoff{Report: report}
	defer backoff.Reset()
	save := func() (err error) {
		if whole {
			_, err = s.edit(file, nil)
		} else {
			_, err = file.Update(func(box *inbox.Box) error { box.Observe(samples, time.Now()); return nil })
		}
		// After a failure, the next save reads every session to make up for what was lost.
		samples, dirty, whole = nil, err != nil, err != nil
		if err != nil {
			return fmt.Errorf("cannot keep the inbox: %w", err)
		}
		return nil
	}
	for pause := (<-chan time.Time)(nil); updates != nil; {
		select {
		case <-pause:
			pause = nil
		case u, open := <-updates:
			if !open {
				updates, pause = nil, nil
				break
			}
			whole, restarts = whole || u.First || u.restarts != restarts, u.restarts
			if !u.First {
				samples = append(samples, inbox.Samples(u.Changes, time.Now())...)
			}
			dirty = dirty || whole || len(samples) > 0 || file.Private != u.Settings.Notify.Private
			file.Private = u.Settings.Notify.Private
		}
		if dirty && pause == nil {
			pause = time.After(max(backoff.Try(save), inboxPause))
		}
	}
}

// Watch calls show with Read(all) at once and after each change, until ctx ends.
func (s InboxStore) Watch(ctx context.Context, all bool, show func(Inbox)) error {
	files := watch.NewFiles()
	defer files.Close()
	file := s.file()
	files.AddFile(file.Path())
	files.AddFile(file.SnapshotPath()) // it alone changes with notify.private
	last, err := s.Read(all)
	if err != nil {
		return err
	}
	show(last)

	// Keep the inbox current here too, since there may be no daemon.
	watching, fail := context.WithCancelCause(ctx)
	var running sync.WaitGroup
	defer func() { fail(nil); running.Wait() }()
	mail := newMailbox()
	running.Go(func() { fail(s.store.Watch(watching, mail.put)) })
	running.Go(func() {
		s.keep(mail.deliver(watching), func(err error) {
			if err != nil {
				fail(err)
			}
		})
	})
	for {
		select {
		case <-watching.Done():
			if ctx.Err() != nil {
				return nil
			}
			return context.Cause(watching)
		case <-files.Ready():
		}
		if len(files.Take()) == 0 {
			continue
		}
		// A damaged store is set aside by the next writer.
		if box, err := file.Read(); err == nil {
			if now := box.View(all, s.file().Private); !reflect.DeepEqual(now, last) {
				last = now
				show(now)
			}
		}
	}
}
