//go:build unix

package statusd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"agentlight/internal/status"
	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/gate"
	"agentlight/statusd/internal/keyboard"
	"agentlight/statusd/internal/link"
)

// failingHost has one idle session, and fails every action with its error.
type failingHost struct{ err error }

func (failingHost) Watch(ctx context.Context, show func(status.News)) error {
	show(status.News{Snapshot: status.Snapshot{Version: 1, Sessions: []status.Session{{ID: "a", Agent: "claude", State: status.Idle}}}})
	<-ctx.Done()
	return nil
}

func (failingHost) Card(context.Context, status.CardQuery) (status.Card, error) {
	return status.Card{}, nil
}

func (h failingHost) Do(context.Context, status.Action) error { return h.err }

// editingHost has one open request, whose diff changes under the same episode. It takes every answer.
type editingHost struct{ version atomic.Int32 }

func (*editingHost) Watch(ctx context.Context, show func(status.News)) error {
	show(status.News{Snapshot: status.Snapshot{Version: 1, Sessions: []status.Session{{ID: "a", Agent: "claude", State: status.AwaitingInput, Episode: "e"}}}})
	<-ctx.Done()
	return nil
}

func (h *editingHost) Card(context.Context, status.CardQuery) (status.Card, error) {
	return status.Card{
		Episode: "e", RowEpisode: "e", Form: status.FormEdit, Source: status.FromHook, Route: status.ByHook, Whole: true, Answers: []string{status.Allow},
		Lines: []status.CardLine{{Kind: status.LineRemoved, Spans: []status.Span{{Text: fmt.Sprint(h.version.Load())}}}},
	}, nil
}

func (*editingHost) Do(context.Context, status.Action) error { return nil }

func answeringCore(t *testing.T) *core {
	dirs := scratchStore(t).dirs
	if err := errors.Join(os.MkdirAll(dirs.Config, 0o700), os.WriteFile(dirs.Settings(), []byte("answers.enabled = true\ncontrol.enabled = true"), 0o600)); err != nil {
		t.Fatal(err)
	}
	return newCore(Open(dirs))
}

// linkTo connects the core to a host through two named pipes, and returns the host's first row.
func linkTo(t *testing.T, c *core, host link.Service) status.Session {
	folder := t.TempDir()
	pipe := func(name string) *os.File {
		path := filepath.Join(folder, name)
		made := syscall.Mkfifo(path, 0o600)
		file, err := os.OpenFile(path, os.O_RDWR, 0)
		if err != nil {
			t.Fatal(made, err)
		}
		t.Cleanup(func() { _ = file.Close() })
		return file
	}
	in, out, rows := pipe("in"), pipe("out"), make(chan status.Session, 1)
	go func() { _ = link.ServeStream(t.Context(), in, out, host) }()
	writer := evidence.NewWriter(c.store.dirs, func(error) {})
	go Remote{Name: "box", Command: fmt.Sprintf("cd '%s'; cat out & exec cat >in", folder)}.Follow(t.Context(), &c.links, func() {}, func(news evidence.HostReport) {
		if len(news.Sessions) > 0 {
			writer.Put("box", evidence.File{Remote: &news})
			rows <- news.Sessions[0]
		}
	})
	return <-rows
}

func TestAPromptThatAHostHasTypedIsNeverSaidToBeUnsent(t *testing.T) {
	for _, outcome := range []error{keyboard.ErrUnconfirmed, keyboard.ErrNotSubmitted} {
		c := answeringCore(t)
		row := linkTo(t, c, failingHost{outcome})
		err := c.as(gate.Panel).Do(t.Context(), row.Action(status.DoPrompt).WithText("go on"))
		if got := fmt.Sprint(err); strings.Contains(got, "nothing was sent") || !strings.HasSuffix(got, "box says: "+outcome.Error()) {
			t.Errorf("got %v", err)
		}
		// The page says by this whether the outcome is unknown, or the prompt may be sent again.
		if got := errors.Is(err, status.ErrUnconfirmed); got != errors.Is(outcome, keyboard.ErrUnconfirmed) {
			t.Errorf("%v counts as unconfirmed: %v", err, got)
		}
	}
}

func TestAScriptCannotAllowAHostsCardThatHasChangedSinceItsPeek(t *testing.T) {
	c, host := answeringCore(t), new(editingHost)
	row, script := linkTo(t, c, host), c.as(gate.Script)
	for change, want := range []error{nil, errCardChanged} {
		card, err := script.Card(t.Context(), row.Query(status.Asked))
		if err != nil {
			t.Fatal(err)
		}
		host.version.Add(int32(change))
		if err := script.Do(t.Context(), status.Action{Verb: status.DoAnswer, Session: row.ID, Episode: card.Episode, Answer: status.Allow}); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
