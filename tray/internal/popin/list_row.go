package popin

import (
	"image/color"
	"time"

	"agentlight/internal/draw"
	"agentlight/internal/status"
	"agentlight/internal/text"
)

const (
	rowLamp    = 8
	rowText    = sidePad + 2*lampRadius + 10
	columnGap  = 14
	ageWidth   = 34
	gaugeWidth = 22
	crossWidth = 20
)

// rowTable holds the words of the rows' first lines, in columns.
type rowTable struct {
	names, titles, contexts, states []TextLine
	nameWidth, stateWidth           float64
	// right is the room that the columns after the state take.
	right, width float64
}

func (r Renderer) setRows(entries []Entry, now time.Time) (t rowTable) {
	t.right = columnGap + ageWidth + crossWidth + sidePad
	for _, e := range entries {
		if e.ContextPercent != nil {
			t.right = 2*columnGap + gaugeWidth + ageWidth + crossWidth + sidePad - 6
		}
	}
	room := r.widest() - rowText - 2*columnGap - t.right
	for i, e := range entries {
		t.names = append(t.names, r.Setter.Set(r.fitName(e.Session, room/3), strong, room/3))
		t.states = append(t.states, r.Setter.Set(r.stateOf(e, now), small, room/3))
		t.nameWidth, t.stateWidth = max(t.nameWidth, t.names[i].Width), max(t.stateWidth, t.states[i].Width)
	}
	room -= t.nameWidth + t.stateWidth
	var middle float64
	for _, e := range entries {
		// The title says which task it is. The agent and the branch take what it leaves, and at least two fifths.
		context, title := e.Context(), status.Beside(e.Name, e.Card.Title)
		if title != "" && context != "" {
			context = status.Separator + context
		}
		set := r.Setter.Set(title, plain, room-min(r.Setter.Set(context, plain, room).Width, room*2/5))
		rest := r.Setter.Set(context, plain, room-set.Width)
		t.titles, t.contexts, middle = append(t.titles, set), append(t.contexts, rest), max(middle, set.Width+rest.Width)
	}
	t.width = r.widest() - room + middle
	return t
}

func (r Renderer) stateOf(e Entry, now time.Time) string {
	if e.Outcome != "" {
		return r.Words.Say(e.Outcome)
	}
	return e.Doing(r.Words, now) + e.DoubtMark()
}

// finished tints the words of a finish. It has the same lamp as a failure, and must not read as one.
var finished = draw.Hex(0x9ecbff)

func (r Renderer) tintOf(s status.Session) color.NRGBA {
	if s.State == status.Done {
		return finished
	}
	return r.Theme.Colour(s.Light)
}

func (r Renderer) drawRowLine(sheet *Sheet, e Entry, t rowTable, i int, box draw.Rect, now time.Time) {
	c, y := sheet.canvas, box.Y+rowHeight/2
	name, title, tint := draw.Text, secondary, r.tintOf(e.Session)
	if e.Outcome != "" {
		tint = draw.Text
	} else if e.Light == status.Off {
		name, title = draw.Quiet, draw.Quiet
	}
	r.Theme.Draw(c, draw.Lamp{Light: e.Light, State: e.State}, draw.Point{X: sidePad + lampRadius, Y: y}, rowLamp)
	t.names[i].Draw(c, rowText, y, name)
	x := rowText + t.nameWidth + columnGap
	t.titles[i].Draw(c, x, y, title)
	t.contexts[i].Draw(c, x+t.titles[i].Width, y, draw.Mix(draw.Quiet, draw.Panel, 0.15))
	x = sheet.width - t.right
	t.states[i].Draw(c, x-t.stateWidth, y, tint)
	if e.ContextPercent != nil {
		drawGauge(c, draw.Rect{X: x + columnGap, Y: y - 2, W: gaugeWidth, H: 4}, float64(*e.ContextPercent))
	}
	x = sheet.width - sidePad - crossWidth
	age := r.Setter.Set(text.Span(now.Sub(e.Since)), ticker, ageWidth+columnGap)
	age.Draw(c, x-age.Width, y, draw.Quiet)
	sheet.add(control{kind: jumpTo, session: e.ID}, box)
	if e.Light == status.Waiting || e.Light == status.Stopped || e.Unsure {
		mid, faint := x+crossWidth/2+3, draw.Mix(draw.Quiet, draw.Panel, 0.4)
		c.Fill(draw.Stroke(1.3, draw.Point{X: mid - 3, Y: y - 3}, draw.Point{X: mid + 3, Y: y + 3}), faint)
		c.Fill(draw.Stroke(1.3, draw.Point{X: mid - 3, Y: y + 3}, draw.Point{X: mid + 3, Y: y - 3}), faint)
		sheet.add(control{kind: dismissIt, session: e.ID, digest: e.Episode}, draw.Rect{X: mid - 10, Y: y - 10, W: 20, H: 20})
	}
}

// drawGauge shows how much of something is used up.
func drawGauge(c draw.Canvas, box draw.Rect, percent float64) {
	ink := draw.Quiet
	if percent >= 90 {
		ink = removed
	} else if percent >= 75 {
		ink = caution
	}
	box.Y = c.Snap(box.Y)
	c.Fill(draw.Rounded(box, box.H/2), draw.Fade(draw.Text, 0.14))
	box.W = max(box.W*min(percent, 100)/100, box.H)
	c.Fill(draw.Rounded(box, box.H/2), ink)
}
