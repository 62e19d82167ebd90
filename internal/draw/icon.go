package draw

import (
	"image"
	"image/draw"
	"slices"

	"agentlight/internal/config"
	"agentlight/internal/status"
)

// grid is the side of the square on which icons are laid out.
const grid = 64

var middle = Point{X: grid / 2, Y: grid / 2}

// Steady returns a lamp that does not tell thinking from executing, which
// would blink in the corner of the user's eye.
func Steady(light status.Light, state status.State) Lamp {
	if light == status.Working {
		state = status.Executing
	}
	return Lamp{Light: light, State: state}
}

// Summary returns the lamp that stands for all sessions.
func Summary(s status.Snapshot) Lamp {
	lamp := Steady(s.Light, s.State)
	if s.Counts.Waiting > 1 {
		lamp.Count = min(s.Counts.Waiting, 10)
	}
	lamp.Unseen = s.Counts.Stopped() > 0 && s.Light != status.Stopped
	lamp.Problem = s.InDoubt()
	return lamp
}

// Icon draws the tray icon, size pixels square. Its dark body stands out on a
// light bar, and its rim and lamp on a dark one.
func (t Theme) Icon(lamp Lamp, size int) *image.RGBA {
	c := NewCanvas(grid, grid, float64(size)/grid)
	if t.Minimal() {
		edge := Panel
		if lamp.Light == status.Off {
			edge = rim
		}
		c.Fill(Circle(middle, 29), edge)
		t.Draw(c, lamp, middle, 26)
	} else {
		t.trafficLight(c, lamp)
	}
	if corner := (Point{X: 50, Y: 14}); lamp.Unseen {
		c.Fill(Circle(corner, 14), Panel)
		c.Fill(Circle(corner, 11), t.Colour(status.Stopped))
	}
	if corner := (Point{X: 15, Y: 15}); lamp.Problem {
		c.Fill(Circle(corner, 15), Panel)
		c.Fill(Circle(corner, 13), Text)
		c.strokes(questionMark, corner, 14, ink)
	}
	return c.RGBA
}

func (t Theme) trafficLight(c Canvas, lamp Lamp) {
	housing := Rounded(Rect{X: 8, W: grid - 16, H: grid}, 20)
	c.Fill(housing, Panel)
	c.Fill(housing.Outline(2), rim)
	// Three equal lamps would leave no room for a glyph on a 16-pixel bar, so
	// the lit one grows and the others make way.
	small, gap, y := 4.25, 1.5, 4.0
	const big = 18
	if !slices.Contains(Order, lamp.Light) {
		small, gap, y = 7.5, 3, 6.5
	}
	for _, light := range Order {
		if light == lamp.Light {
			t.Draw(c, lamp, Point{X: middle.X, Y: y + big}, big)
			y += 2*big + gap
		} else {
			c.Fill(Circle(Point{X: middle.X, Y: y + small}, small), Mix(Mix(unlit, rim, 0.35), t.Colour(light), 0.22))
			y += 2*small + gap
		}
	}
}

// Badge draws one lamp for a row of the menu.
func (t Theme) Badge(lamp Lamp, size int) *image.RGBA {
	c := NewCanvas(grid, grid, float64(size)/grid)
	t.Draw(c, lamp, middle, 30)
	return c.RGBA
}

// Tile draws a notification's icon: one lamp in a dark housing, which shows on
// light and dark themes alike.
func (t Theme) Tile(lamp Lamp, size int) *image.NRGBA {
	c := NewCanvas(grid, grid, float64(size)/grid)
	c.Fill(Rounded(Rect{W: grid, H: grid}, 17), Panel)
	t.Draw(c, lamp, middle, 21)
	straight := image.NewNRGBA(c.Rect)
	draw.Draw(straight, c.Rect, c.RGBA, image.Point{}, draw.Src)
	return straight
}

// Swatch draws a sample of the named hue.
func Swatch(hue string, size int) *image.RGBA {
	c := NewCanvas(grid, grid, float64(size)/grid)
	// A square packs into a fraction of a disc's bytes, and a panel reads all thirty at each change of the menu.
	square := Rounded(Rect{W: grid, H: grid}.Inset(8), 6)
	c.Fill(square, config.HueColour(hue))
	c.Fill(square.Outline(2), Fade(ink, 0.3))
	return c.RGBA
}
