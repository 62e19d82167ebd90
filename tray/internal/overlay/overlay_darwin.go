package overlay

import (
	"bytes"
	"errors"
	"fmt"
	"image/png"
	"os"
	"runtime"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"
)

// AppKit works only on the main thread.
func init() { runtime.LockOSThread() }

type (
	nsPoint struct{ X, Y float64 }
	nsSize  struct{ W, H float64 }
	nsRect  struct {
		Origin nsPoint
		Size   nsSize
	}
	nsInsets struct{ Top, Left, Bottom, Right float64 }
)

func class(name string) objc.ID { return objc.ID(objc.GetClass(name)) }

func send(to objc.ID, selector string, args ...any) objc.ID {
	return to.Send(objc.RegisterName(selector), args...)
}

func get[T any](from objc.ID, selector string, args ...any) T {
	return objc.Send[T](from, objc.RegisterName(selector), args...)
}

// panel is a non-activating NSPanel, cut to the frame's body so that clicks
// beside it pass. The system draws its shadow.
type panel struct {
	events
	window, view objc.ID
	area         nsRect // with y pointing up, as everywhere in AppKit
	scale        float64
	corner       nsPoint // of the body in the frame; for the main thread
	moved        bool    // likewise
}

// Run opens a window for use. It must be called on the main goroutine, which
// AppKit never gives back: the process exits when use returns.
func Run(use func(Window) error) error {
	if _, err := purego.Dlopen("/System/Library/Frameworks/AppKit.framework/AppKit", purego.RTLD_GLOBAL|purego.RTLD_NOW); err != nil {
		return err
	}
	const accessory, prohibited = 1, 2
	app := send(class("NSApplication"), "sharedApplication")
	send(app, "setActivationPolicy:", prohibited) // launching activates any other kind of app
	p := &panel{events: newEvents()}
	if err := p.create(); err != nil {
		return err
	}
	go func() {
		onMain(func() { send(app, "setActivationPolicy:", accessory) })
		if err := use(p); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}()
	send(app, "run")
	return nil
}

// onMain runs do on the main thread and waits for it.
func onMain(do func()) {
	// An autorelease pool belongs to one thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer send(send(class("NSAutoreleasePool"), "new"), "drain")
	done := make(chan struct{})
	block := objc.NewBlock(func(objc.Block) {
		defer close(done)
		do()
	})
	defer block.Release()
	send(send(class("NSOperationQueue"), "mainQueue"), "addOperationWithBlock:", block)
	<-done
}

func (p *panel) create() error {
	screen := send(class("NSScreen"), "mainScreen") // the one with the keyboard's window
	if screen == 0 {
		return errors.New("there is no screen")
	}
	p.area, p.scale = get[nsRect](screen, "visibleFrame"), get[float64](screen, "backingScaleFactor")
	if get[bool](screen, "respondsToSelector:", objc.RegisterName("safeAreaInsets")) {
		// The notch is still there when the menu bar is hidden.
		whole, notch := get[nsRect](screen, "frame"), get[nsInsets](screen, "safeAreaInsets").Top
		p.area.Size.H = min(p.area.Size.H, whole.Origin.Y+whole.Size.H-notch-p.area.Origin.Y)
	}
	viewClass, err := p.registerView()
	if err != nil {
		return err
	}
	const (
		nonActivating, buffered, statusLevel = 1 << 7, 2, 25
		onEverySpace                         = 1<<0 | 1<<4 | 1<<6 | 1<<8  // stationary, out of the cycle, over full screen
		tracking                             = 0x01 | 0x02 | 0x80 | 0x200 // enter, exit and move, always, in the visible part
	)
	box := nsRect{Size: nsSize{1, 1}}
	p.window = send(send(class("NSPanel"), "alloc"), "initWithContentRect:styleMask:backing:defer:", box, nonActivating, buffered, false)
	p.view = send(send(objc.ID(viewClass), "alloc"), "initWithFrame:", box)
	send(p.view, "setWantsLayer:", true)
	send(p.view, "addTrackingArea:", send(send(class("NSTrackingArea"), "alloc"), "initWithRect:options:owner:userInfo:", box, tracking, p.view, objc.ID(0)))
	send(p.window, "setContentView:", p.view)
	send(p.window, "setLevel:", statusLevel)
	send(p.window, "setCollectionBehavior:", onEverySpace)
	send(p.window, "setBackgroundColor:", send(class("NSColor"), "clearColor"))
	send(p.window, "setOpaque:", false)
	send(p.window, "setHasShadow:", true)
	send(p.window, "setHidesOnDeactivate:", false)
	send(p.window, "setBecomesKeyOnlyIfNeeded:", true)
	return nil
}

func (p *panel) registerView() (objc.Class, error) {
	report := func(selector string, kind Kind, resting bool) objc.MethodDef {
		return objc.MethodDef{Cmd: objc.RegisterName(selector), Fn: func(_ objc.ID, _ objc.SEL, event objc.ID) {
			if resting && !p.moved {
				return
			}
			p.moved = p.moved || kind == Move
			at, height := get[nsPoint](event, "locationInWindow"), get[nsRect](p.view, "bounds").Size.H
			p.send(Event{Kind: kind, X: p.corner.X + at.X, Y: p.corner.Y + height - at.Y})
		}}
	}
	return objc.RegisterClass("AgentlightView", objc.GetClass("NSView"), nil, nil, []objc.MethodDef{
		report("mouseEntered:", Move, true), report("mouseMoved:", Move, false),
		report("mouseExited:", Leave, false), report("mouseDown:", Click, false), report("rightMouseDown:", RightClick, false),
		{Cmd: objc.RegisterName("acceptsFirstMouse:"), Fn: func(objc.ID, objc.SEL, objc.ID) bool { return true }},
	})
}

func (p *panel) Screen() Screen {
	return Screen{Scale: p.scale, Width: p.area.Size.W, Height: p.area.Size.H}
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
	size := nsSize{float64(f.Body.Dx()) / p.scale, float64(f.Body.Dy()) / p.scale}
	corner := nsPoint{float64(f.Body.Min.X) / p.scale, float64(f.Body.Min.Y) / p.scale}
	origin := nsPoint{
		X: p.area.Origin.X + float64((int(p.area.Size.W)-f.Width)/2) + corner.X,
		Y: p.area.Origin.Y + p.area.Size.H - corner.Y - size.H,
	}
	onMain(func() {
		data := send(class("NSData"), "dataWithBytes:length:", &picture.Bytes()[0], picture.Len())
		bitmap := send(class("NSBitmapImageRep"), "imageRepWithData:", data)
		p.corner = corner
		send(p.window, "setFrame:display:", nsRect{origin, size}, false)
		send(send(p.view, "layer"), "setContents:", send(bitmap, "CGImage"))
		send(p.window, "orderFrontRegardless")
		send(p.window, "invalidateShadow")
	})
	return nil
}
