package alerts

import (
	"context"
	"encoding/json"
	"errors"
	"io"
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

// noteShown keeps the way to clear a delivered letter, and clears the message that it follows, as a reminder does its request's.
func (o *Outbox) noteShown(l *letter, clearIt func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.clearShown(l.key)
	if o.shown == nil {
		o.shown = map[string]func(){}
	}
	if o.shown[l.key] = clearIt; l.withdrawn {
		o.clearShown(l.key)
	}
}

// clearShown is for a caller that holds the lock.
func (o *Outbox) clearShown(key string) {
	if clearIt := o.shown[key]; clearIt != nil {
		delete(o.shown, key)
		o.running.Go(clearIt)
	}
}

func (o *Outbox) forgetShown() {
	o.mu.Lock()
	defer o.mu.Unlock()
	clear(o.shown)
}
