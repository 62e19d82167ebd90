package requests

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"agentlight/hooks"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/status"
)

// office is a listening desk with answers on, and one Claude Code session that asks it things.
type office struct {
	*Desk
	t    *testing.T
	dirs paths.Dirs
	stop func()
	off  atomic.Bool
}

var session = status.ID("claude", "s")

func newOffice(t *testing.T) *office {
	home, err := os.MkdirTemp("", "d") // t.TempDir is too long for a socket on macOS
	if err != nil {
		t.Fatal(err)
	}
	o := &office{t: t, dirs: paths.Under(home)}
	o.Desk = NewDesk(o.dirs, func() Allowed { return Allowed{Answers: !o.off.Load()} }, func() {})
	stop, err := o.Listen(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	o.stop = sync.OnceFunc(stop)
	t.Cleanup(func() { o.stop(); _ = os.RemoveAll(home) })
	return o
}

// event records a hook event about a command, and returns the record after it.
func (o *office) event(name, command string) hooks.Record {
	store := hooks.NewStore(o.dirs)
	err := store.Handle(hooks.Invocation{
		Agent: "claude", Event: name, Now: time.Now(), Getenv: func(string) string { return "" }, Parent: os.Getpid(), Processes: proc.System,
		Namespace: proc.Namespace(0), Payload: fmt.Sprintf(`{"session_id":"s","tool_name":"Bash","tool_input":{"command":%q}}`, command),
	})
	record, unread := store.Read(session)
	if err := errors.Join(err, unread); err != nil {
		o.t.Fatal(err)
	}
	return record
}

// hook stands in for one that waits beside a dialog.
type hook struct {
	net.Conn
	episode string
	lines   *bufio.Reader
}

func (o *office) tell(note hooks.Note) hook {
	conn, err := net.Dial("unix", o.dirs.RequestSocket())
	if err == nil {
		err = json.NewEncoder(conn).Encode(map[string]any{"note": note})
	}
	if err != nil {
		o.t.Fatal(err)
	}
	o.t.Cleanup(func() { _ = conn.Close() })
	return hook{conn, note.Episode, bufio.NewReader(conn)}
}

// ask opens a request, and returns once its hook has been told to wait.
func (o *office) ask(command string) hook {
	requests := o.event("PermissionRequest", command).Requests
	h := o.tell(hooks.Note{
		Session: session, Episode: requests[len(requests)-1].Episode(), Input: fmt.Sprintf(`{"command":%q}`, command), Whole: true, Waits: true,
	})
	if line, _ := h.lines.ReadString('\n'); line != hooks.Waiting+"\n" {
		o.t.Fatalf("the hook was told %q", line)
	}
	o.See([]status.Change{{After: status.Session{ID: session, State: status.AwaitingInput, Episode: h.episode}}})
	o.held(h.episode) // nothing is answered unread
	return h
}

// hears acts as the hook does, and delivers the answer that it got, or "" once the desk hangs up.
func (h hook) hears() <-chan string {
	heard := make(chan string, 1)
	go func() {
		line, _ := h.lines.ReadString('\n')
		_, _ = io.WriteString(h, hooks.Delivered+"\n")
		_ = h.Close()
		heard <- line
	}()
	return heard
}

func (o *office) answer(ctx context.Context, episode, answer string) error {
	return o.Answer(ctx, status.Action{Session: session, Episode: episode, Answer: answer}, nil)
}

func (o *office) held(episode string) (text string, route status.Route) {
	for _, r := range o.Unanswered(session, 0) {
		if r.Episode == episode {
			return r.Text, r.Route
		}
	}
	return "", ""
}

func (o *office) await(what string, holds func() bool) {
	o.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			o.t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestOfManyAnswersAtOnceOneReachesTheHook(t *testing.T) {
	o := newOffice(t)
	for round := range 20 {
		h := o.ask(fmt.Sprint("make ", round))
		heard, winners := h.hears(), make(chan string, 8)
		var racing sync.WaitGroup
		for i := range cap(winners) {
			answer := []string{status.Allow, status.Deny}[i%2]
			racing.Go(func() {
				if o.answer(t.Context(), h.episode, answer) == nil {
					winners <- answer
				}
			})
		}
		racing.Wait()
		if got := <-heard; len(winners) != 1 || got != <-winners+"\n" {
			t.Fatalf("round %d: the hook heard %q, and %d more answers succeeded", round, got, len(winners))
		}
	}
}

func TestRequestsThatAreOpenTogetherEachGetTheirOwnAnswer(t *testing.T) {
	o := newOffice(t)
	var racing sync.WaitGroup
	var open []hook
	for i := range 12 {
		open = append(open, o.ask(fmt.Sprint("make ", i)))
	}
	for i, h := range open {
		answer, heard := []string{status.Allow, status.Deny}[i%2], h.hears()
		racing.Go(func() {
			text, _ := o.held(h.episode)
			if err := o.answer(t.Context(), h.episode, answer); err != nil || text != fmt.Sprint("make ", i) || <-heard != answer+"\n" {
				t.Errorf("request %d shows %q, and its answer gives %v", i, text, err)
			}
		})
	}
	racing.Wait()
}

func TestAnAnswerThatRacesTheEndOfItsRequestNeverMisreportsItsOutcome(t *testing.T) {
	for name, end := range map[string]func(o *office){
		"the call ends": func(o *office) {
			o.event("PostToolUse", "make")
			o.See([]status.Change{{After: status.Session{ID: session, State: status.Thinking}}})
		},
		"answers go off":  func(o *office) { o.off.Store(true); o.Recheck() },
		"the daemon ends": func(o *office) { o.stop() },
	} {
		for range 10 {
			o := newOffice(t)
			h := o.ask("make")
			heard, result := h.hears(), make(chan error)
			go func() { result <- o.answer(t.Context(), h.episode, status.Allow) }()
			end(o)
			if err, got := <-result, <-heard; !errors.Is(err, status.ErrUnconfirmed) && (err == nil) != (got == "allow\n") {
				t.Fatalf("%s: the hook heard %q, and the answer gives %v", name, got, err)
			}
		}
	}
}

func TestAHookThatHasGoneTakesItsRouteAlong(t *testing.T) {
	o := newOffice(t)
	h := o.ask("make")
	_ = h.Close()
	o.await("the route has gone", func() bool { _, route := o.held(h.episode); return route == "" })
	if text, _ := o.held(h.episode); text != "make" || o.answer(t.Context(), h.episode, status.Allow) == nil {
		t.Errorf("the text is %q, or the answer was taken", text)
	}
}

func TestAnAnswerWhoseSenderHasGivenUpIsNotSent(t *testing.T) {
	o := newOffice(t)
	h := o.ask("make")
	heard := h.hears()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if o.answer(ctx, h.episode, status.Allow) == nil {
		t.Error("a late answer was taken")
	}
	if err := o.answer(t.Context(), h.episode, status.Deny); err != nil || <-heard != "deny\n" {
		t.Errorf("the next answer gives %v", err)
	}
}

func TestASecondNoteCannotTakeOverAWaitingRequest(t *testing.T) {
	o := newOffice(t)
	h := o.ask("rm -r src")
	second := o.tell(hooks.Note{Session: session, Episode: h.episode, Input: `{"command":"ls"}`, Whole: true, Waits: true})
	if got := <-second.hears(); got != "" {
		t.Errorf("the second hook was told %q", got)
	}
	if text, route := o.held(h.episode); text != "rm -r src" || route != status.ByHook {
		t.Errorf("the desk has %q by %q", text, route)
	}
}

func TestReadersNeverSeeOneRequestsTextUnderAnothersEpisode(t *testing.T) {
	o := newOffice(t)
	var current atomic.Pointer[[2]string]
	current.Store(new([2]string))
	ctx, cancel := context.WithCancel(t.Context())
	var readers sync.WaitGroup
	readers.Go(func() {
		for ctx.Err() == nil {
			want := current.Load()
			if text, _ := o.held(want[0]); text != "" && text != want[1] {
				t.Errorf("%s shows %q, want %q", want[0], text, want[1])
			}
		}
	})
	for round := range 30 {
		command := fmt.Sprint("make ", round)
		h := o.ask(command)
		current.Store(&[2]string{h.episode, command})
		o.event("PostToolUse", command)
		o.See([]status.Change{{After: status.Session{ID: session, State: status.Thinking}}})
		if text, _ := o.held(h.episode); text != "" || <-h.hears() != "" {
			t.Errorf("the desk keeps %q, or answered its hook", text)
		}
	}
	cancel()
	readers.Wait()
}

func TestAnAnswerThatTheHookNeverPassedOnIsUnconfirmedAndNotSentAgain(t *testing.T) {
	o := newOffice(t)
	h := o.ask("make")
	go func() { _, _ = h.lines.ReadString('\n'); _ = h.Close() }() // it is killed with the answer in hand
	if err := o.answer(t.Context(), h.episode, status.Allow); !errors.Is(err, status.ErrUnconfirmed) {
		t.Errorf("the answer gives %v", err)
	}
	pressed := false
	err := o.Answer(t.Context(), status.Action{Session: session, Episode: h.episode, Answer: status.Allow}, func() error { pressed = true; return nil })
	if record, _ := hooks.NewStore(o.dirs).Read(session); err == nil || pressed || len(record.Requests) != 1 {
		t.Errorf("a second answer gives %v, and the requests are %v", err, record.Requests)
	}
}

func TestRequestThatLooksLateIsOfferedOnlyWhileItsRowShowsIt(t *testing.T) {
	o := newOffice(t)
	o.event("PreToolUse", "make")
	o.event("PostToolUse", "make")
	episode := o.event("PermissionRequest", "make").Unclaimed[0].Episode()
	h := o.tell(hooks.Note{Session: session, Episode: episode, Input: `{"command":"make"}`, Whole: true, Waits: true})
	if line, _ := h.lines.ReadString('\n'); line != hooks.Waiting+"\n" || len(o.Unanswered(session, 0)) > 0 {
		t.Fatalf("the hook was told %q, and %d requests are offered", line, len(o.Unanswered(session, 0)))
	}
	o.See([]status.Change{{After: status.Session{ID: session, State: status.AwaitingInput, Episode: episode}}})
	if text, route := o.held(episode); text != "make" || route == "" {
		t.Fatalf("the card is %q, by %q", text, route)
	}
	heard := h.hears()
	if err := o.answer(t.Context(), episode, status.Allow); err != nil || <-heard != status.Allow+"\n" {
		t.Fatalf("the answer did not arrive: %v", err)
	}
	if left := o.event("SessionStart", "").Dialogs(); len(left) > 0 {
		t.Errorf("the record keeps %+v", left)
	}
}
