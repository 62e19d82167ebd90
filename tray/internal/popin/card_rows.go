package popin

import (
	"cmp"
	"image/color"
	"strings"
	"unicode/utf8"

	"agentlight/internal/draw"
	"agentlight/internal/status"
)

const (
	textSize   = 12.5
	indentStep = 18
	// signWidth is the gutter of a diff's sign, and of the mark of a wrapped line.
	signWidth = 14
	// longestRun is how many bytes are shaped at once. A longer line goes on in the next paragraph.
	longestRun = 2000
)

var (
	added   = draw.Hex(0x4cc76b)
	removed = draw.Hex(0xf8716a)
	caution = draw.Hex(0xffb454)
)

// paragraph is a part of a card before it is wrapped, and how each of its rows is drawn.
type paragraph struct {
	runs   []styled
	kind   status.LineKind
	ink    color.NRGBA
	indent float64
	marker string // before its first row
	isCode bool
	isFact bool
	// goesOn is set if it is the rest of the line before.
	goesOn bool
	// pick is what a click on it does. Only the first row of an option has its box.
	pick   control
	hasBox bool
}

// cardRow is one row of a card as it is drawn.
type cardRow struct {
	paragraph
	text TextLine
}

// paragraphs lays out all that must have been in view before a yes.
func (r Renderer) paragraphs(card status.Card) (all []paragraph) {
	for _, fact := range card.Facts {
		runs := r.withValue("fact."+string(fact.Kind), fact.Value, true)
		all = append(all, split(paragraph{runs: runs, ink: caution, indent: indentStep, isFact: true})...)
	}
	if card.Form == status.FormQuestion && card.Whole && card.Route != "" {
		return append(all, r.questionParagraphs(card)...)
	}
	if card.Form == status.FormTool && card.Tool != "" {
		all = append(all, prose(card.Tool, draw.Text, true))
	}
	for _, line := range card.Lines {
		all = append(all, split(r.paragraphOf(line))...)
	}
	if len(card.Grants) > 0 {
		grants := prose(r.Words.Say(phraseOf(card, "grants"))+" ", draw.Quiet, false)
		for i, grant := range card.Grants {
			if i > 0 {
				grants.runs = append(grants.runs, styled{", ", grants.runs[0].style})
			}
			grants.runs = append(grants.runs, r.withValue("grant."+string(grant.Kind), grant.Value, false)...)
		}
		all = append(append(all, paragraph{kind: status.LineRule}), split(grants)...)
	}
	if r.Page && card.TakesMessage {
		all = append(all, wayToType(r.Words.Say(phraseOf(card, "reason")), card, 0))
	} else if r.Page && card.Form == status.FormReply {
		all = append(all, wayToType(r.Words.Say("request.reply"), card, 0))
	}
	return all
}

// wayToType is a choice that leads to the page or the terminal, since the pop-in has no field for text.
func wayToType(words string, card status.Card, question int) paragraph {
	p := prose(words, draw.Text, false)
	p.hasBox, p.indent = true, indentStep+4
	p.pick = control{kind: answerThere, session: card.Session, digest: card.Digest, question: question}
	return p
}

// withValue sets a phrase with its value, a path or a pattern, in the face for code.
func (r Renderer) withValue(key, value string, bold bool) []styled {
	before, after, _ := strings.Cut(r.Words.Say(key, "value", "\x00"), "\x00")
	words := TextStyle{Size: textSize, Bold: bold}
	return []styled{{before, words}, {value, TextStyle{Size: textSize, Mono: true}}, {after, words}}
}

func prose(words string, ink color.NRGBA, bold bool) paragraph {
	return paragraph{runs: []styled{{words, TextStyle{Size: textSize, Bold: bold, Literal: true}}}, ink: ink}
}

func (r Renderer) paragraphOf(line status.CardLine) paragraph {
	p := paragraph{kind: line.Kind, ink: draw.Text, indent: float64(line.Depth) * indentStep, marker: line.Marker}
	style := TextStyle{Size: textSize, Literal: true}
	switch line.Kind {
	case status.LineText, status.LineRule:
	case status.LineHeading:
		style.Bold = true
	case status.LineNote, status.LineQuote:
		p.ink = draw.Quiet
	case status.LineFile:
		p.runs = []styled{{r.Words.Say("file."+string(line.Change)) + "  ", TextStyle{Size: textSize, Bold: true}}}
		style.Mono = true
	case status.LineHunk:
		p.ink, p.indent = draw.Mix(finished, draw.Panel, 0.25), signWidth
	case status.LineAdded, status.LineRemoved, status.LineContext:
		p.isCode, p.indent, style.Mono = true, signWidth, true
		if line.Kind == status.LineContext {
			p.ink = draw.Quiet
		}
	default:
		p.isCode, style.Mono = true, true
	}
	for _, span := range line.Spans {
		own := style
		own.Bold, own.Mono = style.Bold || span.Bold || span.Italic, style.Mono && !span.Bold || span.Code
		p.runs = append(p.runs, styled{span.Text, own})
	}
	return p
}

// split keeps a paragraph short enough to be shaped between two frames.
func split(whole paragraph) []paragraph {
	parts, room := []paragraph{whole}, longestRun
	parts[0].runs = nil
	for _, run := range whole.runs {
		for rest := run.text; rest != ""; {
			if room < utf8.UTFMax {
				next := whole
				next.runs, next.marker, next.hasBox, next.goesOn = nil, "", false, true
				parts, room = append(parts, next), longestRun
			}
			end := min(len(rest), room)
			for end < len(rest) && !utf8.RuneStart(rest[end]) {
				end--
			}
			last := &parts[len(parts)-1]
			last.runs, rest, room = append(last.runs, styled{rest[:end], run.style}), rest[end:], room-end
		}
	}
	return parts
}

// questionParagraphs makes each option a control.
func (r Renderer) questionParagraphs(card status.Card) (all []paragraph) {
	add := func(words string, like paragraph) {
		for row := range strings.SplitSeq(words, "\n") {
			like.runs = []styled{{row, like.runs[0].style}}
			all = append(all, split(like)...)
			like.hasBox = false
		}
	}
	for i, q := range card.Questions {
		if i > 0 {
			all = append(all, paragraph{})
		}
		add(q.Question, prose("", draw.Text, true))
		for j, label := range q.Options {
			option := prose("", draw.Text, false)
			option.indent, option.hasBox = indentStep+4, true
			option.pick = control{kind: pickOption, session: card.Session, digest: card.Digest, question: i, option: j + 1}
			add(label, option)
			if option.ink, option.hasBox = draw.Quiet, false; j < len(q.Descriptions) && q.Descriptions[j] != "" {
				add(q.Descriptions[j], option)
			}
		}
		if q.FreeText && r.Page && card.TakesChoices {
			all = append(all, wayToType(r.Words.Say("request.other.page"), card, i))
		} else if q.FreeText {
			all = append(all, wayToType(r.Words.Say("request.other"), card, i))
		}
	}
	return all
}

func (r Renderer) wrapParagraph(p paragraph, width float64) []cardRow {
	width -= p.indent
	if p.isCode {
		width -= signWidth // a wrapped row starts that much further in
	}
	var rows []cardRow
	for _, line := range r.Setter.Wrap(p.runs, p.isCode, max(width, 4*textSize)) {
		rows = append(rows, cardRow{p, line})
		p.marker, p.hasBox, p.goesOn = "", false, true
	}
	return rows
}

// drawRow paints a row of a card into its box, which is as wide as the card.
func (r Renderer) drawRow(c draw.Canvas, row cardRow, box draw.Rect, card *openCard) {
	x, y := box.X+cardPad+row.indent, box.Y+box.H/2
	stroke := func(ink color.NRGBA, points ...draw.Point) { c.Fill(draw.Stroke(1.3, points...), ink) }
	if tint, changed := map[status.LineKind]color.NRGBA{status.LineAdded: added, status.LineRemoved: removed}[row.kind]; changed {
		top := c.Snap(box.Y)
		c.Fill(draw.Rounded(draw.Rect{X: box.X, Y: top, W: box.W, H: c.Snap(box.Y+box.H) - top}, 0), draw.Fade(tint, 0.14))
		r.Setter.Set(status.CardLine{Kind: row.kind}.Prefix(), TextStyle{Size: textSize, Mono: true}, signWidth).Draw(c, x-signWidth, y, tint)
	}
	switch {
	case row.isCode && row.goesOn: // a wrapped line of a command must not pass for the next command
		stroke(draw.Quiet, draw.Point{X: x + 2, Y: y - 4}, draw.Point{X: x + 2, Y: y + 1}, draw.Point{X: x + 9, Y: y + 1})
		stroke(draw.Quiet, draw.Point{X: x + 6.5, Y: y - 1.5}, draw.Point{X: x + 9, Y: y + 1}, draw.Point{X: x + 6.5, Y: y + 3.5})
		x += signWidth
	case row.isFact && !row.goesOn:
		left := x - indentStep + 1
		stroke(caution, draw.Point{X: left, Y: y + 4}, draw.Point{X: left + 5, Y: y - 5}, draw.Point{X: left + 10, Y: y + 4}, draw.Point{X: left, Y: y + 4})
	case row.kind == status.LineRule:
		c.Fill(draw.Rounded(draw.Rect{X: x, Y: c.Snap(y), W: box.W - 2*cardPad, H: hairline(c)}, 0), draw.Fade(draw.Text, 0.2))
	case row.marker != "":
		marker := r.Setter.Set(row.marker, ticker, 4*indentStep)
		marker.Draw(c, x-marker.Width-5, y, draw.Quiet)
	case row.kind == status.LineQuote:
		c.Fill(draw.Rounded(draw.Rect{X: x - 10, Y: box.Y, W: 2, H: box.H}, 0), draw.Fade(draw.Text, 0.2))
	case row.hasBox && row.pick.kind == answerThere: // an arrow, since it leads away
		tip := draw.Point{X: x - indentStep + 6.5, Y: y - 3.5}
		stroke(draw.Quiet, draw.Point{X: tip.X - 7, Y: tip.Y + 7}, tip)
		stroke(draw.Quiet, draw.Point{X: tip.X - 5.5, Y: tip.Y}, tip, draw.Point{X: tip.X, Y: tip.Y + 5.5})
	case row.hasBox:
		r.drawOptionBox(c, draw.Point{X: x - indentStep + 3, Y: y}, card.Questions[row.pick.question].Multiple, card.picked(row.pick))
	}
	row.text.Draw(c, x, y, cmp.Or(row.ink, draw.Text))
}

// drawOptionBox draws a round box for one choice of several, and a square one where several may be chosen.
func (r Renderer) drawOptionBox(c draw.Canvas, at draw.Point, multiple, picked bool) {
	shape := draw.Circle(at, 6.5)
	if multiple {
		shape = draw.Rounded(draw.Rect{X: at.X - 6.5, Y: at.Y - 6.5, W: 13, H: 13}, 3)
	}
	if !picked {
		c.Fill(shape.Outline(1.3), draw.Quiet)
		return
	}
	c.Fill(shape, r.Theme.Colour(status.Waiting))
	c.Fill(draw.Stroke(1.8, draw.Point{X: at.X - 3, Y: at.Y}, draw.Point{X: at.X - 0.8, Y: at.Y + 2.4}, draw.Point{X: at.X + 3, Y: at.Y - 2.4}), draw.Panel)
}
