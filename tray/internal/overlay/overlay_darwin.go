package overlay

import (
	"bytes"
	"errors"
	"image/png"

	"github.com/ebitengine/purego/objc"

	"agentlight/internal/appkit"
)

// panel is a non-activating NSPanel, cut to the frame's body so that clicks
// beside it pass. The system draws its shadow.
type panel struct {
	events
	window, view objc.ID
	area         appkit.Rect // with y pointing up, as everywhere in AppKit
	scale        float64
	still        bool
	corner       appkit.Point // of the body in the frame; for the main thread
	moved        bool         // likewise
	wantsKeys    bool         // likewise
	input                     // likewise
}

// Run opens a window for use. It must be called on the main goroutine, which
// AppKit never gives back: the process exits when use returns.
func Run(use func(Window) error) error {
	p := &panel{events: newEvents()}
	return appkit.Run(appkit.Accessory, p.create, func() error { return use(p) })
}

func (p *panel) create() error {
	screen := appkit.Send(appkit.Class("NSScreen"), "mainScreen") // the one with the keyboard's window
	if screen == 0 {
		return errors.New("there is no screen")
	}
	p.area, p.scale = appkit.Get[appkit.Rect](screen, "visibleFrame"), appkit.Get[float64](screen, "backingScaleFactor")
	// A Dock at the side must not move the pill off the notch, which is still there when the menu bar is hidden.
	whole := appkit.Get[appkit.Rect](screen, "frame")
	p.area.Origin.X, p.area.Size.W = whole.Origin.X, whole.Size.W
	if appkit.Has(screen, "safeAreaInsets") {
		notch := appkit.Get[struct{ Top, Left, Bottom, Right float64 }](screen, "safeAreaInsets").Top
		p.area.Size.H = min(p.area.Size.H, whole.Origin.Y+whole.Size.H-notch-p.area.Origin.Y)
	}
	if workspace := appkit.Send(appkit.Class("NSWorkspace"), "sharedWorkspace"); appkit.Has(workspace, "accessibilityDisplayShouldReduceMotion") {
		p.still = appkit.Get[bool](workspace, "accessibilityDisplayShouldReduceMotion")
	}
	viewClass, err := p.registerView()
	if err != nil {
		return err
	}
	windowClass, err := p.registerWindow()
	if err != nil {
		return err
	}
	const (
		nonActivating, buffered, statusLevel = 1 << 7, 2, 25
		onEverySpace                         = 1<<0 | 1<<4 | 1<<6 | 1<<8  // stationary, out of the cycle, over full screen
		tracking                             = 0x01 | 0x02 | 0x80 | 0x200 // enter, exit and move, always, in the visible part
	)
	box := appkit.Rect{Size: appkit.Size{W: 1, H: 1}}
	p.window = appkit.Send(appkit.Send(objc.ID(windowClass), "alloc"), "initWithContentRect:styleMask:backing:defer:", box, nonActivating, buffered, false)
	p.view = appkit.Send(appkit.Send(objc.ID(viewClass), "alloc"), "initWithFrame:", box)
	appkit.Send(p.view, "setLayer:", appkit.Send(appkit.Class("CALayer"), "layer")) // AppKit would redraw one of its own at a resize
	appkit.Send(p.view, "setWantsLayer:", true)
	appkit.Send(p.view, "addTrackingArea:", appkit.Send(appkit.Send(appkit.Class("NSTrackingArea"), "alloc"), "initWithRect:options:owner:userInfo:", box, tracking, p.view, objc.ID(0)))
	appkit.Send(p.window, "setContentView:", p.view)
	appkit.Send(p.window, "setDelegate:", p.view)
	appkit.Send(p.window, "setLevel:", statusLevel)
	appkit.Send(p.window, "setCollectionBehavior:", onEverySpace)
	appkit.Send(p.window, "setBackgroundColor:", appkit.Send(appkit.Class("NSColor"), "clearColor"))
	appkit.Send(p.window, "setOpaque:", false)
	appkit.Send(p.window, "setHasShadow:", true)
	appkit.Send(p.window, "setHidesOnDeactivate:", false)
	appkit.Send(p.window, "setBecomesKeyOnlyIfNeeded:", true)
	return nil
}

func (p *panel) registerView() (objc.Class, error) {
	report := func(selector string, kind Kind, resting bool) objc.MethodDef {
		return objc.MethodDef{Cmd: objc.RegisterName(selector), Fn: func(_ objc.ID, _ objc.SEL, event objc.ID) {
			if resting && !p.moved {
				return
			}
			p.moved = p.moved || kind == Move
			_ = appkit.Do(func() { // an event that cannot be read is dropped
				at, height := appkit.Get[appkit.Point](event, "locationInWindow"), appkit.Get[appkit.Rect](p.view, "bounds").Size.H
				p.send(Event{Kind: kind, X: p.corner.X + at.X, Y: p.corner.Y + height - at.Y})
			})
		}}
	}
	return objc.RegisterClass("AgentlightView", objc.GetClass("NSView"), nil, nil, append(p.inputMethods(),
		report("mouseEntered:", Move, true), report("mouseMoved:", Move, false),
		report("mouseExited:", Leave, false), report("mouseDown:", Click, false), report("rightMouseDown:", RightClick, false),
		objc.MethodDef{Cmd: objc.RegisterName("acceptsFirstMouse:"), Fn: func(objc.ID, objc.SEL, objc.ID) bool { return true }},
	))
}

func (p *panel) Screen() Screen {
	return Screen{Scale: p.scale, Width: p.area.Size.W, Height: p.area.Size.H, Still: p.still}
}

func (p *panel) Show(f Frame) error {
	if f.Body.Empty() {
		return nil
	}
	// AppKit decodes a PNG in one short call, where raw pixels take one of eleven arguments.
	var picture bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.NoCompression}
	if err := encoder.Encode(&picture, f.Image.SubImage(f.Body)); err != nil {
		return err
	}
	size := appkit.Size{W: float64(f.Body.Dx()) / p.scale, H: float64(f.Body.Dy()) / p.scale}
	corner := appkit.Point{X: float64(f.Body.Min.X) / p.scale, Y: float64(f.Body.Min.Y) / p.scale}
	origin := appkit.Point{
		X: p.area.Origin.X + float64((int(p.area.Size.W)-f.Width)/2) + corner.X,
		Y: p.area.Origin.Y + p.area.Size.H - corner.Y - size.H,
	}
	return appkit.OnMain(func() {
		bitmap := appkit.Send(appkit.Class("NSBitmapImageRep"), "imageRepWithData:", appkit.Data(picture.Bytes()))
		p.corner = corner
		// A layer that AppKit does not own would fade into each frame over a quarter of a second.
		transaction := appkit.Class("CATransaction")
		appkit.Send(transaction, "begin")
		appkit.Send(transaction, "setDisableActions:", true)
		appkit.Send(p.window, "setFrame:display:", appkit.Rect{Origin: origin, Size: size}, false)
		appkit.Send(appkit.Send(p.view, "layer"), "setContents:", appkit.Send(bitmap, "CGImage"))
		appkit.Send(transaction, "commit")
		appkit.Send(p.window, "orderFrontRegardless")
		appkit.Send(p.window, "invalidateShadow")
	})
}
