package popin

import (
	"image"
	"image/color"
	imagedraw "image/draw"
	"math"

	"agentlight/internal/draw"
	"agentlight/tray/internal/overlay"
)

const (
	gap        = 8  // from the bar down to the pill
	margin     = 28 // round the pill, for its shadow
	listRadius = 16
)

// Frame puts a sheet on its ground, grown by a share of the way from another
// sheet's size. hovered is the id of the session under the pointer.
func (r Renderer) Frame(sheet, from Sheet, grown float64, hovered string) overlay.Frame {
	frame := overlay.Frame{Width: int(sheet.width) + 2*margin, Height: gap + int(sheet.height) + margin}
	c := draw.NewCanvas(float64(frame.Width), float64(frame.Height), r.Scale)
	between := func(from, to float64) float64 { return c.Snap(from + (to-from)*grown) }
	whole := draw.Rect{X: c.Snap(margin), Y: c.Snap(gap), W: sheet.width, H: sheet.height}
	inset := between((sheet.width-from.width)/2, 0)
	body := draw.Rect{X: whole.X + inset, Y: whole.Y, W: c.Snap(sheet.width) - 2*inset, H: between(from.height, sheet.height)}
	radius := headHeight / 2.0
	if sheet.height > headHeight {
		radius = between(radius, listRadius)
	}

	if r.Shadow {
		below := body.Inset(2)
		below.Y += 6
		c.Blur(draw.Rounded(below, radius), 18, draw.Fade(color.NRGBA{A: 255}, 0.34))
	}
	ground := draw.Rounded(body, radius)
	c.Fill(ground, draw.Panel)
	for _, row := range sheet.rows {
		if row.id == hovered && grown == 1 {
			row.box.X, row.box.Y = whole.X+row.box.X, whole.Y+row.box.Y
			c.Fill(draw.Rounded(row.box, listRadius-listPad), draw.Hover)
		}
	}
	// The content starts at the ground's corner, and fades in as that grows.
	clip := c.Pixels(body.Inset(1))
	corner := image.Pt(int(math.Round(body.X*r.Scale)), int(math.Round(body.Y*r.Scale)))
	if grown < 1 {
		fade := image.NewUniform(color.Alpha{A: byte(255 * grown)})
		imagedraw.DrawMask(c.RGBA, clip, sheet.canvas.RGBA, clip.Min.Sub(corner), fade, image.Point{}, imagedraw.Over)
	} else {
		c.Lay(sheet.canvas, clip, corner)
	}
	c.Fill(ground.Outline(hairline(c)), draw.Fade(draw.Text, 0.14))

	frame.Image, frame.Body = c.RGBA, c.Pixels(whole).Intersect(c.Rect)
	return frame
}

// Slide pushes a frame up behind the bar: at 0 only the last trace of its
// shadow is left, and at 1 it is in place.
func Slide(frame overlay.Frame, share float64) overlay.Frame {
	rest := frame.Image
	up := int((1 - share) * float64(frame.Body.Max.Y+rest.Rect.Max.Y) / 2)
	if up > 0 {
		frame.Image = image.NewRGBA(rest.Rect)
		copy(frame.Image.Pix, rest.Pix[up*rest.Stride:])
		frame.Body = frame.Body.Sub(image.Pt(0, up)).Intersect(rest.Rect)
	}
	return frame
}

// At says what lies at a point of the sheet's frame: a session's row, or the head.
func (s Sheet) At(p draw.Point) (id string, head bool) {
	p.X, p.Y = p.X-margin, p.Y-gap
	for _, row := range s.rows {
		if row.box.Contains(p) {
			return row.id, false
		}
	}
	return "", p.Y < headHeight
}
