package popin

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"sync/atomic"
	"time"

	"agentlight/internal/desktop"
	"agentlight/tray/internal/overlay"
)

// rehearsalWait bounds each step of Rehearse.
const rehearsalWait = 8 * time.Second

// Rehearse shows the pill of a scene with one subject, asks the system what became of it,
// hovers and clicks. It reports each step, and calls shown while the pill is up. Like Play,
// it must be called on the main goroutine, and is the last work of its process.
func Rehearse(scene Scene, shown func(), report func(step string, err error)) error {
	scene.Cue, scene.Popin.Hold, scene.Popin.Motion = 1, time.Minute, false
	return overlay.Run(func(w overlay.Window) error {
		r := &rehearsal{Window: w}
		scenes := make(chan Scene, 1)
		scenes <- scene
		defer close(scenes)
		reports, out := io.Pipe()
		go r.listen(json.NewDecoder(reports))
		go func() {
			if err := (&player{window: r, reports: json.NewEncoder(out)}).run(scenes); err != nil {
				r.failure.Store(&err)
			}
		}()
		err := r.until(func() error { return check(r.frame.Load() != nil, "no picture was shown") })
		report("drawing", err)
		if err != nil {
			return nil
		}
		pill := *r.frame.Load()
		inspector, can := w.(overlay.Inspector)
		if !can {
			shown()
			report("place, pixels, hover and click", desktop.NotAllowed("Wayland tells a window neither its place nor its pixels, and takes no made-up pointer"))
			return nil
		}
		report("place", r.until(func() error { return checkPlace(inspector, pill) }))
		report("pixels", r.until(func() error { return checkLamp(inspector, pill) }))
		shown()
		poke := func(kind overlay.Kind, done func() bool, otherwise string) error {
			// The list's head lies where the pill was.
			if err := inspector.Poke(kind, image.Pt(r.frame.Load().Image.Rect.Dx()/2, pill.Body.Min.Y+pill.Body.Dy()/2)); err != nil {
				return err
			}
			return r.until(func() error { return check(done(), otherwise) })
		}
		report("hover", poke(overlay.Move, func() bool { return r.frame.Load().Height > pill.Height }, "the pill did not grow into the list"))
		report("click", poke(overlay.Click, r.clicked.Load, "no jump was asked for"))
		return nil
	})
}

// rehearsal is a window that remembers what the player did.
type rehearsal struct {
	overlay.Window
	frame   atomic.Pointer[overlay.Frame]
	clicked atomic.Bool
	failure atomic.Pointer[error]
}

func (r *rehearsal) Show(f overlay.Frame) error {
	err := r.Window.Show(f)
	if err == nil {
		r.frame.Store(&f)
	}
	return err
}

func (r *rehearsal) listen(reports *json.Decoder) {
	for news := new(report); reports.Decode(news) == nil; {
		r.clicked.Store(news.Clicked != "")
	}
}

// until tries something until it works, is not allowed, or the player has failed.
func (r *rehearsal) until(try func() error) error {
	for end := time.Now().Add(rehearsalWait); ; time.Sleep(20 * time.Millisecond) {
		if failure := r.failure.Load(); failure != nil {
			return *failure
		}
		err := try()
		if _, final := errors.AsType[desktop.NotAllowed](err); err == nil || final || time.Now().After(end) {
			return err
		}
	}
}

func check(holds bool, otherwise string) error {
	if holds {
		return nil
	}
	return errors.New(otherwise)
}

func checkPlace(inspector overlay.Inspector, f overlay.Frame) error {
	window, area, err := inspector.Place()
	if err != nil {
		return err
	}
	offCentre, below := (window.Min.X+window.Max.X-area.Min.X-area.Max.X)/2, window.Min.Y-area.Min.Y
	return check(max(offCentre, -offCentre) <= 2 && below >= 0 && below <= f.Body.Min.Y+2 && window.Dx() >= f.Body.Dx()-2,
		fmt.Sprintf("it is at %v, not at the top centre of %v", window, area))
}

// checkLamp compares the picture's most colourful pixel, which is in the lamp, with the screen's.
func checkLamp(inspector overlay.Inspector, f overlay.Frame) error {
	colourfulness := func(c color.RGBA) uint8 { return max(c.R, c.G, c.B) - min(c.R, c.G, c.B) }
	at := f.Body.Min
	for y := f.Body.Min.Y; y < f.Body.Max.Y; y++ {
		for x := f.Body.Min.X; x < f.Body.Max.X; x++ {
			if colourfulness(f.Image.RGBAAt(x, y)) > colourfulness(f.Image.RGBAAt(at.X, at.Y)) {
				at = image.Pt(x, y)
			}
		}
	}
	want := f.Image.RGBAAt(at.X, at.Y)
	got, err := inspector.Pixel(at)
	if err != nil {
		return err
	}
	near := func(a, b uint8) bool { return max(a, b)-min(a, b) < 32 }
	return check(near(got.R, want.R) && near(got.G, want.G) && near(got.B, want.B), fmt.Sprintf("its lamp is %v on the screen, not %v", got, want))
}
