package terminal

import (
	"errors"
	"testing"
	"time"

	"agentlight/internal/proc"
	"agentlight/internal/wrapper"
)

type fakeWrapper struct {
	who   proc.ID
	modes wrapper.Screen
	typed chan string
}

func (w fakeWrapper) Identity() wrapper.Identity { return wrapper.Identity{Wrapper: w.who} }
func (w fakeWrapper) Screen() wrapper.Screen     { return w.modes }

func (fakeWrapper) RightsOf(int) wrapper.Rights { return wrapper.Rights{Read: true, Type: true} }

func (w fakeWrapper) Type(data []byte, _ time.Time) error {
	w.typed <- string(data)
	return nil
}

// wrapped returns a pane that the named program made, with the socket of a
// wrapper that is that program only if it is called agentlight.
func (s *stage) wrapped(owner string, modes wrapper.Screen) (Pane, chan string) {
	server, err := wrapper.Listen()
	s.check(err)
	s.Cleanup(func() { _ = server.Close() })
	pid, panes := s.host(owner, []string{"AGENTLIGHT_SOCKET=" + server.Path()})
	w := fakeWrapper{proc.Self(), modes, make(chan string, 2)}
	if info, _ := proc.Stat(pid); owner == "agentlight" {
		w.who = info.ID
	}
	go server.Serve(w)
	return s.locate(panes[0]), w.typed
}

func TestTheWrapperSpellsKeysAndPastesAsTheProgramAsked(t *testing.T) {
	for want, modes := range map[string]wrapper.Screen{
		"\x1b[Aa[201~\rb":                   {},
		"\x1bOA\x1b[200~a[201~\rb\x1b[201~": {BracketedPaste: true, ApplicationCursor: true},
	} {
		s := newStage(t)
		p, typed := s.wrapped("agentlight", modes)
		s.check(p.Press(t.Context(), Up))
		s.check(p.Paste(t.Context(), pasteable(t, "a\x1b[201~\r\nb\n")))
		if got := <-typed + <-typed; got != want {
			t.Errorf("typed %q, want %q", got, want)
		}
	}
}

func TestAnInheritedWrapperSocketTakesNoKeys(t *testing.T) {
	p, typed := newStage(t).wrapped("xterm", wrapper.Screen{})
	if err := p.Press(t.Context(), "y"); !errors.Is(err, ErrNoChannel) || len(typed) > 0 {
		t.Errorf("got %v, and %d keys arrived", err, len(typed))
	}
}
