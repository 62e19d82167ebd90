package popin

import (
	"bytes"
	"flag"
	"image"
	"image/color"
	imagedraw "image/draw"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"agentlight/internal/config"
	"agentlight/internal/draw"
	"agentlight/internal/status"
)

var update = flag.Bool("update", false, "write the golden images anew")

var light, dark = draw.Hex(0xe9ebef), draw.Hex(0x2b2d33)

// board is a golden image: pictures in columns, on a plain ground.
func board(ground color.Color, columns ...[]*image.RGBA) *image.RGBA {
	var size image.Point
	places := map[*image.RGBA]image.Point{}
	for _, column := range columns {
		at := image.Pt(size.X, 0)
		for _, picture := range column {
			places[picture] = at
			at.Y += picture.Rect.Dy()
			size = image.Pt(max(size.X, at.X+picture.Rect.Dx()), max(size.Y, at.Y))
		}
	}
	all := image.NewRGBA(image.Rectangle{Max: size})
	imagedraw.Draw(all, all.Rect, image.NewUniform(ground), image.Point{}, imagedraw.Src)
	for picture, at := range places {
		imagedraw.Draw(all, picture.Rect.Sub(picture.Rect.Min).Add(at), picture, picture.Rect.Min, imagedraw.Over)
	}
	return all
}

func golden(t *testing.T, name string, got *image.RGBA) {
	t.Helper()
	path := filepath.Join("testdata", name+".png")
	if *update {
		var encoded bytes.Buffer
		if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&encoded, got); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, encoded.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil || decoded.Bounds() != got.Rect {
		t.Fatalf("%s does not hold a picture of %v (%v); if that is meant, run with -update", path, got.Rect, err)
	}
	want := image.NewRGBA(got.Rect)
	imagedraw.Draw(want, want.Rect, decoded, image.Point{}, imagedraw.Src)
	const rounding = 12 // processors with fused multiply-add round edges differently
	for i := range got.Pix {
		if difference := int(got.Pix[i]) - int(want.Pix[i]); max(difference, -difference) > rounding {
			t.Fatalf("%s differs at %d,%d; if that is meant, run with -update and look at it", path, i%got.Stride/4, i/got.Stride)
		}
	}
}

func TestGoldenPills(t *testing.T) {
	var columns [][]*image.RGBA
	for _, style := range []string{"classic", "minimal"} {
		r := renderer(t, "en", 1)
		r.Theme.Style = style
		var column []*image.RGBA
		for _, s := range everyState().Sessions[:8] {
			column = append(column, r.Frame(pillOf(r, s), Sheet{}, 1, "").Image)
		}
		all := everyState().Sessions
		for _, sheet := range []Sheet{pillOf(r, all[:2]...), pillOf(r, all[1], all[4], all[7]), r.Offer(r.Words.Say("offer.hooks", "agent", "Codex"))} {
			column = append(column, r.Frame(sheet, Sheet{}, 1, "").Image)
		}
		columns = append(columns, column)
	}
	golden(t, "pills", board(light, columns...))
}

func TestGoldenListAtTwiceTheScale(t *testing.T) {
	r, snapshot := renderer(t, "en", 2), everyState()
	snapshot.Counts.Idle += 3
	golden(t, "list", board(dark, []*image.RGBA{r.Frame(listOf(r, snapshot, Sheet{}), Sheet{}, 1, snapshot.Sessions[1].ID).Image}))
}

func TestGoldenMovementWithoutAShadow(t *testing.T) {
	r, snapshot := renderer(t, "de", 1.25), snapshotOf(everyState().Sessions[0], everyState().Sessions[5])
	r.Shadow, r.Theme = false, draw.Theme{Style: "minimal", Waiting: "pink", Working: "blue", Stopped: "white"}
	pill := pillOf(r, snapshot.Sessions[0])
	list := listOf(r, snapshot, pill)
	golden(t, "movement", board(light, []*image.RGBA{
		Slide(r.Frame(pill, pill, 1, ""), 0.6).Image,
		r.Frame(list, pill, 0.5, "").Image,
		r.Frame(list, pill, 1, "").Image,
		r.Frame(listOf(r, snapshotOf(), Sheet{}), Sheet{}, 1, "").Image,
	}))
}

func TestGoldenIcons(t *testing.T) {
	var lamps []draw.Lamp
	for _, state := range status.States {
		lamps = append(lamps, draw.Lamp{Light: state.Light(), State: state})
	}
	for count := 2; count <= 10; count++ {
		lamps = append(lamps, draw.Lamp{Light: status.Waiting, State: status.AwaitingInput, Count: count})
	}
	lamps = append(lamps,
		draw.Summary(snapshotOf(everyState().Sessions[5], everyState().Sessions[7])),
		draw.Summary(status.Snapshot{Light: status.Working, Problems: make([]status.Problem, 1)}))
	var bars []*image.RGBA
	for _, bar := range []color.Color{light, dark} {
		var columns [][]*image.RGBA
		for _, lamp := range lamps {
			var column []*image.RGBA
			for _, style := range []string{"classic", "minimal"} {
				theme := draw.Theme(config.Defaults().Light)
				theme.Style = style
				for _, size := range []int{64, 22} {
					cell := image.NewRGBA(image.Rect(0, 0, 68, size+6))
					imagedraw.Draw(cell, cell.Rect, theme.Icon(lamp, size), image.Pt(size/2-34, -3), imagedraw.Src)
					column = append(column, cell)
				}
			}
			columns = append(columns, column)
		}
		bars = append(bars, board(bar, columns...))
	}
	golden(t, "icons", board(light, bars))
}
