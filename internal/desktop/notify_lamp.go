package desktop

import (
	"image"
	"image/color"
	"math"
)

// Lamp draws an icon for a message: one lamp in a dark housing, which shows on
// light and dark themes alike.
func Lamp(lit color.NRGBA) *image.NRGBA {
	const size, corner, radius = 48, 13.0, 14.0
	icon := image.NewNRGBA(image.Rect(0, 0, size, size))
	// cover turns a pixel's distance outside an edge into how much of it is inside.
	cover := func(outside float64) float64 { return min(max(0.5-outside, 0), 1) }
	for y := range size {
		for x := range size {
			dx, dy := math.Abs(float64(x)+0.5-size/2), math.Abs(float64(y)+0.5-size/2)
			housing := cover(math.Hypot(max(dx-size/2+corner, 0), max(dy-size/2+corner, 0)) - corner)
			lamp := cover(math.Hypot(dx, dy) - radius)
			mix := func(dark, bright uint8) uint8 { return uint8(float64(dark)*(1-lamp) + float64(bright)*lamp) }
			icon.SetNRGBA(x, y, color.NRGBA{mix(0x17, lit.R), mix(0x19, lit.G), mix(0x1f, lit.B), uint8(255 * housing)})
		}
	}
	return icon
}
