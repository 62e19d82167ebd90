package draw

import (
	"bytes"
	"image"
	"image/color"
	imagedraw "image/draw"
	"math"
	"testing"

	"agentlight/internal/config"
	"agentlight/internal/status"
)

// contrast is WCAG's ratio.
func contrast(a, b color.Color) float64 {
	luminance := func(c color.Color) float64 {
		linear := func(v uint32) float64 {
			if x := float64(v) / 0xffff; x > 0.04045 {
				return math.Pow((x+0.055)/1.055, 2.4)
			}
			return float64(v) / 0xffff / 12.92
		}
		r, g, b, _ := c.RGBA()
		return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b) + 0.05
	}
	return max(luminance(a), luminance(b)) / min(luminance(a), luminance(b))
}

func TestTextAndGlyphsKeepTheirContrast(t *testing.T) {
	colours := map[string]color.NRGBA{"text": Text, "quiet text": Quiet}
	for _, hue := range config.Hues {
		colours[hue] = config.HueColour(hue)
	}
	seen := map[color.NRGBA]string{}
	for name, colour := range colours {
		for _, ground := range []color.NRGBA{Panel, Hover, ink} {
			if ratio := contrast(colour, ground); ratio < 4.5 {
				t.Errorf("%s on %v: %.2f to 1", name, ground, ratio)
			}
		}
		if other, ok := seen[colour]; ok {
			t.Errorf("%s is the same as %s", name, other)
		}
		seen[colour] = name
	}
}

func TestTheIconStandsOutOnLightAndDarkBars(t *testing.T) {
	for _, style := range []string{"classic", "minimal"} {
		for _, hue := range config.Hues {
			for _, lamp := range []Lamp{{Light: status.Working, State: status.Executing}, {Light: status.Off, State: status.Idle}} {
				icon := Theme{Style: style, Working: hue}.Icon(lamp, 32)
				for _, bar := range []color.NRGBA{Hex(0xf6f5f4), Hex(0x202020)} {
					clear := 0
					for i := range 32 * 32 {
						if pixel := icon.RGBAAt(i%32, i/32); pixel.A >= 224 && contrast(pixel, bar) >= 3 {
							clear++
						}
					}
					if clear < 50 {
						t.Errorf("%s %s, %s, on %v: only %d pixels stand out", style, hue, lamp.Light, bar, clear)
					}
				}
			}
		}
	}
}

func TestEachStateAndCountDiffersWithoutColour(t *testing.T) {
	var lamps []Lamp
	for _, state := range status.States {
		lamps = append(lamps, Lamp{Light: status.Waiting, State: state})
	}
	for count := 2; count <= 10; count++ {
		lamps = append(lamps, Lamp{Light: status.Waiting, Count: count})
	}
	seen := map[string]Lamp{}
	for _, lamp := range lamps {
		picture := string(Theme{Waiting: "white"}.Icon(lamp, 16).Pix)
		if other, ok := seen[picture]; ok {
			t.Errorf("%v looks like %v", lamp, other)
		}
		seen[picture] = lamp
	}
}

func TestTheSummaryCountsWaitingAgentsAboveOne(t *testing.T) {
	for waiting, want := range map[int]int{1: 0, 2: 2, 9: 9, 5000: 10} {
		s := status.Snapshot{Light: status.Waiting, State: status.AwaitingInput, Counts: status.Counts{Waiting: waiting}}
		if got := Summary(s).Count; got != want {
			t.Errorf("%d waiting: got %d, want %d", waiting, got, want)
		}
	}
}

func TestLayGivesThePixelsOfImageDraw(t *testing.T) {
	top := NewCanvas(300, 40, 1)
	top.Fill(Rounded(Rect{X: 10, Y: 5, W: 270, H: 30}, 8), Fade(Text, 0.3))
	top.Fill(Circle(Point{X: 200, Y: 20}, 12), Hex(0xff8000))
	var both [2]Canvas
	for i := range both {
		both[i] = NewCanvas(320, 50, 1)
		both[i].Blur(Rounded(Rect{X: 60, Y: 10, W: 240, H: 30}, 10), 9, Fade(Panel, 0.9))
	}
	clip, corner := image.Rect(3, 2, 400, 44), image.Pt(7, 6)
	both[0].Lay(top, clip, corner)
	imagedraw.Draw(both[1].RGBA, clip, top.RGBA, clip.Min.Sub(corner), imagedraw.Over)
	if !bytes.Equal(both[0].Pix, both[1].Pix) {
		t.Error("the pixels differ")
	}
}
