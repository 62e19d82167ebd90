// Package model is a fake language model on loopback. It speaks the four APIs
// that the real agents use, and the latest prompt chooses its reply:
//
//	SAY [text]        that text, or Finished
//	SLOW seconds      text streamed for that long
//	HOLD [label]      text, with the label, streamed until Release
//	RUN command       a shell call; one that writes, such as `touch x`, needs approval
//	PARALLEL command  the same beside a call that needs none
//	EACH A + B        the commands A and B at once, each a call of its own
//	TWO               two calls that both need approval, for Claude Code and Codex
//	SCRIPT name       the call or the reply that Calling, Saying or a Turn has prepared
//	EDIT              writes notes.txt
//	ASK               the question tool (Codex allows it only in Plan mode)
//	SUBAGENT prompt   a subagent that gets the prompt
//	SUBAGENTS A + B   two subagents at once, with the prompts A and B
//	THROTTLE          a limit that passes, so that the agent tries again, and is refused again
//	FAIL status       that HTTP error; 429 is a usage limit
//
// Any other prompt, and any tool's result, is answered with Finished.
package model

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// What the replies say.
const (
	Finished  = "That is all."
	Streaming = "Still writing" // each line of SLOW and HOLD
)

// Server is a running model.
type Server struct {
	URL string

	http    *httptest.Server
	mu      sync.Mutex
	release chan struct{}
	asked   time.Time
	heard   string // the whole of that request

	stalled, holdsTurns bool
	held, refused       int
}

// Start listens on a free port.
func Start() *Server {
	s := &Server{release: make(chan struct{})}
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.http.URL
	return s
}

// Close drops all connections and stops listening.
func (s *Server) Close() {
	s.http.CloseClientConnections()
	s.http.Close()
}

// Release lets the replies that HOLD now finish.
func (s *Server) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.release)
	s.release, s.stalled, s.held = make(chan struct{}), false, 0
}

// Stall leaves every request without an answer until Release. That holds a call that no prompt leads to, such as a summary.
func (s *Server) Stall() { s.locked(func() { s.stalled = true }) }

// HoldEveryTurn takes every prompt for HOLD from now on, as it does the turns that an agent starts by itself.
func (s *Server) HoldEveryTurn() { s.locked(func() { s.holdsTurns = true }) }

// Held is how many replies have begun to wait since the last Release.
func (s *Server) Held() (n int) {
	s.locked(func() { n = s.held })
	return n
}

// Refused is how many requests have got an error.
func (s *Server) Refused() (n int) {
	s.locked(func() { n = s.refused })
	return n
}

func (s *Server) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

// Asked is when the model was last asked for a turn's reply. Tool calls and errors follow at once.
func (s *Server) Asked() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.asked
}

// Heard returns the JSON with which the model was last asked for a turn's reply. It holds the conversation so far.
func (s *Server) Heard() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.heard
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	x := &exchange{ResponseWriter: w, server: s, request: r, body: gjson.ParseBytes(body), release: s.release}
	if x.body.Get("tools.#").Int() > 0 && !x.body.Get("text.format.schema").Exists() {
		s.asked, s.heard = time.Now(), string(body)
		x.holds = s.holdsTurns
	}
	stalled := s.stalled && r.Method == http.MethodPost && !strings.Contains(strings.ToLower(r.URL.Path), "tokens")
	if stalled {
		s.held++
	}
	s.mu.Unlock()
	if stalled {
		select {
		case <-x.release:
		case <-r.Context().Done():
		}
	}
	switch path := r.URL.Path; {
	case r.Method != http.MethodPost:
		http.NotFound(w, r)
	case strings.HasPrefix(path, "/v1/messages"):
		anthropic(x)
	case path == "/v1/responses":
		responses(x)
	case strings.HasSuffix(path, "/chat/completions"):
		chat(x)
	case strings.Contains(path, "/models/"):
		gemini(x)
	default:
		http.NotFound(w, r)
	}
}

type object = map[string]any

// exchange is one request and its reply.
type exchange struct {
	http.ResponseWriter
	request *http.Request
	body    gjson.Result
	release <-chan struct{}
	server  *Server
	holds   bool // whatever the prompt says
}

// obey returns the order to follow in place of the one that was heard, and counts a refusal.
func (x *exchange) obey(heard order) order {
	if x.holds {
		return order{verb: "HOLD"}
	} else if heard.failure() != 0 {
		x.server.locked(func() { x.server.refused++ })
	}
	return heard
}

func (x *exchange) json(status int, value any) {
	x.Header().Set("Content-Type", "application/json")
	x.WriteHeader(status)
	_, _ = io.WriteString(x, encode(value))
}

// event sends one server-sent event. A client that has left is no error: the user pressed Esc.
func (x *exchange) event(name, data string) {
	x.Header().Set("Content-Type", "text/event-stream")
	if name != "" {
		name = "event: " + name + "\n"
	}
	_, _ = fmt.Fprintf(x, "%sdata: %s\n\n", name, data)
	_ = http.NewResponseController(x.ResponseWriter).Flush()
}

// typedEvent sends an event that also carries its name as the field "type".
func (x *exchange) typedEvent(name string, fields object) {
	fields["type"] = name
	x.event(name, encode(fields))
}

// speak hands the text of the reply to send, piece by piece, and returns all of it.
func (x *exchange) speak(o order, send func(string)) string {
	var whole strings.Builder
	say := func(piece string) {
		whole.WriteString(piece)
		send(piece)
	}
	var timeUp <-chan time.Time
	if o.verb == "SLOW" {
		timeUp = time.After(time.Duration(o.number()) * time.Second)
	}
	if o.verb == "HOLD" {
		x.server.locked(func() { x.server.held++ })
	}
	for line, more := 1, o.verb == "SLOW" || o.verb == "HOLD"; more; line++ {
		// The numbers keep agents from taking the reply for a loop.
		say(fmt.Sprintf("%s %s, line %d.\n\n", Streaming, o.argument, line))
		select {
		case <-time.After(500 * time.Millisecond):
			continue
		case <-timeUp:
		case <-x.release:
		case <-x.request.Context().Done():
		}
		more = false
	}
	say(o.text())
	return whole.String()
}

func encode(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func newID(prefix string) string { return prefix + "_" + rand.Text() }
