package popin

import (
	"image/color"
	"math"
	"slices"
	"strings"
	"time"

	"agentlight/internal/draw"
	"agentlight/internal/i18n"
	"agentlight/internal/status"
)

// Sizes, in points.
const (
	headHeight = 40
	maxWidth   = 720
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
	// Page is set while choices that need text open the page.
	Page bool
}

// Sheet is the content of the pill or of the list, without its ground.
type Sheet struct {
	width, height float64
	canvas        draw.Canvas
	rows          []row
	targets       []target // in the order in which they are read
}

// row is where a session lies on a sheet.
type row struct {
	box draw.Rect
	id  string
}

func (r Renderer) widest() float64 { return min(maxWidth, r.Width-2*margin) }

// evenWidth lets pill and list share their centre.
func evenWidth(width float64) float64 { return 2 * math.Ceil(width/2) }

func (r Renderer) newSheet(width, height float64) Sheet {
	width, height = evenWidth(width), math.Ceil(height)
	return Sheet{width: width, height: height, canvas: draw.NewCanvas(width, height, r.Scale)}
}

// phrase is a part of the pill's line.
type phrase struct {
	words  string
	style  TextStyle
	colour color.NRGBA
	gap    float64 // before it
	share  float64 // the most that it takes of the line; 0 for what the others leave
}

var secondary = draw.Mix(draw.Text, draw.Quiet, 0.7)

// Pill draws the announcement of one session, or sums up several, given most urgent first.
func (r Renderer) Pill(sessions []status.Session, now time.Time) Sheet {
	s := sessions[0]
	lamp, colour := draw.Steady(s.Light, s.State), r.tintOf(s)
	if len(sessions) == 1 {
		var tool string
		if s.Light == status.Waiting && s.Particulars(r.Words, now) != "" {
			tool = status.Separator + s.Particulars(r.Words, now)
		}
		return r.line(lamp,
			phrase{r.fitName(s, r.widest()*0.3), strong, draw.Text, 0, 0.4}, phrase{s.Context(), plain, secondary, 8, 0},
			phrase{s.DoingSteadily(r.Words, now), strong, colour, 15, 0.38}, phrase{tool, plain, draw.Quiet, 0, 0.16})
	}
	var counts status.Counts
	var names []string
	for _, s := range sessions {
		counts.Add(s, 1)
		names = append(names, s.Label())
	}
	return r.line(lamp,
		phrase{strings.Join(names, ", "), strong, draw.Text, 0, 0}, phrase{counts.RollUp(r.Words), strong, colour, 15, 0.6})
}

// fitName cuts a long name in the middle, since its end is what tells it from a like one.
func (r Renderer) fitName(s status.Session, width float64) string {
	name := s.Label()
	whole := []rune(name)
	for keep := min(len(whole)/2, 30); keep > 1 && r.Setter.Set(name, strong, math.MaxInt16).Width > width; keep-- {
		name = string(whole[:keep]) + "…" + string(whole[len(whole)-keep:])
	}
	return name
}

// Offer draws a pill that is about no session.
func (r Renderer) Offer(words string) Sheet {
	return r.line(draw.Lamp{Light: status.Waiting, State: status.AwaitingInput},
		phrase{r.Words.Say("offer.title"), strong, draw.Text, 0, 0.4}, phrase{words, plain, r.Theme.Colour(status.Waiting), 15, 0})
}

// line draws the lamps and the phrases, each cut to its room.
func (r Renderer) line(lamp draw.Lamp, phrases ...phrase) Sheet {
	phrases = slices.DeleteFunc(phrases, func(p phrase) bool { return p.words == "" })
	x := r.lampsWidth() + 10
	room := r.widest() - x - textPad
	for _, p := range phrases {
		room -= p.gap
	}
	set, spare := make([]TextLine, len(phrases)), room
	for i, p := range phrases {
		if p.share > 0 {
			set[i] = r.Setter.Set(p.words, p.style, room*p.share)
			spare -= set[i].Width
		}
	}
	if i := slices.IndexFunc(phrases, func(p phrase) bool { return p.share == 0 }); i >= 0 {
		set[i] = r.Setter.Set(phrases[i].words, phrases[i].style, spare)
		spare -= set[i].Width
	}
	sheet := r.newSheet(r.widest()-spare, headHeight)
	r.lamps(sheet.canvas, lamp)
	for i, p := range phrases {
		set[i].Draw(sheet.canvas, x+p.gap, headHeight/2.0, p.colour)
		x += p.gap + set[i].Width
	}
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
