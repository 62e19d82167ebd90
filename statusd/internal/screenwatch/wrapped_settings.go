package screenwatch

import (
	"context"
	"errors"
	"os"
	"slices"

	"agentlight/internal/config"
	"agentlight/internal/watch"
)

// watchSettings applies changes of the settings, and has the screen judged again by changed rules.
func (s *Wrapped) watchSettings(ctx context.Context) {
	watcher, err := watch.NewFiles()
	if err != nil {
		return // out of watches: the settings stay as they were at the start
	}
	defer watcher.Close()
	_ = os.MkdirAll(s.dirs.Config, 0o700) // or the watch would sit on a busy folder above it
	watcher.AddFile(s.dirs.Settings())
	watcher.Add(s.dirs.Rules())
	s.loadSettings() // they may have changed before the watch began
	for {
		select {
		case <-ctx.Done():
			return
		case <-watcher.Ready():
			if len(watcher.Take()) > 0 {
				s.loadSettings()
			}
		}
	}
}

// loadSettings applies config.toml. With screen.enabled off, nothing is read:
// the query is left to the user's terminal, and all that was seen is forgotten.
func (s *Wrapped) loadSettings() {
	settings, problems := config.Load(s.dirs.Settings())
	// A file that is broken halfway through an edit must not turn reading back on.
	if s.loaded && slices.ContainsFunc(problems, func(err error) bool { return errors.Is(err, config.ErrUnreadable) }) {
		return
	}
	s.loaded = true
	s.screen.SetBlind(!settings.Screen.Enabled)
	s.screen.TakeQueries(settings.Screen.Enabled)
	s.mu.Lock()
	if s.settings = settings.Screen; !s.settings.Enabled {
		s.program.forget()
		s.command, s.ending = command{}, ending{}
	}
	s.mu.Unlock()
	watch.Wake(s.said)
	watch.Wake(s.drawn)
}
