package popin

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	imagedraw "image/draw"
	"math"
	"slices"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"agentlight/assets"
	"agentlight/internal/draw"
)

// TextStyle is how a line is set.
type TextStyle struct {
	Size    float64 // in points
	Bold    bool
	Tabular bool // digits of one width, for numbers that tick
	Mono    bool // of fixed width, and with l, I and 1 that differ
	Literal bool // no ligatures, which would draw -> as an arrow
}

// Typesetter shapes single lines in one language. It has a typeface of its own,
// and turns to the system's fonts only for characters which that lacks.
type Typesetter struct {
	regular, bold *font.Face
	mono          *font.Face // nil until it is needed, as it never is for a pill
	language      language.Language
	cacheDir      string
	system        *systemFonts // nil until a character is missing

	segmenter shaping.Segmenter
	shaper    shaping.HarfbuzzShaper
	wrapper   shaping.LineWrapper
}

// NewTypesetter returns a Setter that keeps its index of the system's fonts in cacheDir.
// With no cacheDir it uses none of them.
func NewTypesetter(lang, cacheDir string) (*Typesetter, error) {
	s := &Typesetter{language: language.NewLanguage(lang), cacheDir: cacheDir}
	var err error
	s.regular, err = embedded("Inter-Regular.otf")
	if err == nil {
		s.bold, err = embedded("Inter-SemiBold.otf")
	}
	return s, err
}

func embedded(name string) (*font.Face, error) {
	data, err := assets.Fonts.ReadFile("fonts/" + name)
	if err != nil {
		return nil, fmt.Errorf("the built-in font: %w", err)
	}
	return font.ParseTTF(bytes.NewReader(data))
}

// unit is the size at which everything is shaped. The shaper rounds sizes to
// whole pixels, so a line is shaped large and scaled as it is drawn.
const unit = 256

// TextLine is shaped text.
type TextLine struct {
	Width  float64 // in points
	runs   []shaping.Output
	size   float64
	system *systemFonts // nil if none was needed
}

// Set shapes text on one line. Past maxWidth points it ends in an ellipsis.
func (s *Typesetter) Set(text string, style TextStyle, maxWidth float64) TextLine {
	line := TextLine{size: style.Size}
	runes := []rune(text)
	if len(runes) == 0 {
		return line
	}
	lines, _ := s.wrapper.WrapParagraph(shaping.WrapConfig{
		TruncateAfterLines: 1, Truncator: s.shape([]rune("…"), style)[0], BreakPolicy: shaping.Always,
	}, int(math.Ceil(max(maxWidth, 0)*unit/style.Size))+1, runes, shaping.NewSliceIterator(s.shape(runes, style)))
	if len(lines) == 0 {
		return line
	}
	return s.newLine(lines[0], style)
}

func (s *Typesetter) newLine(runs []shaping.Output, style TextStyle) TextLine {
	line := TextLine{size: style.Size, runs: slices.Clone(runs), system: s.system}
	slices.SortFunc(line.runs, func(a, b shaping.Output) int { return int(a.VisualIndex - b.VisualIndex) })
	for _, run := range line.runs {
		line.Width += line.points(run.Advance)
	}
	return line
}

func (l TextLine) points(v fixed.Int26_6) float64 { return float64(v) / 64 * l.size / unit }

func (s *Typesetter) faceOf(style TextStyle) *font.Face {
	switch {
	case style.Mono:
		if s.mono == nil {
			s.mono, _ = embedded("JetBrainsMono-Regular.ttf") // built in, and tested
		}
		return s.mono
	case style.Bold:
		return s.bold
	}
	return s.regular
}

func (s *Typesetter) shape(runes []rune, style TextStyle) []shaping.Output {
	return s.shapePart(runes, 0, len(runes), style)
}

func (s *Typesetter) shapePart(runes []rune, start, end int, style TextStyle) []shaping.Output {
	input := shaping.Input{Text: runes, RunStart: start, RunEnd: end, Direction: di.DirectionLTR, Size: fixed.I(unit), Language: s.language}
	if style.Tabular {
		input.FontFeatures = []shaping.FontFeature{{Tag: opentype.MustNewTag("tnum"), Value: 1}}
	}
	if style.Literal || style.Mono {
		input.FontFeatures = []shaping.FontFeature{{Tag: opentype.MustNewTag("calt")}, {Tag: opentype.MustNewTag("liga")}}
	}
	var runs []shaping.Output
	for _, part := range s.segmenter.Split(input, fallback{s, s.faceOf(style)}) {
		run := s.shaper.Shape(part)
		s.system.markInked(run)
		runs = append(runs, run)
	}
	return runs
}

// fallback picks the face for each character.
type fallback struct {
	setter *Typesetter
	own    *font.Face
}

func (f fallback) ResolveFace(r rune) *font.Face {
	if _, ok := f.own.NominalGlyph(r); ok || f.setter.cacheDir == "" {
		return f.own
	}
	return cmp.Or(f.setter.systemFace(r), f.own)
}

func (s *Typesetter) systemFace(r rune) *font.Face {
	if s.system == nil {
		s.system = newSystemFonts(s.cacheDir, s.language)
	}
	return s.system.faceFor(r)
}

// capHeight is the typeface's, as a share of its size.
const capHeight = 0.727

// Draw paints the line from x, with the middle of its capitals at y.
func (l TextLine) Draw(c draw.Canvas, x, y float64, colour color.NRGBA) {
	if len(l.runs) == 0 {
		return
	}
	x, baseline := c.Snap(x), c.Snap(y+l.size*capHeight/2)
	box := c.Pixels(draw.Rect{X: x - l.size/2, Y: baseline - 1.4*l.size, W: l.Width + l.size, H: 2 * l.size})
	pen := vector.NewRasterizer(box.Dx(), box.Dy())
	for _, run := range l.runs {
		scale := l.size * c.Scale / float64(run.Face.Upem())
		for _, glyph := range run.Glyphs {
			outline, ok := l.system.outline(run.Face, glyph.GlyphID)
			if !ok { // a colour emoji, say
				c.Fill(draw.Circle(draw.Point{X: x + l.points(glyph.Advance)/2, Y: y}, l.size/3).Outline(1), colour)
			}
			trace(pen, outline, float32(scale),
				float32((x+l.points(glyph.XOffset))*c.Scale)-float32(box.Min.X),
				float32((baseline-l.points(glyph.YOffset))*c.Scale)-float32(box.Min.Y))
			x += l.points(glyph.Advance)
		}
	}
	mask := image.NewAlpha(pen.Bounds())
	pen.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	for i, cover := range mask.Pix {
		mask.Pix[i] = weighted[cover]
	}
	imagedraw.DrawMask(c.RGBA, box, image.NewUniform(colour), image.Point{}, mask, image.Point{}, imagedraw.Over)
}

// weighted gives light text on a dark ground the weight back that blending in sRGB takes from it.
var weighted = func() (table [256]byte) {
	for cover := range table {
		table[cover] = byte(255*math.Pow(float64(cover)/255, 0.8) + 0.5)
	}
	return table
}()

// trace adds a glyph's outline, whose y axis points up, at the given origin.
func trace(pen *vector.Rasterizer, outline font.GlyphOutline, scale, x, y float32) {
	for i, segment := range outline.Segments {
		var p [3]struct{ x, y float32 }
		for j, arg := range segment.Args {
			p[j].x, p[j].y = x+arg.X*scale, y-arg.Y*scale
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			if i > 0 {
				pen.ClosePath()
			}
			pen.MoveTo(p[0].x, p[0].y)
		case opentype.SegmentOpLineTo:
			pen.LineTo(p[0].x, p[0].y)
		case opentype.SegmentOpQuadTo:
			pen.QuadTo(p[0].x, p[0].y, p[1].x, p[1].y)
		case opentype.SegmentOpCubeTo:
			pen.CubeTo(p[0].x, p[0].y, p[1].x, p[1].y, p[2].x, p[2].y)
		}
	}
	pen.ClosePath()
}
