package popin

import (
	"slices"
	"strings"

	"agentlight/internal/draw"
	"agentlight/internal/status"
)

const (
	cardWidth  = 560 // the least for a list that has a card
	cardLines  = 8
	lineHeight = 18
	cardPad    = 8
	// maxCardText is more characters than a card's lines can hold.
	maxCardText = 2000
)

var literal = TextStyle{Size: 12.5, Literal: true}

// card is what a request asks, under its row.
type card struct {
	lines  []TextLine
	hint   TextLine
	labels []label
}

// newCard sets a request within a width and a height. It is empty if not one line fits.
func (r Renderer) newCard(s status.Session, d status.Card, width, height float64) card {
	var c card
	limit := min(cardLines, int((height-4*cardPad-buttonHeight)/lineHeight))
	if s.Light != status.Waiting || d.Source == "" || limit < 1 {
		return c
	}
	if d.Source == status.FromScreen {
		rows := strings.Split(d.Text, "\n")
		for _, row := range rows[max(len(rows)-limit, 0):] {
			c.lines = append(c.lines, r.Setter.Set(row, literal, width-2*cardPad))
		}
		c.labels = r.labels(d, false, width)
		return c
	}
	asked := strings.ReplaceAll(d.Text, "\t", "    ")
	if d.Kind == status.Permission && d.Tool != "" {
		asked = strings.TrimSuffix(d.Tool+": "+asked, ": ")
	}
	var inView bool
	c.lines, inView = r.wrap(asked, width-2*cardPad, limit)
	inView = inView && d.Whole
	c.labels = r.labels(d, inView, width)
	if !inView {
		c.hint = r.Setter.Set(r.Words.Say("request.open"), small, width*2/3)
	}
	return c
}

// wrap sets text on at most limit lines, and reports whether all of it can be read there.
func (r Renderer) wrap(text string, width float64, limit int) (lines []TextLine, whole bool) {
	runes := []rune(text)
	whole = len(runes) <= maxCardText
	paragraphs := strings.Split(string(runes[:min(len(runes), maxCardText)]), "\n")
	for i, paragraph := range paragraphs {
		set, all := r.Setter.Wrap(paragraph, literal, width, limit-len(lines))
		if len(lines)+len(set) >= limit && i+1 < len(paragraphs) {
			set, _ = r.Setter.Wrap(paragraph+" …", literal, width, limit-len(lines))
			return slices.Concat(lines, set), false
		}
		lines, whole = append(lines, set...), whole && all
	}
	return lines, whole
}

func (c card) textHeight() float64 { return float64(len(c.lines))*lineHeight + 2*cardPad }

func (c card) height() float64 {
	switch {
	case len(c.lines) == 0:
		return 0
	case c.hint.Width > 0 || len(c.labels) > 0:
		return c.textHeight() + buttonHeight + 2*cardPad
	}
	return c.textHeight() + cardPad
}

// drawCard paints an entry's card from the top of a box.
func (r Renderer) drawCard(sheet *Sheet, e Entry, c card, box draw.Rect) {
	if len(c.lines) == 0 {
		return
	}
	box.H = c.textHeight()
	sheet.canvas.Fill(draw.Rounded(box, 6), draw.Fade(draw.Text, 0.06))
	for i, line := range c.lines {
		line.Draw(sheet.canvas, box.X+cardPad, box.Y+cardPad+(float64(i)+0.5)*lineHeight, draw.Text)
	}
	box.Y += box.H + cardPad
	c.hint.Draw(sheet.canvas, box.X+cardPad, box.Y+buttonHeight/2, draw.Quiet)
	r.drawButtons(sheet, e, c.labels, box)
}
