package screenwatch

import (
	"context"
	"os"
	"strings"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/proc"
	"agentlight/internal/screenrules"
	"agentlight/internal/status"
	"agentlight/internal/watch"
	"agentlight/internal/wrapper"
	"agentlight/statusd/internal/resolve"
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
		Publish: func(observation *resolve.Observation) { s.published.put(status.FromScreen, observation) },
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

func (c control) RightsOf(pid int) wrapper.Rights {
	return c.gate(pid, c.socketPath(), func(agent string) bool {
		library, _ := c.setup()
		rules, err := library.Rules(agent)
		now := c.screen.Look()
		return err == nil && rules.Judge(screenrules.Screen{Text: now.Text, Title: now.Title, Alt: now.Modes.Alternate()}).State == screenrules.Blocked
	})
}

func (c control) Identity() wrapper.Identity {
	return wrapper.Identity{Wrapper: proc.Self(), Child: c.child}
}

func (c control) Screen() wrapper.Screen {
	v := c.screen.Look()
	return wrapper.Screen{
		Text: v.Text, Styled: c.screen.Styled(), Title: v.Title,
		Alternate: v.Modes.Alternate(), BracketedPaste: v.Modes.BracketedPaste(), ApplicationCursor: v.Modes.ApplicationCursor(),
	}
}

func (c control) Type(data []byte, deadline time.Time) error { return c.terminal.Type(data, deadline) }

// watchFiles applies changes of the settings and rules, and has deleted evidence written again.
func (s *Wrapped) watchFiles(ctx context.Context) {
	watcher := watch.NewFiles()
	defer watcher.Close()
	_ = os.MkdirAll(s.dirs.Config, 0o700) // or the watch would sit on a busy folder above it
	watcher.AddFile(s.dirs.Settings())
	watcher.Add(s.dirs.Rules())
	_ = os.MkdirAll(s.dirs.Evidence(), 0o700)
	watcher.Add(s.dirs.Evidence())
	s.loadSettings() // they may have changed before the watch began
	for {
		select {
		case <-ctx.Done():
			return
		case <-watcher.Ready():
			for _, path := range watcher.Take() {
				if strings.HasPrefix(path, s.dirs.Evidence()) {
					s.published.writer.Changed(path)
				} else {
					s.loadSettings()
				}
			}
		}
	}
}

// loadSettings applies config.toml. With screen.enabled off, nothing is read:
// the query is left to the user's terminal, and all that was seen is forgotten.
func (s *Wrapped) loadSettings() {
	settings, _ := s.keeper.Load(s.dirs.Settings()) // a warning would land in the middle of the user's program
	s.screen.SetBlind(!settings.Screen.Enabled)
	s.screen.TakeQueries(settings.Screen.Enabled)
	s.mu.Lock()
	s.settings = settings.Screen
	if !s.settings.Enabled {
		s.program.forget()
		s.command, s.ending = command{}, ending{}
	}
	s.mu.Unlock()
	watch.Wake(s.said)
	watch.Wake(s.drawn)
}
