package popin

import (
	"fmt"
	"slices"

	"github.com/go-text/typesetting/shaping"
)

// styled is a run of text in one style. The runs of one paragraph have one size.
type styled struct {
	text  string
	style TextStyle
}

// Wrap shapes a paragraph on as many lines as it needs, and drops none of it. Code is
// broken anywhere, and keeps its spaces. There is always one line.
func (s *Typesetter) Wrap(runs []styled, isCode bool, maxWidth float64) (lines []TextLine) {
	var runes []rune
	ends := make([]int, len(runs))
	for i, run := range runs {
		runes = s.appendLegible(runes, run)
		ends[i] = len(runes)
	}
	if len(runes) == 0 {
		return []TextLine{{}}
	}
	var shaped []shaping.Output
	start := 0
	for i, end := range ends {
		if end > start {
			shaped = append(shaped, s.shapePart(runes, start, end, runs[i].style)...)
		}
		start = end
	}
	config := shaping.WrapConfig{}
	if isCode {
		config = shaping.WrapConfig{BreakPolicy: shaping.Always, DisableTrailingWhitespaceTrim: true}
	}
	style := runs[0].style
	wrapped, _ := s.wrapper.WrapParagraph(config, int(maxWidth*unit/style.Size), runes, shaping.NewSliceIterator(shaped))
	for _, line := range wrapped {
		lines = append(lines, s.newLine(line, style))
	}
	return lines
}

// appendLegible spells a character by its number if no font can draw it, so that no two look alike.
func (s *Typesetter) appendLegible(runes []rune, run styled) []rune {
	faces := fallback{s, s.faceOf(run.style)}
	for _, r := range run.text {
		switch {
		case r == '\t':
			runes = append(runes, slices.Repeat([]rune{' '}, 4)...)
		case r < 0x7f || faces.draws(r):
			runes = append(runes, r)
		default:
			runes = append(runes, []rune(fmt.Sprintf("‹%U›", r))...)
		}
	}
	return runes
}

func (f fallback) draws(r rune) bool {
	face := f.ResolveFace(r)
	glyph, known := face.NominalGlyph(r)
	_, outlined := face.GlyphDataOutline(glyph)
	return known && glyph != 0 && outlined
}
