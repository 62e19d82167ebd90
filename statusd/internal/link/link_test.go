package link

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentlight/internal/status"
	"agentlight/internal/terminal"
)

type echo struct{ done chan status.Action }

func (echo) Watch(_ context.Context, show func(status.News)) error {
	show(status.News{CardChanges: 1})
	show(status.News{CardChanges: 2})
	return nil
}

func (echo) Card(_ context.Context, q status.CardQuery) (status.Card, error) {
	return status.Card{Session: q.Session, Episode: q.Episode, Text: string(q.Scope)}, nil
}

func (e echo) Do(_ context.Context, a status.Action) error {
	switch a.Text {
	case "unreachable":
		return fmt.Errorf("nothing was sent: %w", terminal.ErrNoChannel)
	case "crash":
		panic("a fault")
	}
	e.done <- a
	return nil
}

// socket listens at a path that is longer than an address may be.
func socket(t *testing.T) (net.Listener, *Client) {
	path := filepath.Join(t.TempDir(), strings.Repeat("long", 30), "socket")
	_ = os.Mkdir(filepath.Dir(path), 0o700)
	listener, err := Listen(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener, NewClient(func(ctx context.Context) (net.Conn, error) { return Dial(ctx, path) })
}

func TestEachCallCrossesTheLinkWhole(t *testing.T) {
	listener, client := socket(t)
	e := echo{make(chan status.Action, 1)}
	defer Serve(t.Context(), listener, func(net.Conn) Service { return e })()

	var seen []uint64
	if err := client.Watch(t.Context(), func(n status.News) { seen = append(seen, n.CardChanges) }); !errors.Is(err, ErrUnreachable) || fmt.Sprint(seen) != "[1 2]" {
		t.Errorf("the watch gave %v, and ended with %v", seen, err)
	}
	card, err := client.Card(t.Context(), status.CardQuery{Session: "a&b=c", Episode: "é/?", Scope: status.PaneOnly})
	if err != nil || card.Session != "a&b=c" || card.Episode != "é/?" || card.Text != "pane" {
		t.Errorf("the card is %+v, %v", card, err)
	}
	longest := status.Action{Verb: status.DoPrompt, Text: strings.Repeat("<", terminal.MaxPaste)}
	if err := client.Do(t.Context(), longest); err != nil || (<-e.done).Text != longest.Text {
		t.Errorf("the longest prompt gives %v", err)
	}
	for text, want := range map[string]error{"unreachable": terminal.ErrNoChannel, "crash": ErrOutcomeUnknown} {
		if err := client.Do(t.Context(), status.Action{Text: text}); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	if err := client.Do(t.Context(), status.Action{Text: strings.Repeat("x", MaxBody)}); err == nil || len(e.done) > 0 {
		t.Errorf("an action past the limit gives %v", err)
	}
}

func TestADaemonThatWakesLateNeverGetsTheAction(t *testing.T) {
	listener, client := socket(t)
	if err := client.Do(t.Context(), status.Action{Verb: status.DoAnswer, Answer: status.Allow}); !errors.Is(err, ErrUnreachable) {
		t.Fatalf("got %v", err)
	}
	conn, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := io.ReadAll(conn); !strings.HasPrefix(string(got), "POST") || strings.Contains(string(got), status.Allow) {
		t.Errorf("the socket holds %q", got)
	}
}
