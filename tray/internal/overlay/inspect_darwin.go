package overlay

import (
	"errors"
	"image"
	"image/color"

	"github.com/ebitengine/purego/objc"

	"agentlight/internal/appkit"
	"agentlight/internal/desktop"
)

func (p *panel) Place() (window, area image.Rectangle, err error) {
	var visible bool
	var frame appkit.Rect
	err = appkit.OnMain(func() {
		visible, frame = appkit.Get[bool](p.window, "isVisible"), appkit.Get[appkit.Rect](p.window, "frame")
	})
	if err != nil {
		return window, area, err
	} else if !visible {
		return window, area, errors.New("the window is not visible")
	}
	inPixels := func(r appkit.Rect) image.Rectangle { // with y pointing down
		return image.Rect(int(r.Origin.X*p.scale), int(-r.Origin.Y*p.scale), int((r.Origin.X+r.Size.W)*p.scale), int(-(r.Origin.Y+r.Size.H)*p.scale))
	}
	return inPixels(frame), inPixels(p.area), nil
}

func (p *panel) Pixel(image.Point) (color.RGBA, error) {
	return color.RGBA{}, desktop.NotAllowed("reading the screen needs the Screen Recording permission")
}

func (p *panel) Poke(kind Kind, at image.Point) error {
	return appkit.OnMain(func() {
		const leftMouseDown, mouseMoved = 1, 5
		height := appkit.Get[appkit.Rect](p.view, "bounds").Size.H
		location := appkit.Point{X: float64(at.X)/p.scale - p.corner.X, Y: height - float64(at.Y)/p.scale + p.corner.Y}
		event := func(kind int) objc.ID {
			return appkit.Send(appkit.Class("NSEvent"), "mouseEventWithType:location:modifierFlags:timestamp:windowNumber:context:eventNumber:clickCount:pressure:",
				kind, location, 0, 0.0, appkit.Get[int](p.window, "windowNumber"), objc.ID(0), 0, 1, float32(1))
		}
		if kind == Click {
			appkit.Send(p.window, "sendEvent:", event(leftMouseDown))
		} else {
			appkit.Send(p.view, "mouseMoved:", event(mouseMoved)) // a tracking area heeds only the real pointer
		}
	})
}

// RunPlain keeps an ordinary window open while use runs. Like Run, it exits the process.
func RunPlain(use func() error) error {
	return appkit.Run(appkit.Regular, func() error {
		const titled, buffered = 1, 2
		box := appkit.Rect{Origin: appkit.Point{X: 80, Y: 240}, Size: appkit.Size{W: 320, H: 80}}
		window := appkit.Send(appkit.Send(appkit.Class("NSWindow"), "alloc"), "initWithContentRect:styleMask:backing:defer:", box, titled, buffered, false)
		appkit.Send(window, "setTitle:", appkit.String(plainTitle))
		appkit.Send(window, "orderFrontRegardless")
		return nil
	}, use)
}
