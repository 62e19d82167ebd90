package statusd

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/internal/watch"
	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/link"
)

// Connect returns the Service for a command. Each call goes to the daemon if one answers, and else to the files.
func Connect(dirs paths.Dirs) Service {
	files := newCore(Open(dirs))
	files.daemon = daemonAt(dirs)
	return connection{files.daemon, files.asProcess(os.Getpid())}
}

func daemonAt(dirs paths.Dirs) *link.Client {
	return link.NewClient(func(ctx context.Context) (net.Conn, error) { return link.Dial(ctx, dirs.DaemonSocket()) })
}

type connection struct {
	daemon *link.Client
	files  gated
}

// Watch takes the states from the files, so that they stay true while the
// daemon is suspended. From the daemon it learns when a card has changed.
func (c connection) Watch(ctx context.Context, show func(status.News)) error {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	tryAgain := make(chan struct{}, 1)
	running.Go(func() { c.files.board.watch(ctx, show) })
	running.Go(func() { c.followCards(ctx, tryAgain) })
	return c.files.store.Watch(ctx, func(u Update) {
		c.files.board.take(u)
		watch.Wake(tryAgain) // a daemon that has started since matters from the next request on
	})
}

func (c connection) followCards(ctx context.Context, tryAgain <-chan struct{}) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-tryAgain:
		}
		var seen *uint64
		_ = c.daemon.Watch(ctx, func(news status.News) {
			if seen == nil || *seen != news.CardChanges {
				c.files.board.cardsChanged()
			}
			seen = &news.CardChanges
		})
		if seen != nil { // the daemon's cards have gone with it
			c.files.board.cardsChanged()
		}
	}
}

func (c connection) Card(ctx context.Context, query status.CardQuery) (status.Card, error) {
	card, err := c.daemon.Card(ctx, query)
	if !errors.Is(err, link.ErrUnreachable) {
		return card, err
	}
	card, err = c.files.Card(ctx, query)
	// Only the card of a request has a digest. What it asks would be in the memory of the daemon.
	if store := c.files.store; card.Digest != "" && card.Route == "" && store.Running() && store.Settings().Details.Enabled {
		card.NoRoute, card.Lack = "agentlight is running, but "+errTakesNoCalls.Error(), ""
	}
	return card, err
}

func (c connection) Do(ctx context.Context, action status.Action) error {
	// A jump needs the caller's own display and tmux client, which the daemon may not have. So the daemon only says whether it may.
	jumps := action.Verb == status.DoJump || action.Verb == status.DoJumpBack
	asked := action
	asked.OnlyAsk = action.OnlyAsk || jumps
	err := c.daemon.Do(ctx, asked)
	if errors.Is(err, link.ErrUnreachable) || jumps && err == nil {
		return c.files.Do(ctx, action)
	}
	return err
}

const quitWait = 10 * time.Second

// Quit ends the tray or daemon that serves the folders, and reports whether there was one.
func Quit(ctx context.Context, dirs paths.Dirs) (ran bool, err error) {
	store, daemon := Open(dirs), daemonAt(dirs)
	awaitDeletedState(store)
	asked := false
	for deadline := time.Now().Add(quitWait); store.Running(); time.Sleep(20 * time.Millisecond) {
		if ran = true; time.Now().After(deadline) {
			return true, errSilent
		} else if asked {
			continue
		}
		// One that has just started, or has lost its socket, listens in a moment.
		err := daemon.Do(ctx, status.Action{Verb: status.DoQuit})
		asked = !errors.Is(err, link.ErrUnreachable)
		if asked && err != nil && !errors.Is(err, link.ErrOutcomeUnknown) {
			return true, err
		}
	}
	return ran, nil
}

// awaitDeletedState gives a daemon whose state folder has just been deleted the time to take its lock again.
func awaitDeletedState(store *Store) {
	missing := func() bool { _, err := os.Stat(store.daemonLock()); return errors.Is(err, fs.ErrNotExist) }
	another := func(p proc.Info) bool { return strings.HasPrefix(p.Name, "agentlight") && p.PID != os.Getpid() }
	if !missing() || !slices.ContainsFunc(proc.All(), another) {
		return
	}
	for deadline := time.Now().Add(5 * evidence.DeletionPause); !store.Running() && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
}
