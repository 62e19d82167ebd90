package screenwatch

import (
	"context"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/proc"
	"agentlight/internal/screenrules"
	"agentlight/internal/status"
	"agentlight/internal/wrapper"
	"agentlight/statusd/internal/evidence"
)

// A picture that was slow to draw earns a rest, so that under a flood drawing
// takes a tenth of one core and not all of it.
const (
	restFactor = 9
	maxRest    = 2 * time.Second
)

func (s *Wrapped) followScreen(ctx context.Context) {
	var rested time.Time
	Follow(ctx, Terminal{
		Root: s.child.PID, Pane: s.pane, Agent: s.agent, Changed: s.drawn, Setup: s.setup,
		Read: func() (View, error) {
			time.Sleep(time.Until(rested))
			began := time.Now()
			v := s.screen.Look()
			rested = time.Now().Add(min(restFactor*time.Since(began), maxRest))
			return View{Screen: screenrules.Screen{Text: v.Text, Title: v.Title, Alt: v.Modes.Alternate()}, Entered: v.Entered}, nil
		},
		Publish: func(sighting *evidence.Observation) { s.board.put(status.FromScreen, sighting) },
	})
}

// setup returns the rules as they are on disk now, and the settings.
func (s *Wrapped) setup() (*screenrules.Library, config.Screen) {
	s.mu.Lock()
	library, settings := s.library, s.settings
	s.mu.Unlock()
	if settings.Enabled {
		library = library.Refresh()
		s.mu.Lock()
		s.library = library
		s.mu.Unlock()
	}
	return library, settings
}

// control answers on the socket.
type control struct{ *Wrapped }

func (c control) Identity() wrapper.Identity {
	return wrapper.Identity{Wrapper: proc.Self(), Child: c.child}
}

func (c control) Screen() wrapper.Screen {
	v := c.screen.Look()
	return wrapper.Screen{
		Text: v.Text, Title: v.Title,
		Alternate: v.Modes.Alternate(), BracketedPaste: v.Modes.BracketedPaste(), ApplicationCursor: v.Modes.ApplicationCursor(),
	}
}

func (c control) Type(data []byte, deadline time.Time) error { return c.terminal.Type(data, deadline) }
