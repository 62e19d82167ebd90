// Package link carries the daemon's interface over a connection, as HTTP with
// JSON. One table of handlers serves every transport. Rights come with the
// connection: whoever accepts it says which Service it reaches.
package link

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"time"

	"agentlight/internal/status"
	"agentlight/internal/terminal"
)

// Service is the interface as one caller may use it.
type Service interface {
	Watch(ctx context.Context, show func(status.News)) error
	Card(ctx context.Context, query status.CardQuery) (status.Card, error)
	Do(ctx context.Context, action status.Action) error
}

const (
	// MaxBody holds the longest prompt, however JSON escapes it.
	MaxBody = 8 * terminal.MaxPaste
	// talkWait is how long either end may take over a message.
	talkWait = 2 * time.Second
	// actionLife is how long an action may take. A prompt, which waits for the agent twice, is the slowest.
	actionLife = 25 * time.Second
)

const (
	watchPath = "/v1/watch"
	cardPath  = "/v1/card"
	doPath    = "/v1/do"
)

var handlers = map[string]func(Service, http.ResponseWriter, *http.Request) error{
	"GET " + watchPath: serveWatch,
	"GET " + cardPath:  serveCard,
	"POST " + doPath:   serveAction,
}

// failure is an error on its way to the client.
type failure struct {
	Message     string `json:"error"`
	NoChannel   bool   `json:"no_channel,omitempty"`
	Unconfirmed bool   `json:"unconfirmed,omitempty"`
}

func (f failure) Error() string { return f.Message }
func (f failure) Is(target error) bool {
	return f.NoChannel && target == terminal.ErrNoChannel || f.Unconfirmed && target == status.ErrUnconfirmed
}

// Handler serves the table. serviceOf returns the Service that a request's caller reaches.
func Handler(serviceOf func(*http.Request) Service) http.Handler {
	mux := http.NewServeMux()
	for pattern, handle := range handlers {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Cache-Control", "no-store")
			if err := handle(serviceOf(r), w, r); err != nil {
				w.WriteHeader(http.StatusConflict)
				unconfirmed := errors.Is(err, status.ErrUnconfirmed) || errors.Is(err, ErrOutcomeUnknown)
				_ = json.NewEncoder(w).Encode(failure{err.Error(), errors.Is(err, terminal.ErrNoChannel), unconfirmed})
			}
		})
	}
	return mux
}

// serveWatch writes one line of JSON now, and one after each change.
func serveWatch(s Service, w http.ResponseWriter, r *http.Request) error {
	ctx, hangUp := context.WithCancel(r.Context())
	defer hangUp()
	begun := false
	err := s.Watch(ctx, func(news status.News) {
		w.Header().Set("Content-Type", "application/x-ndjson") // some tunnels pass only a known kind of stream on at once
		begun = true
		if json.NewEncoder(w).Encode(news) != nil || http.NewResponseController(w).Flush() != nil {
			hangUp()
		}
	})
	if begun { // the end of the stream is all that can be said now
		return nil
	}
	return err
}

func serveCard(s Service, w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	card, err := s.Card(r.Context(), status.CardQuery{
		Session: query.Get("session"), Episode: query.Get("episode"), Scope: status.Scope(query.Get("scope")),
	})
	if err == nil {
		_ = json.NewEncoder(w).Encode(card)
	}
	return err
}

func serveAction(s Service, w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), actionLife)
	defer cancel()
	// Only once the body has been read to its end does the server notice a client that leaves.
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBody))
	var action status.Action
	if err == nil {
		err = json.Unmarshal(body, &action)
	}
	if err != nil {
		return fmt.Errorf("the action is not JSON of at most %d KiB: %w", MaxBody>>10, err)
	}
	return s.Do(ctx, action)
}

type serviceKey struct{}

// Serve answers the listener's connections until stop is called. open returns the Service for each.
// stop lets the replies that are under way go out, such as that to quit.
func Serve(ctx context.Context, listener net.Listener, open func(net.Conn) Service) (stop func()) {
	return serve(ctx, listener, nil, open)
}

func serve(ctx context.Context, listener net.Listener, protocols *http.Protocols, open func(net.Conn) Service) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	server := &http.Server{
		Protocols:   protocols,
		Handler:     Handler(func(r *http.Request) Service { s, _ := r.Context().Value(serviceKey{}).(Service); return s }),
		BaseContext: func(net.Listener) context.Context { return ctx },
		ConnContext: func(ctx context.Context, c net.Conn) context.Context {
			return context.WithValue(ctx, serviceKey{}, open(c))
		},
		ReadHeaderTimeout: talkWait, MaxHeaderBytes: 8 << 10,
		ErrorLog: log.New(io.Discard, "", 0), // a panic's value could hold content
	}
	go func() { _ = server.Serve(listener) }()
	return func() {
		cancel()
		grace, over := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer over()
		_, _ = server.Shutdown(grace), server.Close()
	}
}
