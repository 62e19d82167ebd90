package config

import (
	"fmt"
	"time"
)

// Hues are the names of the palette.
var Hues = []string{"red", "orange", "yellow", "green", "teal", "cyan", "blue", "purple", "pink", "white"}

// Light holds the look of the three lights.
type Light struct {
	Style                     string
	Waiting, Working, Stopped string // one of Hues each
	StoppedFor                time.Duration
}

// Popin holds the pop-in's behaviour.
type Popin struct {
	On     string
	Hold   time.Duration
	Motion bool
}

func lookKeys() []Key {
	return []Key{
		choice("light.style", "classic", "three lamps, or only the lit one", []string{"classic", "minimal"},
			func(s *Settings) *string { return &s.Light.Style }),
		choice("light.waiting", "yellow", "the hue when an agent needs you", Hues,
			func(s *Settings) *string { return &s.Light.Waiting }),
		choice("light.working", "green", "the hue while an agent works", Hues,
			func(s *Settings) *string { return &s.Light.Working }),
		choice("light.stopped", "red", "the hue when an agent has stopped", Hues,
			func(s *Settings) *string { return &s.Light.Stopped }),
		duration("light.stopped_for", "10m", "how long an unseen stop drives the light", time.Second, 24*time.Hour,
			func(s *Settings) *time.Duration { return &s.Light.StoppedFor }),
		choice("popin.on", "all", "which changes bring the pop-in", []string{"all", "attention", "never"},
			func(s *Settings) *string { return &s.Popin.On }),
		duration("popin.hold", "7s", "how long the pop-in stays", time.Second, 10*time.Minute,
			func(s *Settings) *time.Duration { return &s.Popin.Hold }),
		boolean("popin.motion", "true", "slide in and out",
			func(s *Settings) *bool { return &s.Popin.Motion }),
	}
}

// hueOwner returns an error if another light than the named one has its hue.
func (l Light) hueOwner(name string) error {
	hues := map[string]string{"light.waiting": l.Waiting, "light.working": l.Working, "light.stopped": l.Stopped}
	for other, hue := range hues {
		if other != name && hue == hues[name] {
			return fmt.Errorf("%s already has %s, and two lights cannot share a hue", other, hue)
		}
	}
	return nil
}
