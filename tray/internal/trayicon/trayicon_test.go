package trayicon

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestNamesNeverActAsMarkupOrMnemonics(t *testing.T) {
	face := Face{Spoken: "spoken", Tooltip: []string{"head", "R&D <b>"}}
	for goos, want := range map[string][2]string{
		"linux":   {"head\nR＆D ‹b›", "a__b&c"},
		"windows": {"head\nspoken\nR＆D ‹b›", "a_b&&c"},
		"darwin":  {"head\nspoken\nR&D <b>", "a_b&c"},
	} {
		if got := [2]string{tooltipFor(goos, face), labelFor(goos, "a_b&c")}; got != want {
			t.Errorf("%s: got %q, want %q", goos, got, want)
		}
	}
}

func TestAWindowsTooltipIsCutToFit(t *testing.T) {
	line := strings.Repeat("x", 50)
	if got, want := tooltipFor("windows", Face{Spoken: "s", Tooltip: slices.Repeat([]string{line}, 4)}), line+"\ns\n"+line+"\n…"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	got := tooltipFor("windows", Face{Tooltip: []string{"x" + strings.Repeat("😀", 100)}})
	if units := len(utf16.Encode([]rune(got))); units > windowsTooltip || strings.ContainsRune(got, '\uFFFD') {
		t.Errorf("%d units: %q", units, got)
	}
}

func halfClear(size int) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, size, size))
	img.SetRGBA(0, 0, color.RGBA{R: 200, A: 200})
	img.SetRGBA(1, 0, color.RGBA{R: 100, A: 100})
	return img
}

func TestAPanelGetsStraightAlpha(t *testing.T) {
	every := image.NewRGBA(image.Rect(0, 0, 256, 256))
	for alpha := range 256 {
		for value := range alpha + 1 {
			every.SetRGBA(value, alpha, color.RGBA{R: byte(value), G: byte(alpha - value), B: byte(value / 2), A: byte(alpha)})
		}
	}
	picture, err := png.Decode(bytes.NewReader(trayIconFor("linux", func(int) *image.RGBA { return every }).forPanel))
	if err != nil {
		t.Fatal(err)
	}
	for i := range 256 * 256 {
		r, g, b, a := picture.At(i%256, i/256).RGBA()
		sent := color.NRGBA{R: byte(r), G: byte(g), B: byte(b), A: byte(a)} // as systray does it
		if want := color.NRGBAModel.Convert(every.At(i%256, i/256)); sent != want {
			t.Fatalf("got %v, want %v", sent, want)
		}
	}
}

func TestAWindowsIconIsAnICOThatPointsAtItsPicture(t *testing.T) {
	ico := trayIconFor("windows", halfClear).data
	size, offset := binary.LittleEndian.Uint32(ico[14:]), binary.LittleEndian.Uint32(ico[18:])
	picture, err := png.Decode(bytes.NewReader(ico[offset:][:size]))
	if err != nil || !bytes.HasPrefix(ico, []byte{0, 0, 1, 0, 1, 0}) || picture.Bounds().Dx() != int(ico[6]) {
		t.Errorf("header % x: %v", ico[:22], err)
	}
}
