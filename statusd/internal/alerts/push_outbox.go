package alerts

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"agentlight/internal/retry"
)

const (
	maxQueued    = 32
	longestPause = 30 * time.Second
	// maxAge keeps old news from arriving after a long Retry-After.
	maxAge = 15 * time.Minute
	// sleptFor is how much longer than asked a pause may take by the wall clock.
	sleptFor = 30 * time.Second
)

// ErrCancelled ends a message that was called off before it got through.
var ErrCancelled = errors.New("it was called off before it got through")

var (
	errFull  = errors.New("too many messages are waiting for the server")
	errLate  = errors.New("the server asked for a pause that the message would not outlive")
	errSlept = errors.New("the machine slept before it got through")
)

// Outbox delivers to one service, in order and in the background, so that a
// dead one holds up nothing else. Nothing runs while it is empty.
type Outbox struct {
	Sender Sender
	// Report, if set, hears why messages do not get through, until one does. An outage
	// is over too once nothing waits for the server, since nothing would then notice its end.
	Report retry.Report
	// Save, if set, stores the messages that are still to be cleared, after each change.
	Save   func(map[string]shownMessage)
	saving sync.Mutex

	mu        sync.Mutex
	letters   []*letter // the first is being delivered
	notBefore time.Time // the server's Retry-After binds later messages too
	server    string    // the address that notBefore is for
	// outage is set while the failure last reported is one that may pass. gaveUp is the key of a message that it outlasted.
	outage  bool
	gaveUp  string
	lapse   *time.Timer
	running sync.WaitGroup
	shown   map[string]shownMessage // by key
	clears  bool                    // the server has said that it can clear
}

type letter struct {
	key       string
	deliver   func()
	cancel    context.CancelFunc
	calledOff bool
	withdrawn bool // and so to be cleared, if it got through all the same
}

// Post queues a message under a key for Cancel. done is called once, with its fate.
func (o *Outbox) Post(ctx context.Context, key string, t Target, m Message, done func(error)) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.letters) >= maxQueued {
		done(errFull)
		return
	}
	sending, cancel := context.WithCancel(ctx)
	expires := wall().Add(maxAge)
	l := &letter{key: key, cancel: cancel}
	l.deliver = func() {
		mayShow, err := o.deliver(sending, t, m, expires)
		if mayShow && o.clears && m.sequence != "" {
			o.noteShown(ctx, l, t, shownMessage{Sequence: m.sequence, Topic: t.hash(), Host: m.origin, Sent: wall()})
		}
		done(err)
	}
	o.letters = append(o.letters, l)
	if len(o.letters) == 1 {
		o.running.Go(func() { o.drain(l) })
	}
}

// Cancel calls off the undelivered messages with that key, or all for "".
func (o *Outbox) Cancel(key string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, l := range o.letters {
		if key == "" || l.key == key {
			l.calledOff = true
			l.cancel()
		}
	}
	if key == "" || key == o.gaveUp {
		o.endOutage()
	}
}

// endOutage takes an outage off the list if nothing waits. The caller holds the lock.
func (o *Outbox) endOutage() {
	if o.outage && len(o.letters) == 0 && o.Report != nil {
		o.outage = false
		o.Report(nil)
	}
}

// rest follows the last message. If an outage outlasted it, that stays listed until
// the message is called off, and for maxAge at most. The caller holds the lock.
func (o *Outbox) rest(key string, calledOff bool) {
	if o.lapse != nil {
		o.lapse.Stop()
	}
	if calledOff {
		o.endOutage()
	} else if o.outage {
		o.gaveUp, o.lapse = key, time.AfterFunc(maxAge, func() {
			o.mu.Lock()
			defer o.mu.Unlock()
			o.endOutage()
		})
	}
}

// Wait returns once every message has met its fate.
func (o *Outbox) Wait() { o.running.Wait() }

func (o *Outbox) drain(l *letter) {
	for l != nil {
		l.deliver()
		l.cancel()
		o.mu.Lock()
		if o.letters = slices.Delete(o.letters, 0, 1); len(o.letters) > 0 {
			l = o.letters[0]
		} else {
			o.rest(l.key, l.calledOff)
			l = nil
		}
		o.mu.Unlock()
	}
}

// deliver tries until the message's fate is settled. One that is called off during an attempt may show too.
func (o *Outbox) deliver(ctx context.Context, t Target, m Message, expires time.Time) (mayShow bool, _ error) {
	if t.url != o.server {
		o.server, o.notBefore, o.clears = t.url, time.Time{}, false
	}
	last := errLate
	for backOff := time.Duration(0); ; backOff = min(max(2*backOff, t.firstPause()), longestPause) {
		asked := time.Until(o.notBefore)
		if wall().Add(max(backOff, asked)).After(expires) {
			if asked > backOff {
				last = errLate
			}
			return false, last
		}
		if err := sleep(ctx, max(backOff, asked)); err != nil {
			return false, err
		}
		var clearable bool
		clearable, last = o.Sender.Send(ctx, t, m)
		if last == nil && m.sequence != "" {
			o.clears = clearable
		}
		if last != nil && ctx.Err() != nil {
			return true, ErrCancelled
		}
		o.report(t, last)
		failed, again := errors.AsType[failure](last)
		if !again {
			return last == nil, last
		}
		o.notBefore = time.Now().Add(failed.retryAfter)
	}
}

func (o *Outbox) report(t Target, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	_, o.outage = errors.AsType[failure](err)
	if o.Report != nil {
		o.Report(t.cannotPush(err))
	}
}

func sleep(ctx context.Context, pause time.Duration) error {
	began := wall()
	select {
	case <-ctx.Done():
	case <-time.After(pause):
	}
	if ctx.Err() != nil {
		return ErrCancelled
	} else if wall().Sub(began) > pause+sleptFor {
		return errSlept
	}
	return nil
}

// wall is the time without its monotonic reading, which stands still in a suspend.
func wall() time.Time { return time.Now().Round(0) }
