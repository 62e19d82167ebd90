package popin

import (
	"image"
	"image/color"
	imagedraw "image/draw"
	"math"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/vector"

	"agentlight/tray/internal/draw"
)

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
			outline, ok := run.Face.GlyphDataOutline(glyph.GlyphID)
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
		if cover != 0 {
			// Blending in sRGB thins light text on a dark ground; this gives the weight back.
			mask.Pix[i] = byte(255*math.Pow(float64(cover)/255, 0.8) + 0.5)
		}
	}
	imagedraw.DrawMask(c.RGBA, box, image.NewUniform(colour), image.Point{}, mask, image.Point{}, imagedraw.Over)
}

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
