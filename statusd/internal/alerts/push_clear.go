package alerts

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"time"
)

// This file takes a request's message off the phone, which ntfy can do since version 2.16.

const (
	clearAttempts = 4
	maxReply      = 64 << 10
)

// repeatsSequence reports whether the reply to a message names its sequence id. An older
// ntfy does not, nor does a server that only imitates one and might show a clear as a message.
func repeatsSequence(reply io.Reader, m Message) bool {
	var published struct {
		Sequence string `json:"sequence_id"`
	}
	return m.sequence != "" && json.NewDecoder(io.LimitReader(reply, maxReply)).Decode(&published) == nil && published.Sequence == m.sequence
}

// clear asks ntfy to dismiss a message. A failure is no listed problem: the message stays, and its link shows the truth.
func (s Sender) clear(ctx context.Context, t Target, sequence string) {
	address, err := url.JoinPath(t.url, sequence, "clear")
	if err != nil {
		return
	}
	t.url = address
	pause := time.Duration(0)
	for range clearAttempts {
		if pause > maxAge || sleep(ctx, pause) != nil {
			return
		}
		failed, again := errors.AsType[failure](s.attempt(ctx, t, func(tokens []string) (string, http.Header, []byte) {
			return http.MethodPut, newHeader("text/plain", tokens[0]), nil
		}, func(io.Reader) {}))
		if !again {
			return
		}
		pause = max(2*pause, t.firstPause(), failed.retryAfter)
	}
}

// Withdraw calls off the undelivered messages with that key, and clears the one that was delivered.
// A clear goes beside the queue, so that one that hangs holds up no message.
func (o *Outbox) Withdraw(key string) {
	o.mu.Lock()
	for _, l := range o.letters {
		l.withdrawn = l.withdrawn || l.key == key
	}
	o.clearShown(key)
	o.mu.Unlock()
	o.Cancel(key)
}

// noteShown keeps a delivered letter in mind, and clears the message that it follows, as a reminder does its request's.
func (o *Outbox) noteShown(ctx context.Context, l *letter, t Target, m shownMessage) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.clearShown(l.key)
	o.keepShown(ctx, l.key, t, m)
	if l.withdrawn {
		o.clearShown(l.key)
	}
}

// adopt takes a message that an earlier daemon sent. If a later one is shown already, that stays in its place.
func (o *Outbox) adopt(ctx context.Context, key string, t Target, m shownMessage) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if shown, taken := o.shown[key]; !taken {
		o.keepShown(ctx, key, t, m)
	} else if shown.Sequence != m.Sequence {
		o.running.Go(func() { o.Sender.clear(ctx, t, m.Sequence) })
	}
}

func (o *Outbox) forgetShown() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.shown) > 0 {
		clear(o.shown)
		o.running.Go(o.save)
	}
}

// keepShown and clearShown are for a caller that holds the lock.
func (o *Outbox) keepShown(ctx context.Context, key string, t Target, m shownMessage) {
	if o.shown == nil {
		o.shown = map[string]shownMessage{}
	}
	m.clear = func() { o.Sender.clear(ctx, t, m.Sequence) }
	o.shown[key] = m
	o.running.Go(o.save)
}

func (o *Outbox) clearShown(key string) {
	if m, shown := o.shown[key]; shown {
		delete(o.shown, key)
		o.running.Go(m.clear)
		o.running.Go(o.save)
	}
}

func (o *Outbox) save() {
	o.saving.Lock() // so that the last to write has the newest state
	defer o.saving.Unlock()
	o.mu.Lock()
	shown := maps.Clone(o.shown)
	o.mu.Unlock()
	if o.Save != nil {
		o.Save(shown)
	}
}
