package overlay

import (
	"image"
	"image/color"
)

// Inspector is a Window that can ask the system about itself, for selftest. Its
// points are pixels of the frame that was shown last.
type Inspector interface {
	// Place returns where the window is, and the area in whose top centre it belongs.
	Place() (window, area image.Rectangle, err error)
	// Pixel returns what the system shows at a point.
	Pixel(at image.Point) (color.RGBA, error)
	// Poke has the system deliver a Move or a Click. The user's pointer stays where it is.
	Poke(kind Kind, at image.Point) error
}

// plainTitle names the ordinary window of RunPlain.
const plainTitle = "agentlight selftest"
