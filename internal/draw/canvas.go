package draw

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
)

// Canvas is a premultiplied image on which smooth shapes are drawn, in points.
type Canvas struct {
	*image.RGBA
	Scale float64 // pixels to a point
}

// NewCanvas returns a transparent canvas of the given size in points.
func NewCanvas(width, height, scale float64) Canvas {
	return Canvas{image.NewRGBA(image.Rect(0, 0, int(math.Round(width*scale)), int(math.Round(height*scale)))), scale}
}

// Pixels returns the smallest box of pixels that holds r.
func (c Canvas) Pixels(r Rect) image.Rectangle {
	return image.Rect(int(math.Floor(r.X*c.Scale)), int(math.Floor(r.Y*c.Scale)),
		int(math.Ceil((r.X+r.W)*c.Scale)), int(math.Ceil((r.Y+r.H)*c.Scale)))
}

// Snap moves a coordinate to the nearest edge between pixels, where lines are sharp.
func (c Canvas) Snap(v float64) float64 { return math.Round(v*c.Scale) / c.Scale }

// Fill paints the shape.
func (c Canvas) Fill(s Shape, colour color.NRGBA) { c.Blur(s, 0.5/c.Scale, colour) }

// Blur paints the shape with an edge that fades over reach points to each side.
func (c Canvas) Blur(s Shape, reach float64, colour color.NRGBA) {
	box := c.Pixels(s.bounds.Inset(-reach)).Intersect(c.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; {
			at := Point{(float64(x) + 0.5) / c.Scale, (float64(y) + 0.5) / c.Scale}
			distance := s.distance(at.X, at.Y)
			// Far from the edge, the distance also says how many pixels are like this one.
			alike := math.Abs(distance) - reach
			if s.level != nil {
				alike = max(alike, s.level(at.X, at.Y))
			}
			run := min(max(int(alike*c.Scale), 1), box.Max.X-x)
			if distance < reach {
				cover := min(0.5-distance/(2*reach), 1)
				blend(c.Pix[c.PixOffset(x, y):][:4*run], colour, cover*cover*(3-2*cover))
			}
			x += run
		}
	}
}

// blend lays a colour over a run of pixels.
func blend(pixels []byte, colour color.NRGBA, cover float64) {
	alpha := uint32(float64(colour.A)*cover + 0.5)
	if alpha == 255 {
		for done := copy(pixels, []byte{colour.R, colour.G, colour.B, 255}); done < len(pixels); {
			done += copy(pixels[done:], pixels[:done])
		}
		return
	}
	r, g, b := uint32(colour.R)*alpha+127, uint32(colour.G)*alpha+127, uint32(colour.B)*alpha+127
	// A run mostly lies on a few colours, and one sum serves each stretch of one.
	var under, blended uint32
	for i, rest := 0, 255-alpha; i+4 <= len(pixels); i += 4 {
		if pixel := binary.LittleEndian.Uint32(pixels[i:]); i == 0 || pixel != under {
			under = pixel
			blended = (r+pixel&0xff*rest)/255 | (g+pixel>>8&0xff*rest)/255<<8 | (b+pixel>>16&0xff*rest)/255<<16 | (255*alpha+127+pixel>>24*rest)/255<<24
		}
		binary.LittleEndian.PutUint32(pixels[i:], blended)
	}
}

// Hex returns the opaque colour 0xRRGGBB.
func Hex(rgb uint32) color.NRGBA { return color.NRGBA{byte(rgb >> 16), byte(rgb >> 8), byte(rgb), 255} }

// Fade returns the colour at an opacity from 0 to 1.
func Fade(colour color.NRGBA, opacity float64) color.NRGBA {
	colour.A = byte(float64(colour.A)*opacity + 0.5)
	return colour
}

// Mix returns the opaque colour that lies the given share of the way from a to b.
func Mix(a, b color.NRGBA, share float64) color.NRGBA {
	between := func(a, b byte) byte { return byte(float64(a) + (float64(b)-float64(a))*share + 0.5) }
	return color.NRGBA{between(a.R, b.R), between(a.G, b.G), between(a.B, b.B), 255}
}
