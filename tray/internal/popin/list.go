package popin

import (
	"slices"
	"strings"
	"time"

	"agentlight/internal/draw"
	"agentlight/internal/status"
)

// maxRows is the most sessions that the list shows.
const maxRows = 10

const (
	rowHeight     = 32
	previewHeight = 20 // the line that stands for a closed card
	moreHeight    = 28
	listPad       = 6 // round the rows
	// fewCardRows is how many rows of its card the list keeps in view before it leaves out sessions.
	fewCardRows = 12
)

// Entry is a session in the list.
type Entry struct {
	status.Session
	Card status.Card
	// Outcome is the key of the word for an answer that has just been taken.
	Outcome string
}

// hasCard is true for a request or a stop that has something to show.
func (e Entry) hasCard() bool {
	return e.Card.Source != "" && (e.Light == status.Waiting || e.Light == status.Stopped) && e.Outcome == ""
}

// Listing is all that the list is drawn from.
type Listing struct {
	Snapshot status.Snapshot
	Entries  []Entry
	Meters   []Meter
	open     *openCard // nil if none is
	focus    control   // has the keyboard
	// leastHeight keeps the list from shrinking away from under the pointer.
	leastHeight float64
}

func (l Listing) isOpen(e Entry) bool { return l.open != nil && l.open.Session == e.ID }

// List draws the first sessions under the roll-up. It is at least as wide as the
// pill that it grows from, so that it stays under the pointer.
func (r Renderer) List(l Listing, from Sheet, now time.Time) Sheet {
	l.Entries = l.Entries[:min(len(l.Entries), maxRows)]
	headX := r.lampsWidth() + 10
	rollUp := l.Snapshot.Counts.RollUp(r.Words)
	urgent, _, _ := strings.Cut(rollUp, status.Separator)
	head := r.Setter.Set(urgent, strong, r.widest()-headX-textPad)
	tail := r.Setter.Set(rollUp[len(urgent):], plain, r.widest()-headX-textPad-head.Width)

	table := r.setRows(l.Entries, now)
	width, height := max(from.width, headX+head.Width+tail.Width+textPad), float64(headHeight)
	if len(l.Entries) > 0 {
		// The floor keeps the list from changing width with every word of state.
		width, height = max(width, table.width, min(440, r.widest())), height+2*listPad
	}
	if slices.ContainsFunc(l.Entries, Entry.hasCard) {
		width = r.widest()
	}
	width = evenWidth(width)
	meters := r.setMeters(l.Meters, width)
	heights := r.fit(l, width-rowText-textPad, r.Height-gap-margin-height-moreHeight-meters.height)
	more := l.Snapshot.Counts.Total()
	for i, rowsHeight := range heights {
		if height += rowsHeight; l.Entries[i].State != ended {
			more--
		}
	}
	if more > 0 {
		height += moreHeight
	}

	sheet := r.newSheet(width, max(height+meters.height, min(l.leastHeight, r.Height-gap-margin)))
	c := sheet.canvas
	r.lamps(c, draw.Steady(l.Snapshot.Light, l.Snapshot.State))
	head.Draw(c, headX, headHeight/2, draw.Text)
	tail.Draw(c, headX+head.Width, headHeight/2, draw.Quiet)
	if len(l.Entries) > 0 {
		drawDivider(sheet, headHeight)
	}
	box := draw.Rect{X: listPad, Y: headHeight + listPad, W: sheet.width - 2*listPad}
	for i, rowsHeight := range heights {
		box.H = rowsHeight
		r.drawEntry(&sheet, l, table, i, box, now)
		box.Y += box.H
	}
	if more > 0 {
		r.Setter.Set(r.Words.Count("more", more), small, width/2).Draw(c, rowText, box.Y+moreHeight/2, draw.Quiet)
	}
	r.drawMeters(sheet, meters)
	if at := slices.IndexFunc(sheet.targets, func(t target) bool { return t.control == l.focus }); at >= 0 {
		drawFocus(c, sheet.targets[at])
		// Some compositors keep the keyboard here until Esc, so the list says how to leave.
		if keys := r.Setter.Set(r.Words.Say("list.keys"), small, width); headX+head.Width+tail.Width+columnGap+keys.Width+textPad <= width {
			keys.Draw(c, width-textPad-keys.Width, headHeight/2, draw.Quiet)
		}
	}
	return sheet
}

// drawFocus keeps the ring clear of a button's ground, of an option's box, and of the card under a row.
func drawFocus(c draw.Canvas, t target) {
	ring, radius := t.box, 7.0
	switch t.kind {
	case giveAnswer, scrollDown:
		ring, radius = ring.Inset(-3), 10
	case pickOption, answerThere:
		ring = ring.Inset(-1)
	case jumpTo:
		ring.Y, ring.H = ring.Y+3, ring.H-6
	case noControl, openIt, dismissIt:
	}
	c.Fill(draw.Rounded(ring, radius).Outline(2), focusRing)
}

var focusRing = draw.Hex(0x7ab7ff)

func drawDivider(sheet Sheet, y float64) {
	c := sheet.canvas
	c.Fill(draw.Rounded(draw.Rect{Y: c.Snap(y), W: sheet.width, H: hairline(c)}, 0), draw.Fade(draw.Text, 0.09))
}

// fit returns the height of each entry that has room, and decides how many rows of the open card are in view.
func (r Renderer) fit(l Listing, cardWidth, room float64) (heights []float64) {
	openAt, reserved := slices.IndexFunc(l.Entries, l.isOpen), 0.0
	if openAt >= 0 {
		r.wrapTo(l.open, cardWidth, cardRows)
		l.open.inView = 0
		reserved = l.open.heightWith(min(len(l.open.rows), fewCardRows))
	}
	for i, e := range l.Entries {
		height := float64(rowHeight)
		if e.hasCard() && i != openAt {
			height += previewHeight
		}
		if i > 0 && (height > room || i > openAt && height > room-reserved) {
			break
		}
		heights, room = append(heights, height), room-height
	}
	if openAt < 0 || openAt >= len(heights) {
		return heights
	}
	for rows := min(len(l.open.rows), cardRows); rows > 0; rows-- {
		if height := l.open.heightWith(rows); height <= room {
			l.open.inView = rows
			heights[openAt] += height
			break
		}
	}
	return heights
}

func (r Renderer) drawEntry(sheet *Sheet, l Listing, table rowTable, i int, box draw.Rect, now time.Time) {
	e, line := l.Entries[i], box
	line.H = rowHeight
	r.drawRowLine(sheet, e, table, i, line, now)
	below := draw.Rect{X: rowText, Y: box.Y + rowHeight, W: sheet.width - rowText - textPad}
	switch {
	case l.isOpen(e) && l.open.inView > 0:
		r.drawCard(sheet, l.open, below)
		box.H = rowHeight // only its line lights up under the pointer
	case e.hasCard() && !l.isOpen(e):
		style, y := small, below.Y+previewHeight/2-4
		style.Mono = e.Card.Form == status.FormCommand
		c := sheet.canvas
		c.Fill(draw.Stroke(1.4, draw.Point{X: rowText + 2, Y: y - 3.5}, draw.Point{X: rowText + 5.5, Y: y}, draw.Point{X: rowText + 2, Y: y + 3.5}), draw.Quiet)
		r.Setter.Set(e.Card.Line, style, below.W-signWidth).Draw(c, rowText+signWidth, y, draw.Quiet)
		sheet.add(control{kind: openIt, session: e.ID}, draw.Rect{X: rowText - 8, Y: below.Y - 5, W: below.W + 16, H: previewHeight + 3})
	}
	sheet.rows = append(sheet.rows, row{box, e.ID})
}

// hairline is the thinnest line that is sharp and still seen.
func hairline(c draw.Canvas) float64 { return max(float64(int(c.Scale)), 1) / c.Scale }
