package draw

import (
	"bytes"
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
	r, g, b, rest := uint32(colour.R)*alpha+127, uint32(colour.G)*alpha+127, uint32(colour.B)*alpha+127, 255-alpha
	for len(pixels) > 0 {
		pixel, n := binary.LittleEndian.Uint32(pixels), len(pixels)
		if rest > 0 {
			n = stretch(pixels)
		}
		repeat(pixels[:n], (r+pixel&0xff*rest)/255|(g+pixel>>8&0xff*rest)/255<<8|(b+pixel>>16&0xff*rest)/255<<16|(255*alpha+127+pixel>>24*rest)/255<<24)
		pixels = pixels[n:]
	}
}

// Lay draws another canvas, with its corner at the given pixel, over the part of this one within clip.
// It gives the pixels that image/draw would, but much sooner where the colours are flat.
func (c Canvas) Lay(top Canvas, clip image.Rectangle, corner image.Point) {
	clip = clip.Intersect(c.Rect).Intersect(top.Rect.Add(corner))
	for y := clip.Min.Y; y < clip.Max.Y; y++ {
		under := c.Pix[c.PixOffset(clip.Min.X, y):][:4*clip.Dx()]
		over := top.Pix[top.PixOffset(clip.Min.X-corner.X, y-corner.Y):][:len(under)]
		for len(under) > 0 {
			n := stretch(under[:stretch(over)])
			var laid [4]byte
			for i, rest := 0, uint32(255-over[3])*0x101*0x101; i < len(laid); i++ {
				laid[i] = byte((uint32(under[i])*rest/0xffff + uint32(over[i])*0x101) >> 8)
			}
			repeat(under[:n], binary.LittleEndian.Uint32(laid[:]))
			under, over = under[n:], over[n:]
		}
	}
}

// stretch counts the bytes at the start that are one pixel over and over. Pictures here are mostly flat, and one sum serves them all.
func stretch(pixels []byte) int {
	const block = 128
	first, n := binary.LittleEndian.Uint32(pixels), 4
	for n < len(pixels) && binary.LittleEndian.Uint32(pixels[n:]) == first {
		for n += 4; n >= block && n+block <= len(pixels) && bytes.Equal(pixels[:block], pixels[n:n+block]); {
			n += block
		}
	}
	return n
}

func repeat(pixels []byte, pixel uint32) {
	binary.LittleEndian.PutUint32(pixels, pixel)
	for done := 4; done < len(pixels); {
		done += copy(pixels[done:], pixels[:done])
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
