package popin

import (
	"slices"

	"agentlight/internal/draw"
	"agentlight/internal/status"
)

const (
	cardRows   = 24 // the most that are in view at once
	lineHeight = 19
	cardPad    = 10
	// cardFrame is a card's height without its rows and its foot.
	cardFrame = 2 * cardPad
	cardFoot  = buttonHeight + cardPad
)

// openCard is the one card that the list shows, and what the user has done with it. It
// is wrapped only as far as it has been scrolled, so a long one opens as fast as a short one.
type openCard struct {
	status.Card
	width     float64
	unwrapped []paragraph
	rows      []cardRow

	top, inView int // the first row in view, and how many fit
	seen        int // how many rows have been in view, from the first and with none skipped
	choices     []status.Choice
	sending     bool // an answer is on its way
}

// shows reports whether the card on the screen is still this one.
func (c *openCard) shows(card status.Card) bool {
	return c != nil && c.Session == card.Session && c.Digest == card.Digest && c.Text == card.Text
}

// wrapTo wraps until there are count rows, or no more. A new width starts the reading again.
func (r Renderer) wrapTo(c *openCard, width float64, count int) {
	if width != c.width {
		c.width, c.unwrapped, c.rows, c.top, c.seen = width, r.paragraphs(c.Card), nil, 0, 0
	}
	for ; len(c.rows) < count && len(c.unwrapped) > 0; c.unwrapped = c.unwrapped[1:] {
		c.rows = append(c.rows, r.wrapParagraph(c.unwrapped[0], width-2*cardPad)...)
	}
}

// scroll never moves by more than is in view, so that no row is passed unseen.
func (c *openCard) scroll(rows int) { c.top += min(max(rows, -c.inView), c.inView) }

func (c *openCard) page() int { return max(c.inView-1, 1) }

// below counts the rows under those in view. A paragraph that is yet to be wrapped counts as one.
func (c *openCard) below() int { return max(len(c.rows)-c.top-c.inView, 0) + len(c.unwrapped) }

func (c *openCard) allSeen() bool { return len(c.unwrapped) == 0 && c.seen >= len(c.rows) }

func (c *openCard) picked(option control) bool {
	return option.question < len(c.choices) && slices.Contains(c.choices[option.question].Options, option.option)
}

func (c *openCard) pick(option control) {
	if c.choices == nil {
		c.choices = make([]status.Choice, len(c.Questions))
	}
	switch options := &c.choices[option.question].Options; {
	case !c.Questions[option.question].Multiple:
		*options = []int{option.option}
	case c.picked(option):
		*options = slices.DeleteFunc(*options, func(number int) bool { return number == option.option })
	default:
		*options = slices.Sorted(slices.Values(append(*options, option.option)))
	}
}

// action returns what a button says to this very card.
func (c *openCard) action(answer string) status.Action {
	if answer == status.Choose {
		return c.Choose(c.choices...)
	}
	return c.Answer(answer)
}

// answers lists the buttons that the card has now. Deny comes last, so that it has the same place with or without the others.
func (c *openCard) answers() (answers []string) {
	for _, answer := range []string{status.Choose, status.Allow, status.AllowSession, status.Deny} {
		if !c.sending && c.Takes(c.action(answer)) == nil && (answer == status.Deny || c.Whole && c.allSeen()) {
			answers = append(answers, answer)
		}
	}
	return answers
}

// hint is the key of the phrase that says why there is no yes, if that needs saying.
func (c *openCard) hint() string {
	switch {
	case c.sending:
		return "request.sending"
	case c.Lack == status.LackAnswersOff && slices.ContainsFunc(c.Facts, func(f status.Fact) bool { return f.Kind == status.FactHost }):
		return "request.lack.answers-off-remote" // the menu turns them on for this machine only
	case c.Lack != "":
		return "request.lack." + string(c.Lack)
	case !c.Whole && c.Form != status.FormReply:
		return "request.open"
	case c.Form == status.FormQuestion && len(c.answers()) == 0:
		return "request.pick"
	}
	return ""
}

// heightWith is the card's height with that many rows in view.
func (c *openCard) heightWith(rows int) float64 {
	height := float64(rows)*lineHeight + cardFrame + cardPad/2
	if c.Form != status.FormReply || len(c.rows)+len(c.unwrapped) > rows {
		height += cardFoot
	}
	return height
}

// drawCard paints the card from the top of a box, with c.inView rows, and notes that those have been seen.
func (r Renderer) drawCard(sheet *Sheet, c *openCard, box draw.Rect) {
	r.wrapTo(c, box.W, c.top+c.inView+1)
	c.top = max(min(c.top, len(c.rows)-c.inView), 0)
	if c.top <= c.seen {
		c.seen = max(c.seen, c.top+c.inView)
	}
	box.H = float64(c.inView)*lineHeight + cardFrame
	sheet.canvas.Fill(draw.Rounded(box, 8), draw.Fade(draw.Text, 0.055))
	place := draw.Rect{X: box.X, Y: box.Y + cardPad, W: box.W, H: lineHeight}
	for _, row := range c.rows[c.top : c.top+c.inView] {
		r.drawRow(sheet.canvas, row, place, c)
		if last := len(sheet.targets) - 1; row.pick.kind != noControl && sheet.targets[last].control == row.pick {
			sheet.targets[last].box.H += lineHeight
		} else if row.pick.kind != noControl {
			sheet.add(row.pick, draw.Rect{X: place.X + 4, Y: place.Y, W: place.W - 12, H: lineHeight})
		}
		place.Y += lineHeight
	}
	if all := float64(c.top + c.inView + c.below()); int(all) > c.inView {
		track := box.H - cardPad
		thumb := max(track*float64(c.inView)/all, 16)
		bar := draw.Rect{X: box.X + box.W - 6, Y: box.Y + cardPad/2 + (track-thumb)*float64(c.top)/(all-float64(c.inView)), W: 3, H: thumb}
		sheet.canvas.Fill(draw.Rounded(bar, 1.5), draw.Fade(draw.Text, 0.35))
	}
	r.drawFoot(sheet, c, draw.Rect{X: box.X, Y: box.Y + box.H + cardPad, W: box.W, H: buttonHeight})
}
