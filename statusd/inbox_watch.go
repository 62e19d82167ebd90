package statusd

import (
	"context"
	"fmt"
	"reflect"
	"sync"
	"time"

	"agentlight/internal/watch"
	"agentlight/statusd/internal/inbox"
)

func runInbox(_ context.Context, d *daemon, updates <-chan Update) {
	d.store.keepInbox(updates, d.warn)
}

// inboxPause is the least time between two writes. What happens within it is saved together.
const inboxPause = 250 * time.Millisecond

// keepInbox saves the changes that matter to the inbox, until updates is closed.
func (s *Store) keepInbox(updates <-chan Update, warn func(error)) {
	file := inbox.File{Dirs: s.dirs}
	var sights []inbox.Sight
	var dirty, whole, failing bool
	save := func() {
		var err error
		if whole {
			_, err = s.editInbox(file, nil)
		} else {
			_, err = file.Update(func(box *inbox.Box) error { box.Observe(sights, time.Now()); return nil })
		}
		if err != nil && !failing {
			warn(fmt.Errorf("cannot keep the inbox: %w", err))
		}
		// What a failure lost is made up for from the whole list, at the next change.
		sights, dirty, whole, failing = nil, false, err != nil, err != nil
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
			if whole = whole || u.First; !u.First {
				sights = append(sights, inbox.Sights(u.Changes, time.Now())...)
			}
			dirty = dirty || u.First || len(sights) > 0 || file.Private != u.Settings.Notify.Private
			file.Private = u.Settings.Notify.Private
		}
		if dirty && pause == nil {
			save()
			pause = time.After(inboxPause)
		}
	}
}

// WatchInbox calls show with Inbox(all) at once and after each change, until ctx ends.
func (s *Store) WatchInbox(ctx context.Context, all bool, show func(Inbox)) error {
	files, err := watch.NewFiles()
	if err != nil {
		return fmt.Errorf("cannot watch files: %w", err)
	}
	defer files.Close()
	file := s.inboxFile()
	files.AddFile(file.Path())
	files.AddFile(file.SnapshotPath()) // it alone changes with notify.private
	last, err := s.Inbox(all)
	if err != nil {
		return err
	}
	show(last)

	// There may be no daemon. Beside one, this finds little to save.
	watching, fail := context.WithCancelCause(ctx)
	var running sync.WaitGroup
	defer func() { fail(nil); running.Wait() }()
	mail := newMailbox()
	running.Go(func() { fail(s.Watch(watching, mail.put)) })
	running.Go(func() { s.keepInbox(mail.deliver(watching), fail) })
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
