package cards

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	source "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"agentlight/internal/status"
	"agentlight/internal/text"
)

const (
	// maxMarkdown is the most bytes that are parsed. Some inputs cost a parser far more than their length, so longer ones stay plain.
	maxMarkdown = 64 << 10
	// maxDepth bounds the indent, so that a deep list stays on the card.
	maxDepth = 6
)

// markdown renders a plan or a reply. It hides nothing that the source says: HTML and backslashes stay
// text, a link shows its address, and a link's definition is an ordinary paragraph.
func markdown(content string) []status.CardLine {
	if len(content) > maxMarkdown {
		return linesOf(status.LineText, content)
	}
	r := &renderer{source: []byte(text.Visible(content))}
	reader := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...), parser.WithInlineParsers(
		util.Prioritized(parser.NewCodeSpanParser(), 1), util.Prioritized(parser.NewLinkParser(), 2), util.Prioritized(parser.NewAutoLinkParser(), 3),
		util.Prioritized(parser.NewRawHTMLParser(), 4), util.Prioritized(plainEmphasis{parser.NewEmphasisParser()}, 5),
	))
	r.blocks(reader.Parse(source.NewReader(r.source)), status.CardLine{})
	return r.lines
}

// plainEmphasis takes for emphasis only stars round words. Markdown's own rule would eat parts of src/*.go, 2*3*4 and __init__.py.
type plainEmphasis struct{ parser.InlineParser }

func (plainEmphasis) Trigger() []byte { return []byte{'*'} }

func (e plainEmphasis) Parse(parent ast.Node, block source.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	node := e.InlineParser.Parse(parent, block, pc)
	if stars, is := node.(*parser.Delimiter); is {
		startsWord := unicode.IsSpace(before) || before > unicode.MaxASCII || strings.ContainsRune("([", before)
		stars.CanOpen = stars.CanOpen && startsWord && !strings.ContainsRune("./_-", rune(block.Peek()))
		stars.CanClose = stars.CanClose && before != '/'
	}
	return node
}

type renderer struct {
	source []byte
	lines  []status.CardLine
	marker string // for the next line
}

// begin starts a line in the manner of another.
func (r *renderer) begin(manner status.CardLine) {
	manner.Marker, manner.Depth, r.marker = r.marker, min(manner.Depth, maxDepth), ""
	r.lines = append(r.lines, manner)
}

func (r *renderer) write(words []byte, style status.Span) {
	if line := &r.lines[len(r.lines)-1]; len(words) > 0 {
		style.Text = strings.ReplaceAll(string(words), "\n", " ")
		line.Spans = append(line.Spans, style)
	}
}

func (r *renderer) blocks(parent ast.Node, manner status.CardLine) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if node.PreviousSibling() != nil && manner.Depth == 0 && node.PreviousSibling().Kind() != ast.KindHeading {
			r.lines = append(r.lines, status.CardLine{})
		}
		r.block(node, manner)
	}
}

func (r *renderer) block(node ast.Node, manner status.CardLine) {
	switch node := node.(type) {
	case *ast.List:
		manner.Depth++
		for number, item := node.Start, node.FirstChild(); item != nil; number, item = number+1, item.NextSibling() {
			if r.marker != "" { // a list that starts an item
				r.begin(manner)
			}
			r.marker = "•"
			if node.IsOrdered() {
				r.marker = strconv.Itoa(number) + "."
			}
			if r.blocks(item, manner); r.marker != "" {
				r.begin(manner)
			}
		}
	case *ast.Blockquote:
		r.blocks(node, status.CardLine{Kind: status.LineQuote, Depth: manner.Depth + 1})
	case *ast.ThematicBreak:
		r.begin(status.CardLine{Kind: status.LineRule})
	case *ast.Heading:
		r.paragraph(node, status.CardLine{Kind: status.LineHeading, Depth: manner.Depth})
	case *ast.Paragraph, *ast.TextBlock:
		if first := node.Lines(); first.Len() > 1 && bytes.HasPrefix(r.line(first.At(0)), []byte("|")) { // a table keeps its columns
			r.verbatim(node, manner)
		} else {
			r.paragraph(node, manner)
		}
	default:
		r.verbatim(node, manner)
	}
}

func (r *renderer) line(at source.Segment) []byte {
	return bytes.TrimSuffix(at.Value(r.source), []byte("\n"))
}

func (r *renderer) verbatim(node ast.Node, manner status.CardLine) {
	rows := node.Lines().Sliced(0, node.Lines().Len())
	if fence, is := node.(*ast.FencedCodeBlock); is && fence.Info != nil {
		// The name of a language is only a hint for colours. Anything more is something that the text says.
		if info := r.line(fence.Info.Segment); len(info) > 12 || bytes.ContainsAny(info, " \t") {
			rows = append([]source.Segment{fence.Info.Segment}, rows...)
		}
	} else if html, is := node.(*ast.HTMLBlock); is && html.HasClosure() {
		rows = append(rows[:len(rows):len(rows)], html.ClosureLine)
	}
	for _, row := range rows {
		r.begin(status.CardLine{Kind: status.LineCode, Depth: manner.Depth})
		r.write(r.line(row), status.Span{})
	}
}

func (r *renderer) paragraph(node ast.Node, manner status.CardLine) {
	r.begin(manner)
	r.inlines(node, manner, status.Span{})
}

func (r *renderer) inlines(parent ast.Node, manner status.CardLine, style status.Span) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		inner := style
		switch node := node.(type) {
		case *ast.Text:
			if r.write(node.Value(r.source), style); node.SoftLineBreak() || node.HardLineBreak() { // agents break their lines on purpose
				r.begin(manner)
			}
		case *ast.AutoLink:
			r.write(node.Label(r.source), style)
		case *ast.RawHTML:
			for _, part := range node.Segments.Sliced(0, node.Segments.Len()) {
				r.write(part.Value(r.source), style)
			}
		case *ast.CodeSpan:
			inner.Code = true
		case *ast.Emphasis:
			inner.Bold, inner.Italic = style.Bold || node.Level > 1, style.Italic || node.Level == 1
		}
		r.inlines(node, manner, inner)
		switch node := node.(type) {
		case *ast.Link:
			r.address(node.Destination, node.Title, style)
		case *ast.Image:
			r.address(node.Destination, node.Title, style)
		}
	}
}

func (r *renderer) address(destination, title []byte, style status.Span) {
	r.write([]byte(" ("+strings.TrimSpace(string(destination)+" "+string(title))+")"), style)
}
