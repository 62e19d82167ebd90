package statusd

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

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

func (s *Store) inboxFile() inbox.File {
	settings := s.settings()
	return inbox.File{Dirs: s.dirs, Private: settings.Notify.Private}
}

// inboxEdit changes a box that is up to date with the sessions.
type inboxEdit func(box *inbox.Box, sessions []status.Session, now time.Time) error

// editInbox first brings the box up to date, so that nothing needs a daemon.
// The sessions are read under the box's lock, and so are newer than all it holds.
func (s *Store) editInbox(file inbox.File, edit inboxEdit) (inbox.Box, error) {
	return file.Update(func(box *inbox.Box) error {
		snapshot, err := s.Snapshot()
		if err != nil {
			return err
		}
		now := time.Now()
		box.Reconcile(snapshot.Sessions, now)
		if edit == nil {
			return nil
		}
		return edit(box, snapshot.Sessions, now)
	})
}

// Inbox returns the newest 60 unread events, or with all set every one that is kept.
func (s *Store) Inbox(all bool) (Inbox, error) {
	file := s.inboxFile()
	box, err := s.editInbox(file, nil)
	return box.View(all, file.Private), err
}

// Ledger returns the waits of today and of the week.
func (s *Store) Ledger() (Ledger, error) {
	box, err := s.editInbox(s.inboxFile(), nil)
	return box.Ledger(time.Now()), err
}

// Ack marks events read. That counts as a look at each session that still
// shows its event, and never settles a request. An unknown id changes nothing.
func (s *Store) Ack(ids ...string) error {
	return s.ack(func(box *inbox.Box, now time.Time) ([]inbox.Ref, error) { return box.Ack(now, ids...) })
}

// AckAll is Ack for every unread event.
func (s *Store) AckAll() error {
	return s.ack(func(box *inbox.Box, now time.Time) ([]inbox.Ref, error) { return box.AckAll(now), nil })
}

func (s *Store) ack(pick func(*inbox.Box, time.Time) ([]inbox.Ref, error)) error {
	var seen []status.Session
	_, err := s.editInbox(s.inboxFile(), func(box *inbox.Box, sessions []status.Session, now time.Time) error {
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
	return s.MarkSeen(seen...)
}

// ClearInbox removes the read events, or all of them, and returns how many.
func (s *Store) ClearInbox(all bool) (cleared int, err error) {
	_, err = s.editInbox(s.inboxFile(), func(box *inbox.Box, _ []status.Session, now time.Time) error {
		cleared = box.Clear(now, all)
		return nil
	})
	return cleared, err
}

// JumpToEvent goes to an event's session and, once there, marks the event read.
// With no id it takes the oldest unread request, or else the newest unread
// event, of a session that is still there.
func (s *Store) JumpToEvent(ctx context.Context, id string) error {
	var ref inbox.Ref
	_, err := s.editInbox(s.inboxFile(), func(box *inbox.Box, sessions []status.Session, _ time.Time) (err error) {
		if id != "" {
			ref, err = box.Find(id)
		} else {
			ref, err = box.Next(sessions)
		}
		return err
	})
	if err == nil {
		err = s.jumpToID(ctx, ref.Session)
	}
	if err != nil {
		return err
	}
	return s.Ack(ref.Event)
}

func (s *Store) jumpToID(ctx context.Context, id string) error {
	snapshot, err := s.Snapshot()
	if err != nil {
		return err
	}
	at := slices.IndexFunc(snapshot.Sessions, func(session status.Session) bool { return session.ID == id })
	if at < 0 {
		return errors.New("the session has ended")
	}
	return s.Jump(ctx, snapshot.Sessions[at])
}

func runInbox(_ context.Context, d *daemon, updates <-chan Update) {
	d.store.keepInbox(updates, d.reporter("inbox"))
}

// inboxPause is the least time between two writes. What happens within it is saved together.
const inboxPause = 250 * time.Millisecond

// keepInbox saves the changes that matter to the inbox, until updates is closed.
func (s *Store) keepInbox(updates <-chan Update, report retry.Report) {
	file := inbox.File{Dirs: s.dirs}
	var samples []inbox.Sample
	var dirty, whole bool
	restarts := 0
	backoff := retry.Backoff{Report: report}
	defer backoff.Reset()
	save := func() (err error) {
		if whole {
			_, err = s.editInbox(file, nil)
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

// WatchInbox calls show with Inbox(all) at once and after each change, until ctx ends.
func (s *Store) WatchInbox(ctx context.Context, all bool, show func(Inbox)) error {
	files := watch.NewFiles()
	defer files.Close()
	file := s.inboxFile()
	files.AddFile(file.Path())
	files.AddFile(file.SnapshotPath()) // it alone changes with notify.private
	last, err := s.Inbox(all)
	if err != nil {
		return err
	}
	show(last)

	// Keep the inbox current here too, since there may be no daemon.
	watching, fail := context.WithCancelCause(ctx)
	var running sync.WaitGroup
	defer func() { fail(nil); running.Wait() }()
	mail := newMailbox()
	running.Go(func() { fail(s.Watch(watching, mail.put)) })
	running.Go(func() {
		s.keepInbox(mail.deliver(watching), func(err error) {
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
			if now := box.View(all, s.inboxFile().Private); !reflect.DeepEqual(now, last) {
				last = now
				show(now)
			}
		}
	}
}
