package trayicon

import (
	"context"
	"errors"
	"slices"

	"github.com/ebitengine/purego/objc"

	"agentlight/internal/appkit"
	"agentlight/internal/desktop"
	"agentlight/internal/desktop/presence"
	"agentlight/internal/watch"
)

// What systray does not offer is done through its delegate. If a later systray
// renames any of this, the calls fail and the item is as systray makes it.

const delegateClass = "SystrayAppDelegate"

// iconPoints suits the menu bar. systray's own 16 leave a lit lamp too small for its glyph.
const iconPoints = 20

// prepare has nothing to wait for: the menu bar is up before any login item.
func (it *Item) prepare() (stop func()) {
	_ = appkit.Do(func() {
		// App Nap would stretch the waits of 150 and 250 ms. The Mac may still sleep.
		const userInitiatedAllowingSleep = 0x00efffff
		appkit.Send(appkit.Send(appkit.Send(appkit.Class("NSProcessInfo"), "processInfo"),
			"beginActivityWithOptions:reason:", userInitiatedAllowingSleep, appkit.String("following agents")), "retain")
	})
	_ = appkit.Do(func() {
		// A second start from Finder makes no process, only this call.
		reopen := objc.NewIMP(func(objc.ID, objc.SEL, objc.ID, bool) bool { watch.Wake(it.reopened); return false })
		objc.Class(appkit.Class(delegateClass)).AddMethod(objc.RegisterName("applicationShouldHandleReopen:hasVisibleWindows:"), reopen, "B@:@B")
	})
	appkit.Looping.Store(true)
	return func() { appkit.Looping.Store(false) }
}

// partOfDelegate reads one of its instance variables, on the main thread.
func partOfDelegate(name string) objc.ID {
	class, delegate := appkit.Class(delegateClass), appkit.Send(appkit.App(), "delegate")
	variable := objc.Class(class).InstanceVariable(name)
	if variable == 0 || !appkit.Get[bool](delegate, "isKindOfClass:", class) {
		panic("systray has no " + name) // appkit.Do returns it
	}
	return delegate.GetIvar(variable)
}

// setIconItself reports false if systray must do it.
func setIconItself(icon *Icon) bool {
	err := appkit.OnMain(func() {
		image := appkit.Send(appkit.Send(appkit.Send(appkit.Class("NSImage"), "alloc"), "initWithData:", appkit.Data(icon.data)), "autorelease")
		appkit.Send(image, "setSize:", appkit.Size{W: iconPoints, H: iconPoints})
		appkit.Send(appkit.Send(appkit.App(), "delegate"), "setIcon:", image)
	})
	return err == nil
}

var errOffBar = Hidden{Lack: desktop.Lack{Cure: desktop.CureMenuBar, Minor: true, Cause: errors.New("macOS does not show its icon")}}

// hidden returns a Hidden if the icon is known to be out of sight.
func hidden() error {
	var onBar bool
	locked := presence.ScreenLocked(context.Background())
	err := appkit.OnMain(func() {
		item := partOfDelegate("statusItem")
		window := appkit.Send(appkit.Send(item, "button"), "window")
		frame := appkit.Get[appkit.Rect](window, "frame")
		onBar = appkit.Get[bool](item, "isVisible") && frame.Size.W > 0 && (locked || !blocked(window)) &&
			slices.ContainsFunc(appkit.Items(appkit.Send(appkit.Class("NSScreen"), "screens")), func(screen objc.ID) bool { return shows(screen, frame) })
	})
	if err == nil && !onBar {
		return errOffBar
	}
	return err
}

// blocked is true for an item that macOS 26 has given a window and does not draw. A menu bar that is
// out of sight as a whole, as over a full-screen window, says nothing about the item.
func blocked(window objc.ID) bool {
	const visible, barAutoHides, barHidden, fullScreen = 1 << 1, 1 << 2, 1 << 3, 1 << 10
	barAway := appkit.Get[uint](appkit.App(), "currentSystemPresentationOptions")&(barAutoHides|barHidden|fullScreen) != 0 ||
		appkit.Get[bool](appkit.Send(appkit.Class("NSUserDefaults"), "standardUserDefaults"), "boolForKey:", appkit.String("_HIHideMenuBar"))
	return !barAway && appkit.Get[uint](window, "occlusionState")&visible == 0
}

// shows allows for a menu bar that has slid up out of the screen, as it does over a full-screen window.
func shows(screen objc.ID, item appkit.Rect) bool {
	whole := appkit.Get[appkit.Rect](screen, "frame")
	left, right := whole.Origin.X, whole.Origin.X+whole.Size.W
	if appkit.Has(screen, "auxiliaryTopRightArea") {
		if besideNotch := appkit.Get[appkit.Rect](screen, "auxiliaryTopRightArea"); besideNotch.Size.W > 0 {
			left = right - besideNotch.Size.W
		}
	}
	middle := item.Origin.X + item.Size.W/2
	return middle > left && middle < right && item.Origin.Y > whole.Origin.Y+whole.Size.H/2
}

func locate() error {
	err := hidden()
	if errors.Is(err, errOffBar.Cause) {
		return desktop.NotAllowed("macOS hides it: the menu bar is full, or does not allow agentlight")
	}
	return err
}

func pressLast(*node) error {
	return appkit.OnMain(func() {
		menu := partOfDelegate("menu")
		if count := appkit.Get[int](menu, "numberOfItems"); count > 0 {
			appkit.Send(menu, "performActionForItemAtIndex:", count-1)
		}
	})
}
