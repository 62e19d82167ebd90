package popin

import (
	"image/color"
	"slices"
	"time"

	"agentlight/internal/draw"
	"agentlight/internal/status"
)

const (
	buttonHeight = 28
	buttonPad    = 14
	buttonGap    = 8
	// steadyFor is how long a button must have stood still before it can be pressed.
	steadyFor = 500 * time.Millisecond
)

// control is something that the user can press. One on a card names that very card.
type control struct {
	kind             controlKind
	session, digest  string
	answer           string
	question, option int
}

type controlKind int

const (
	noControl   controlKind = iota
	jumpTo                  // a row
	openIt                  // the line that stands for a closed card
	dismissIt               // a row's cross
	pickOption              // it sends nothing
	answerThere             // a choice that needs text
	scrollDown
	giveAnswer
)

// target is a control on a sheet. Two are equal if a person could not tell them apart.
type target struct {
	control
	box        draw.Rect
	sheetWidth float64 // the list is centred, so a new width moves everything
}

func (s *Sheet) add(c control, box draw.Rect) { s.targets = append(s.targets, target{c, box, s.width}) }

// targetAt returns the topmost control at a point of the sheet's frame.
func (s Sheet) targetAt(p draw.Point) target {
	p.X, p.Y = p.X-margin, p.Y-gap
	for _, t := range slices.Backward(s.targets) {
		if t.box.Contains(p) {
			return t
		}
	}
	return target{}
}

// drawFoot puts a card's answers at the right of a box. At the left stands the way to the rest of it, or else a hint.
func (r Renderer) drawFoot(sheet *Sheet, c *openCard, box draw.Rect) {
	answers, style := c.answers(), TextStyle{Size: small.Size, Bold: true}
	var more TextLine
	room := box.W
	if below := c.below(); below > 0 {
		more = r.Setter.Set(r.Words.Count("request.more", below), style, box.W/4)
		more.Width += signWidth // for its arrow
		room -= more.Width + 2*buttonPad + buttonGap
	}
	labels, x := make([]TextLine, len(answers)), box.X+box.W+buttonGap
	for i, answer := range answers {
		labels[i] = r.Setter.Set(r.Words.Say(phraseOf(c.Card, answer)), style, shareOf(answer, len(answers))*room-2*buttonPad-buttonGap)
		x -= labels[i].Width + 2*buttonPad + buttonGap
	}
	plainGround := draw.Mix(draw.Panel, draw.Text, 0.2)
	if more.Width > 0 {
		width := r.drawButton(sheet, control{kind: scrollDown, session: c.Session, digest: c.Digest}, more, box.X, box.Y, draw.Mix(draw.Panel, draw.Text, 0.1), draw.Text)
		tip := draw.Point{X: box.X + width - buttonPad - 4, Y: box.Y + buttonHeight/2 + 2}
		sheet.canvas.Fill(draw.Stroke(1.6, draw.Point{X: tip.X - 4, Y: tip.Y - 4}, tip, draw.Point{X: tip.X + 4, Y: tip.Y - 4}), draw.Text)
	} else if hint := c.hint(); hint != "" {
		r.Setter.Set(r.Words.Say(hint), small, x-box.X-buttonGap-cardPad).Draw(sheet.canvas, box.X+cardPad, box.Y+buttonHeight/2, draw.Quiet)
	}
	for i, answer := range answers {
		ground, ink := r.Theme.Colour(status.Waiting), draw.Panel
		switch answer {
		case status.Deny:
			ground, ink = plainGround, draw.Text
		case status.AllowSession:
			ground, ink = draw.Mix(draw.Panel, ground, 0.2), ground
		}
		x += r.drawButton(sheet, control{kind: giveAnswer, session: c.Session, digest: c.Digest, answer: answer}, labels[i], x, box.Y, ground, ink) + buttonGap
	}
}

// phraseOf is the key of a phrase that a plan words in its own way.
func phraseOf(card status.Card, name string) string {
	if card.Form == status.FormPlan {
		return "plan." + name
	}
	return "request." + name
}

// shareOf is the most of the foot that a button may take. That for the session has the longest words.
func shareOf(answer string, buttons int) float64 {
	if buttons < 3 || answer == status.AllowSession {
		return 0.5
	}
	return 0.25
}

func (r Renderer) drawButton(sheet *Sheet, c control, label TextLine, x, y float64, ground, ink color.NRGBA) (width float64) {
	box := draw.Rect{X: x, Y: y, W: label.Width + 2*buttonPad, H: buttonHeight}
	sheet.canvas.Fill(draw.Rounded(box, 7), ground)
	label.Draw(sheet.canvas, x+buttonPad, y+buttonHeight/2, ink)
	sheet.add(c, box)
	return box.W
}

// steadiness holds since when each control on the screen has stood still.
type steadiness map[target]time.Time

// saw takes in the controls of a picture that is at rest.
func (s steadiness) saw(targets []target, now time.Time) steadiness {
	next := steadiness{}
	for _, t := range targets {
		next[t] = now
		if since, stood := s[t]; stood {
			next[t] = since
		}
	}
	return next
}

// takes reports whether a press counts. One that comes too soon starts the time again, so
// that neither a double click nor a run of presses that was meant for something else gets through.
func (s steadiness) takes(t target, now time.Time) bool {
	since, stands := s[t]
	for other := range s {
		s[other] = now
	}
	return stands && now.Sub(since) >= steadyFor
}
