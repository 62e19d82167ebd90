package draw

import "math"

// Point is a place in points, which a Canvas scales to pixels.
type Point struct{ X, Y float64 }

// Rect is a box by its top left corner and its size.
type Rect struct{ X, Y, W, H float64 }

// Inset moves every side inwards by d.
func (r Rect) Inset(d float64) Rect { return Rect{r.X + d, r.Y + d, r.W - 2*d, r.H - 2*d} }

// Contains reports whether p lies in r.
func (r Rect) Contains(p Point) bool {
	return p.X >= r.X && p.X < r.X+r.W && p.Y >= r.Y && p.Y < r.Y+r.H
}

// Shape is known by the distance of any point from its edge, negative inside.
// That gives exact smoothing at every scale, and outlines and shadows for free.
type Shape struct {
	bounds   Rect
	distance func(x, y float64) float64
	// level returns how far to the right of a point the distance stays the same. It may be nil.
	level func(x, y float64) float64
}

// Circle is a disc.
func Circle(centre Point, radius float64) Shape { return Stroke(2*radius, centre) }

// Rounded is a box with round corners.
func Rounded(r Rect, radius float64) Shape {
	radius = min(radius, r.W/2, r.H/2)
	level := func(x, y float64) float64 {
		half := r.W/2 - radius + min(math.Abs(y-r.Y-r.H/2)-r.H/2+radius, 0)
		if fromMiddle := x - r.X - r.W/2; fromMiddle >= -half {
			return half - fromMiddle
		}
		return 0
	}
	return Shape{bounds: r, level: level, distance: func(x, y float64) float64 {
		dx := math.Abs(x-r.X-r.W/2) - r.W/2 + radius
		dy := math.Abs(y-r.Y-r.H/2) - r.H/2 + radius
		switch {
		case dx > 0 && dy > 0:
			return math.Sqrt(dx*dx+dy*dy) - radius
		case dx > dy:
			return dx - radius
		}
		return dy - radius
	}}
}

// Stroke is a line through the points, with round ends and joins.
func Stroke(width float64, points ...Point) Shape {
	low, high := points[0], points[0]
	for _, p := range points {
		low, high = Point{min(low.X, p.X), min(low.Y, p.Y)}, Point{max(high.X, p.X), max(high.Y, p.Y)}
	}
	bounds := Rect{low.X, low.Y, high.X - low.X, high.Y - low.Y}.Inset(-width / 2)
	return Shape{bounds: bounds, distance: func(x, y float64) float64 {
		nearest, from := math.Inf(1), points[0]
		for _, to := range points {
			nearest, from = min(nearest, squaredDistance(x, y, from, to)), to
		}
		return math.Sqrt(nearest) - width/2
	}}
}

func squaredDistance(x, y float64, from, to Point) float64 {
	x, y = x-from.X, y-from.Y
	dx, dy := to.X-from.X, to.Y-from.Y
	if length := dx*dx + dy*dy; length > 0 {
		along := min(max((x*dx+y*dy)/length, 0), 1)
		x, y = x-along*dx, y-along*dy
	}
	return x*x + y*y
}

// Outline is a band of the given width just inside the shape's edge.
func (s Shape) Outline(width float64) Shape {
	return Shape{level: s.level, bounds: s.bounds, distance: func(x, y float64) float64 { return math.Abs(s.distance(x, y)+width/2) - width/2 }}
}

// Arc returns points on an ellipse between two angles, in degrees clockwise from three o'clock.
func Arc(centre Point, rx, ry, from, to float64) []Point {
	steps := math.Ceil(math.Abs(to-from) / 15)
	var points []Point
	for step := 0.0; step <= steps; step++ {
		sin, cos := math.Sincos((from + (to-from)*step/steps) * math.Pi / 180)
		points = append(points, Point{centre.X + rx*cos, centre.Y + ry*sin})
	}
	return points
}
