// Package draw paints the lamps and shapes that the icon, the pop-in and notifications share.
package draw

import (
	"image/color"

	"agentlight/internal/config"
	"agentlight/internal/status"
)

// The colours that no setting changes. Each of the texts, and each hue as text,
// keeps a contrast of 4.5 to 1 on Panel and on Hover.
var (
	Panel = Hex(0x16171c)
	Hover = Hex(0x272930)
	Text  = Hex(0xf5f6f8)
	Quiet = Hex(0xa4a9b4)

	ink   = Hex(0x111217) // a glyph on a lit lamp
	unlit = Hex(0x3d404a)
	rim   = Hex(0x8d929d) // parts the icon from a dark bar
)

// Order is the lamps' order on a traffic light.
var Order = []status.Light{status.Stopped, status.Waiting, status.Working}

// Theme draws in the user's style and hues.
type Theme config.Light

// Minimal reports whether only the lit lamp is drawn.
func (t Theme) Minimal() bool { return t.Style == "minimal" }

// Colour returns the colour of the light, for its lamp and for words about it.
func (t Theme) Colour(light status.Light) color.NRGBA {
	return config.HueColour(config.Light(t).Hue(light))
}

// Lamp is one lamp with its glyph. A stop that was seen keeps its state's glyph
// while its light is off.
type Lamp struct {
	Light status.Light
	State status.State
	Count int // above one, it takes the glyph's place
	// The tray icon has a mark for a stop that a more urgent light hides, and one for a problem.
	Unseen, Problem bool
}

// Draw paints the lamp.
func (t Theme) Draw(c Canvas, lamp Lamp, centre Point, radius float64) {
	face, mark := t.Colour(lamp.Light), ink
	if lamp.Light == status.Off {
		face, mark = unlit, Mix(Quiet, Text, 0.3)
	}
	c.Fill(Circle(centre, radius), face)
	c.strokes(glyph(lamp), centre, radius, mark)
}

func (c Canvas) strokes(lines []stroke, centre Point, radius float64, colour color.NRGBA) {
	for _, line := range lines {
		points := make([]Point, len(line.points))
		for i, p := range line.points {
			points[i] = Point{X: centre.X + p.X*radius, Y: centre.Y + p.Y*radius}
		}
		c.Fill(Stroke(line.width*radius, points...), colour)
	}
}

// Dimmed returns the colour of a light's lamp while it is not the lit one.
func (t Theme) Dimmed(light status.Light) color.NRGBA {
	return Mix(Panel, t.Colour(light), 0.25)
}
