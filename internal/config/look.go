package config

import (
	"fmt"
	"image/color"
	"slices"
	"time"

	"agentlight/internal/status"
)

// Hues are the names of the palette.
var Hues = []string{"red", "orange", "yellow", "green", "teal", "cyan", "blue", "purple", "pink", "white"}

// colours holds the 0xRRGGBB of each of Hues.
var colours = []uint32{0xff5f57, 0xff9a3d, 0xffd23f, 0x3ddc6f, 0x22c7b0, 0x5fd8ff, 0x5b96ff, 0xb48aff, 0xff80c4, 0xf0f1f5}

// HueColour returns the colour of one of Hues. Any other name is the grey of no light.
func HueColour(name string) color.NRGBA {
	rgb := uint32(0xa4a9b4)
	if i := slices.Index(Hues, name); i >= 0 {
		rgb = colours[i]
	}
	return color.NRGBA{R: byte(rgb >> 16), G: byte(rgb >> 8), B: byte(rgb), A: 255}
}

// Light holds the look of the three lights.
type Light struct {
	Style                     string
	Waiting, Working, Stopped string // one of Hues each
	StoppedFor                time.Duration
}

// Hue returns the name of the light's hue, or "" for a light that is off.
func (l Light) Hue(light status.Light) string {
	switch light {
	case status.Waiting:
		return l.Waiting
	case status.Working:
		return l.Working
	case status.Stopped:
		return l.Stopped
	default:
		return ""
	}
}

// Popin holds the pop-in's behaviour.
type Popin struct {
	On     string
	Hold   time.Duration
	Motion bool
	Hotkey Hotkey
}

func lookKeys() []Key {
	return []Key{
		choice("light.style", "classic", "draw three lamps, or only the lit one", []string{"classic", "minimal"},
			func(s *Settings) *string { return &s.Light.Style }),
		choice("light.waiting", "yellow", "the hue when an agent needs you", Hues,
			func(s *Settings) *string { return &s.Light.Waiting }),
		choice("light.working", "green", "the hue while an agent works", Hues,
			func(s *Settings) *string { return &s.Light.Working }),
		choice("light.stopped", "red", "the hue when an agent has stopped", Hues,
			func(s *Settings) *string { return &s.Light.Stopped }),
		duration("light.stopped_for", "10m", "how long an unseen stop drives the light", time.Second, 24*time.Hour,
			func(s *Settings) *time.Duration { return &s.Light.StoppedFor }),
		choice("popin.on", "all", "which changes bring the pop-in; attention means requests and stops", []string{"all", "attention", "requests", "never"},
			func(s *Settings) *string { return &s.Popin.On }),
		duration("popin.hold", "7s", "how long the pop-in stays", time.Second, 10*time.Minute,
			func(s *Settings) *time.Duration { return &s.Popin.Hold }),
		boolean("popin.motion", "true", "let the pop-in slide in and out",
			func(s *Settings) *bool { return &s.Popin.Motion }),
		hotkeySetting(),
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
