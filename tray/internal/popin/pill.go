package popin

import (
	"math"
	"time"

	"agentlight/internal/draw"
	"agentlight/internal/i18n"
	"agentlight/internal/status"
	"agentlight/internal/text"
)

// Sizes, in points.
const (
	headHeight = 40
	maxWidth   = 620
	lampRadius = 10
	sidePad    = 11 // from the edge to a lamp
	textPad    = 18 // from the last word to the edge
)

var (
	strong = TextStyle{Size: 13.5, Bold: true}
	plain  = TextStyle{Size: 13.5}
	small  = TextStyle{Size: 12.5}
	ticker = TextStyle{Size: 12.5, Tabular: true}
)

// Renderer draws the pill, and the list into which it grows, for one screen.
type Renderer struct {
	Theme  draw.Theme
	Words  i18n.Catalogue
	Setter *Typesetter
	Scale  float64 // pixels to a point
	// Width and Height are the room on the screen, in points.
	Width, Height float64
	Shadow        bool
}

// Sheet is the content of the pill or of the list, without its ground.
type Sheet struct {
	width, height float64
	canvas        draw.Canvas
	rows          []row
}

// row is where a session lies on a sheet.
type row struct {
	box draw.Rect
	id  string
}

func (r Renderer) widest() float64 { return min(maxWidth, r.Width-2*margin) }

func (r Renderer) newSheet(width, height float64) Sheet {
	width = 2 * math.Ceil(width/2) // so that pill and list share their centre
	return Sheet{width: width, height: height, canvas: draw.NewCanvas(width, height, r.Scale)}
}

// Pill draws the announcement of one session.
func (r Renderer) Pill(s status.Session, now time.Time) Sheet {
	const nameGap, stateGap = 7, 15
	left := r.lampsWidth() + 10
	room := r.widest() - left - textPad - nameGap - stateGap
	agent := r.Setter.Set(i18n.Agent(s), strong, room/3)
	state := r.Setter.Set(r.Words.SteadyState(s, now), strong, room/2)
	var tool TextLine
	if s.State == status.AwaitingInput && s.Kind == status.Permission && s.Tool != "" {
		tool = r.Setter.Set(i18n.Separator+text.Clean(s.Tool, 40), plain, room/5)
	}
	place := r.Setter.Set(i18n.Place(s), plain, room-agent.Width-state.Width-tool.Width)

	stateX := left + agent.Width + stateGap
	if place.Width > 0 {
		stateX += nameGap + place.Width
	}
	sheet := r.newSheet(stateX+state.Width+tool.Width+textPad, headHeight)
	c, y := sheet.canvas, headHeight/2.0
	r.lamps(c, draw.Steady(s.Light, s.State))
	agent.Draw(c, left, y, draw.Text)
	place.Draw(c, left+agent.Width+nameGap, y, draw.Mix(draw.Text, draw.Quiet, 0.35))
	state.Draw(c, stateX, y, r.Theme.Colour(s.Light))
	tool.Draw(c, stateX+state.Width, y, draw.Quiet)
	return sheet
}

const lampStep = 2*lampRadius + 4

// lampsWidth is where the lamps at the head end.
func (r Renderer) lampsWidth() float64 {
	if r.Theme.Minimal() {
		return sidePad + 2*lampRadius
	}
	return sidePad + 2*lampRadius + 2*lampStep
}

// lamps draws the traffic light at the head of a sheet.
func (r Renderer) lamps(c draw.Canvas, lit draw.Lamp) {
	at := draw.Point{X: sidePad + lampRadius, Y: headHeight / 2}
	lights := draw.Order
	if r.Theme.Minimal() {
		lights = []status.Light{lit.Light}
	}
	for _, light := range lights {
		if light != lit.Light {
			c.Fill(draw.Circle(at, lampRadius-2), r.Theme.Dimmed(light))
		} else {
			if light != status.Off {
				c.Blur(draw.Circle(at, lampRadius), 8, draw.Fade(r.Theme.Colour(light), 0.5))
			}
			r.Theme.Draw(c, lit, at, lampRadius)
		}
		at.X += lampStep
	}
}
