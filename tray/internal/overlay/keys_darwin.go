package overlay

import (
	"errors"

	"github.com/ebitengine/purego/objc"

	"agentlight/internal/appkit"
)

// characters are what a key types in the user's layout. AppKit has private ones for the keys that move.
var characters = map[string]Key{
	"\uf700": KeyUp, "\uf701": KeyDown, "\uf702": KeyLeft, "\uf703": KeyRight, "\uf72c": KeyPageUp, "\uf72d": KeyPageDown,
	"\t": KeyTab, "\x19": KeyBackTab, "\r": KeyEnter, "\x03": KeyEnter, " ": KeySpace, "\x1b": KeyEscape,
}

// TakeKeyboard leaves the user's application active, as a non-activating panel can.
func (p *panel) TakeKeyboard() error {
	var taken bool
	err := appkit.OnMain(func() {
		p.wantsKeys = true
		appkit.Send(p.window, "makeKeyWindow")
		appkit.Send(p.window, "makeFirstResponder:", p.view)
		taken = appkit.Get[bool](p.window, "isKeyWindow")
		p.wantsKeys = taken
	})
	if err == nil && !taken {
		return errors.New("macOS keeps the keyboard")
	}
	return err
}

func (p *panel) ReleaseKeyboard() {
	_ = appkit.OnMain(func() { // the end of the process releases it too
		p.wantsKeys = false
		if appkit.Get[bool](p.window, "isKeyWindow") { // a window gives it back only by leaving the screen
			appkit.Send(p.window, "orderOut:", objc.ID(0))
			appkit.Send(p.window, "orderFrontRegardless")
		}
	})
}

func (p *panel) registerWindow() (objc.Class, error) {
	return objc.RegisterClass("AgentlightPanel", objc.GetClass("NSPanel"), nil, nil, []objc.MethodDef{
		{Cmd: objc.RegisterName("canBecomeKeyWindow"), Fn: func(objc.ID, objc.SEL) bool { return p.wantsKeys }},
	})
}

// inputMethods are the view's for keys and the wheel. It is also the window's delegate.
func (p *panel) inputMethods() []objc.MethodDef {
	on := func(selector string, handle func(event objc.ID)) objc.MethodDef {
		return objc.MethodDef{Cmd: objc.RegisterName(selector), Fn: func(_ objc.ID, _ objc.SEL, event objc.ID) {
			_ = appkit.Do(func() { handle(event) }) // an event that cannot be read is dropped
		}}
	}
	keyOf := func(event objc.ID) Key {
		return characters[appkit.Text(appkit.Send(event, "charactersIgnoringModifiers"))]
	}
	return []objc.MethodDef{
		{Cmd: objc.RegisterName("acceptsFirstResponder"), Fn: func(objc.ID, objc.SEL) bool { return true }},
		on("keyDown:", func(event objc.ID) {
			const shift = 1 << 17
			p.keyDown(p.events, keyOf(event), appkit.Get[uint](event, "modifierFlags")&shift != 0, appkit.Get[bool](event, "isARepeat"))
		}),
		on("keyUp:", func(event objc.ID) { p.keyUp(p.events, keyOf(event)) }),
		on("windowDidResignKey:", func(objc.ID) {
			if p.armed = 0; p.wantsKeys {
				p.send(Event{Kind: KeyboardLost})
			}
		}),
		on("scrollWheel:", func(event objc.ID) {
			const pointsPerLine = 16
			if up := appkit.Get[float64](event, "scrollingDeltaY"); appkit.Get[bool](event, "hasPreciseScrollingDeltas") {
				p.scroll(p.events, -up/pointsPerLine)
			} else {
				p.scroll(p.events, -up*linesPerNotch)
			}
		}),
	}
}
