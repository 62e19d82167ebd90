package draw

import (
	"slices"

	"agentlight/internal/status"
)

// stroke is one line of a glyph, on a lamp of radius 1 around 0,0.
type stroke struct {
	width  float64
	points []Point
}

// path makes points of x, y, x, y…
func path(xy ...float64) []Point {
	var points []Point
	for pair := range slices.Chunk(xy, 2) {
		points = append(points, Point{X: pair[0], Y: pair[1]})
	}
	return points
}

func arc(x, y, rx, ry, from, to float64) []Point {
	return Arc(Point{X: x, Y: y}, rx, ry, from, to)
}

func glyph(lamp Lamp) []stroke {
	if lamp.Count > 1 {
		return number(lamp.Count)
	}
	switch lamp.State {
	case status.AwaitingInput:
		return []stroke{{0.27, path(0, -0.47, 0, 0.07)}, {0.32, path(0, 0.48)}}
	case status.Limited:
		return []stroke{{0.2, arc(0, 0, 0.52, 0.52, 0, 360)}, {0.2, path(-0.36, 0.36, 0.36, -0.36)}}
	case status.Error:
		return []stroke{{0.24, path(-0.34, -0.34, 0.34, 0.34)}, {0.24, path(-0.34, 0.34, 0.34, -0.34)}}
	case status.Executing: // the dot fills the triangle
		return []stroke{{0.2, path(-0.22, -0.37, 0.41, 0, -0.22, 0.37, -0.22, -0.37)}, {0.5, path(0, 0)}}
	case status.Thinking:
		return []stroke{{0.32, path(-0.48, 0)}, {0.32, path(0, 0)}, {0.32, path(0.48, 0)}}
	case status.Done:
		return []stroke{{0.24, path(-0.42, 0.04, -0.13, 0.34, 0.42, -0.31)}}
	default:
		return []stroke{{0.22, path(-0.33, 0, 0.33, 0)}}
	}
}

var questionMark = []stroke{{0.26, slices.Concat(arc(0, -0.25, 0.3, 0.28, 185, 420), path(0, 0.14))}, {0.3, path(0, 0.56)}}

// number draws 2 to 9, and 9+ for more. As strokes, the digits match the
// glyphs in weight and the tray needs no font.
func number(n int) []stroke {
	const width = 0.23
	one := func(parts ...[]Point) []stroke { return []stroke{{width, slices.Concat(parts...)}} }
	// A 9 is a 6 turned over.
	six := func(x, turn float64) []stroke {
		points := slices.Concat(arc(0, 0.19, 0.3, 0.3, 205, 565), path(0.1, -0.5))
		for i, p := range points {
			points[i] = Point{X: x + turn*p.X, Y: turn * p.Y}
		}
		return one(points)
	}
	switch n {
	case 2:
		return one(arc(0, -0.22, 0.29, 0.27, 190, 400), path(-0.29, 0.48, 0.32, 0.48))
	case 3:
		return one(arc(0, -0.26, 0.27, 0.23, 205, 450), arc(0, 0.23, 0.3, 0.26, 270, 515))
	case 4:
		return one(path(0.16, 0.5, 0.16, -0.5, -0.4, 0.23, 0.36, 0.23))
	case 5:
		return one(path(0.27, -0.48, -0.21, -0.48), arc(-0.01, 0.18, 0.32, 0.31, 225, 510))
	case 6:
		return six(0, 1)
	case 7:
		return one(path(-0.3, -0.45, 0.32, -0.45, -0.1, 0.52))
	case 8:
		return one(arc(0, -0.27, 0.26, 0.23, 90, 450), arc(0, 0.23, 0.31, 0.27, 270, 630))
	case 9:
		return six(0, -1)
	}
	return append(six(-0.3, -0.85), stroke{0.19, path(0.24, 0, 0.7, 0)}, stroke{0.19, path(0.47, -0.23, 0.47, 0.23)})
}
