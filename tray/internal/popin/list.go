package popin

import (
	"slices"
	"strings"
	"time"

	"agentlight/internal/draw"
	"agentlight/internal/status"
	"agentlight/internal/text"
)

// maxRows is the most sessions that the list shows.
const maxRows = 10

const (
	rowHeight  = 32
	moreHeight = 28
	listPad    = 6 // round the rows
	rowLamp    = 8
	rowText    = sidePad + 2*lampRadius + 10
	columnGap  = 16
	ageWidth   = 42
)

// cells are the words of one row.
type cells struct {
	name, context, state TextLine
	card                 card
	height               float64
}

// Entry is a session in the list.
type Entry struct {
	status.Session
	Card   status.Card
	Height float64 // the least for its row, so that those below it stay where they are
}

// List draws the first sessions under the roll-up. It is at least as wide as the
// pill that it grows from, so that it stays under the pointer.
func (r Renderer) List(snapshot status.Snapshot, sessions []Entry, from Sheet, now time.Time) Sheet {
	tallest := r.Height - gap - margin - headHeight - 2*listPad - moreHeight
	sessions = sessions[:min(len(sessions), maxRows, max(int(tallest/rowHeight), 1))]

	room := r.widest() - rowText - 3*columnGap - ageWidth - textPad
	table := make([]cells, len(sessions))
	var names, contexts, states float64
	for i, s := range sessions {
		table[i].name = r.Setter.Set(r.fitName(s.Session, room*2/5), strong, room*2/5)
		table[i].state = r.Setter.Set(s.Session.Doing(r.Words, now), small, room*2/5)
		names, states = max(names, table[i].name.Width), max(states, table[i].state.Width)
	}
	for i, s := range sessions {
		table[i].context = r.Setter.Set(s.context(), plain, room-names-states)
		contexts = max(contexts, table[i].context.Width)
	}
	headX := r.lampsWidth() + 10
	rollUp := snapshot.Counts.RollUp(r.Words)
	urgent, _, _ := strings.Cut(rollUp, status.Separator)
	head := r.Setter.Set(urgent, strong, r.widest()-headX-textPad)
	tail := r.Setter.Set(rollUp[len(urgent):], plain, r.widest()-headX-textPad-head.Width)

	width, height := max(from.width, headX+head.Width+tail.Width+textPad), float64(headHeight)
	if len(sessions) > 0 {
		// The floor keeps the list from changing width with every word of state.
		width = max(width, r.widest()-room+names+contexts+states, min(440, r.widest()))
		height += 2 * listPad
	}
	if slices.ContainsFunc(sessions, func(s Entry) bool { return s.Light == status.Waiting && s.Card.Source != "" }) {
		width = max(width, min(cardWidth, r.widest()))
	}
	more := snapshot.Counts.Total()
	for i, s := range sessions {
		if i > 0 && tallest < rowHeight {
			sessions = sessions[:i]
			break
		}
		table[i].card = r.newCard(s.Session, s.Card, width-rowText-textPad, tallest-rowHeight)
		table[i].height = max(rowHeight+table[i].card.height(), min(s.Height, tallest))
		height, tallest = height+table[i].height, tallest-table[i].height
		if s.State != ended {
			more--
		}
	}
	if more > 0 {
		height += moreHeight
	}
	sheet := r.newSheet(width, height)
	c := sheet.canvas
	r.lamps(c, draw.Steady(snapshot.Light, snapshot.State))
	head.Draw(c, headX, headHeight/2, draw.Text)
	tail.Draw(c, headX+head.Width, headHeight/2, draw.Quiet)
	if len(sessions) > 0 {
		c.Fill(draw.Rounded(draw.Rect{Y: headHeight, W: sheet.width, H: hairline(c)}, 0), draw.Fade(draw.Text, 0.09))
	}

	right := sheet.width - textPad
	box := draw.Rect{X: listPad, Y: headHeight + listPad, W: sheet.width - 2*listPad}
	for i, s := range sessions {
		y := box.Y + rowHeight/2
		name, context := draw.Text, secondary
		if s.Light == status.Off {
			name, context = draw.Quiet, draw.Quiet
		}
		r.Theme.Draw(c, draw.Lamp{Light: s.Light, State: s.State}, draw.Point{X: sidePad + lampRadius, Y: y}, rowLamp)
		table[i].name.Draw(c, rowText, y, name)
		table[i].context.Draw(c, rowText+names+columnGap, y, context)
		table[i].state.Draw(c, right-ageWidth-columnGap-states, y, r.Theme.Colour(s.Light))
		age := r.Setter.Set(text.Span(now.Sub(s.Since)), ticker, ageWidth+columnGap/2)
		age.Draw(c, right-age.Width, y, draw.Quiet)
		r.drawCard(&sheet, s, table[i].card, draw.Rect{X: rowText, Y: box.Y + rowHeight, W: right - rowText})
		box.H = table[i].height
		sheet.rows = append(sheet.rows, row{box, s.ID})
		box.Y += box.H
	}
	if more > 0 {
		r.Setter.Set(r.Words.Count("more", more), small, room).Draw(c, rowText, box.Y+moreHeight/2, draw.Quiet)
	}
	return sheet
}

// context adds the session's title, except above a request, which says more.
func (e Entry) context() string {
	if e.Light == status.Waiting && e.Card.Source != "" {
		return e.Session.Context()
	}
	return status.Line(e.Session.Context(), status.Beside(e.Name, e.Card.Title))
}

// hairline is the thinnest line that is sharp and still seen.
func hairline(c draw.Canvas) float64 { return max(float64(int(c.Scale)), 1) / c.Scale }
