//go:build linux

package rig

import (
	"image"
	"image/color"
)

// Colour is a lamp's colour as a person would name it.
type Colour string

// The colours that ColourOf tells apart.
const (
	Green  Colour = "green"
	Yellow Colour = "yellow"
	Red    Colour = "red"
	Blue   Colour = "blue"
	Grey   Colour = "grey"
)

// ColourOf names the commonest strong colour in an area. It is Grey if none
// covers a twentieth.
func ColourOf(picture image.Image, area image.Rectangle) Colour {
	counts := map[Colour]int{}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			counts[name(picture.At(x, y))]++
		}
	}
	best, most := Grey, area.Dx()*area.Dy()/20
	for _, colour := range []Colour{Green, Yellow, Red, Blue} {
		if counts[colour] > most {
			best, most = colour, counts[colour]
		}
	}
	return best
}

func name(pixel color.Color) Colour {
	c := color.NRGBAModel.Convert(pixel).(color.NRGBA)
	r, g, b := int(c.R), int(c.G), int(c.B)
	switch strongest := max(r, g, b); {
	case c.A < 128 || strongest-min(r, g, b) < 60:
		return Grey
	case strongest == b:
		return Blue
	case strongest == g && g-r > 30:
		return Green
	case g-b > (r-b)/2:
		return Yellow
	default:
		return Red
	}
}

// Colour names the colour of the picture that the panel is given.
func (t *Tray) Colour() Colour {
	t.w.t.Helper()
	icon := t.Icon()
	return ColourOf(icon, icon.Bounds())
}

// IconColour names the colour of the first tray icon as it is on the screen.
func (d *Desktop) IconColour() Colour {
	d.w.t.Helper()
	return ColourOf(d.Screenshot(""), image.Rectangle{Min: TrayIcon, Max: TrayIcon}.Inset(-12))
}
