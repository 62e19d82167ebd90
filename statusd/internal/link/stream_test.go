package link

import (
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"agentlight/internal/status"
)

// hostThat returns the client of a host that replies to every call in its own way.
func hostThat(t *testing.T, replies http.HandlerFunc) *Client {
	near, far := net.Pipe()
	server := &http.Server{Protocols: onlyHTTP2(), Handler: replies, ReadHeaderTimeout: talkWait}
	go func() { _ = server.Serve(&oneConnection{conn: far, done: t.Context().Done()}) }()
	t.Cleanup(func() { _ = server.Close() })
	return NewStreamClient(near, near, func() { _ = near.Close() })
}

func TestAReplyThatIsCutOffLeavesTheOutcomeUnknown(t *testing.T) {
	client := hostThat(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.ReadAll(r.Body)
		w.WriteHeader(http.StatusConflict)
		_, _ = io.WriteString(w, `{"error":"it was sent, but`)
	})
	if err := client.Do(t.Context(), status.Action{Verb: status.DoAnswer}); !errors.Is(err, ErrOutcomeUnknown) {
		t.Errorf("got %v", err)
	}
}

func TestAHostThatNeverAskedForTheActionHasNotDoneIt(t *testing.T) {
	client := hostThat(t, func(http.ResponseWriter, *http.Request) {})
	if err := client.Do(t.Context(), status.Action{Verb: status.DoAnswer}); !errors.Is(err, ErrUnreachable) {
		t.Errorf("got %v", err)
	}
}

func TestAHostsCardIsBoundedInBytesAndInParts(t *testing.T) {
	for name, reply := range map[string]http.HandlerFunc{
		"endless": func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; {
				_, err = w.Write(make([]byte, 1<<16))
			}
		},
		"a million empty lines": func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, `{"lines":[`+strings.Repeat("{},", 1<<20)+`{}]}`)
		},
	} {
		if card, err := hostThat(t, reply).Card(t.Context(), status.CardQuery{}); !errors.Is(err, ErrTooLong) {
			t.Errorf("%s: %d lines, %v", name, len(card.Lines), err)
		}
	}
}

func TestAHostThatStopsReadingHoldsUpNoCallForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, _ := net.Pipe()
		hungUp := make(chan struct{}, 8)
		client := NewStreamClient(near, near, func() { _ = near.Close(); hungUp <- struct{}{} })
		if _, err := client.Card(t.Context(), status.CardQuery{}); !errors.Is(err, ErrUnreachable) {
			t.Errorf("got %v", err)
		}
		<-hungUp // the test ends as a deadlock without it
	})
}
