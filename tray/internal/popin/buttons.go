package popin

import (
	"slices"
	"strconv"
	"time"

	"agentlight/internal/draw"
	"agentlight/internal/status"
)

const (
	buttonHeight = 26
	buttonPad    = 14
	buttonGap    = 8
	// steadyFor is how long a button must have stood still before it takes a click.
	steadyFor = 500 * time.Millisecond
)

// button is an answer on a sheet. Two are equal if a person could not tell them apart.
type button struct {
	Session, Episode, Digest, Answer string // the answer, to the very card above it
	box                              draw.Rect
	sheetWidth                       float64 // the list is centred, so a new width moves everything
}

// label is a button that has yet to be placed.
type label struct {
	answer string
	words  TextLine
}

// labels sets the answers that a card offers. Deny comes last, so that it has
// the same place with or without Allow.
func (r Renderer) labels(d status.Card, inView bool, width float64) (labels []label) {
	room := (width+buttonGap)/float64(max(len(d.Answers), 1)) - buttonGap - 2*buttonPad - 1
	for _, a := range d.Answers {
		words := r.Words.Say("request." + a)
		if number, _ := strconv.Atoi(a); number > 0 && number <= len(d.Options) {
			words = a + ". " + d.Options[number-1]
		}
		if inView && a != status.AllowSession || a == status.Deny {
			labels = append(labels, label{a, r.Setter.Set(words, TextStyle{Size: small.Size, Bold: true}, room)})
		}
	}
	return labels
}

// drawButtons puts a card's buttons at the right end of a box.
func (r Renderer) drawButtons(sheet *Sheet, e Entry, labels []label, box draw.Rect) {
	x := box.X + box.W + buttonGap
	for _, l := range labels {
		x -= l.words.Width + 2*buttonPad + buttonGap
	}
	for _, l := range labels {
		b := button{
			Session: e.Card.Session, Episode: e.Card.Episode, Digest: e.Card.Digest, Answer: l.answer, sheetWidth: sheet.width,
			box: draw.Rect{X: x, Y: box.Y, W: l.words.Width + 2*buttonPad, H: buttonHeight},
		}
		ground, ink := r.Theme.Colour(status.Waiting), draw.Panel
		if l.answer == status.Deny {
			ground, ink = draw.Mix(draw.Panel, draw.Text, 0.2), draw.Text
		}
		sheet.canvas.Fill(draw.Rounded(b.box, 7), ground)
		l.words.Draw(sheet.canvas, x+buttonPad, box.Y+buttonHeight/2, ink)
		sheet.buttons = append(sheet.buttons, b)
		x += b.box.W + buttonGap
	}
}

// buttonAt returns the button at a point of the sheet's frame.
func (s Sheet) buttonAt(p draw.Point) (button, bool) {
	p.X, p.Y = p.X-margin, p.Y-gap
	i := slices.IndexFunc(s.buttons, func(b button) bool { return b.box.Contains(p) })
	if i < 0 {
		return button{}, false
	}
	return s.buttons[i], true
}

// steadiness holds since when each button on the screen has stood still.
type steadiness map[button]time.Time

// saw takes in the buttons of a picture that is at rest, or none for one that moves.
func (s steadiness) saw(buttons []button, now time.Time) steadiness {
	next := steadiness{}
	for _, b := range buttons {
		next[b] = now
		if since, stood := s[b]; stood {
			next[b] = since
		}
	}
	return next
}

// takes reports whether a click counts. One that comes too soon starts the time again, so
// that neither a double click nor a run of clicks that was meant for something else gets through.
func (s steadiness) takes(b button, now time.Time) bool {
	since, stands := s[b]
	for other := range s {
		s[other] = now
	}
	return stands && now.Sub(since) >= steadyFor
}
