package overlay

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// virtualKeys are what a key means after the user's layout.
var virtualKeys = map[uintptr]Key{
	windows.VK_UP: KeyUp, windows.VK_DOWN: KeyDown, windows.VK_LEFT: KeyLeft, windows.VK_RIGHT: KeyRight,
	windows.VK_PRIOR: KeyPageUp, windows.VK_NEXT: KeyPageDown, windows.VK_TAB: KeyTab,
	windows.VK_RETURN: KeyEnter, windows.VK_SPACE: KeySpace, windows.VK_ESCAPE: KeyEscape,
}

// The focus belongs to the window's own thread, so both of these ask that.

func (w *layered) TakeKeyboard() error {
	if call(user32, "SendMessageW", w.handle, wmTakeKeyboard, 0, 0) == 0 {
		return errors.New("the window in front keeps the keyboard")
	}
	return nil
}

func (w *layered) ReleaseKeyboard() { call(user32, "SendMessageW", w.handle, wmReleaseKeyboard, 0, 0) }

// handleKeyboard reports whether the message was one for it.
func (w *layered) handleKeyboard(message, wParam, lParam uintptr) (result uintptr, handled bool) {
	switch message {
	case wmTakeKeyboard:
		if w.comeForward() {
			return 1, true
		}
		w.stepBack()
	case wmReleaseKeyboard:
		w.stepBack()
	case wmKeyDown:
		const wasDown = 1 << 30
		w.keyDown(w.events, virtualKeys[wParam], int16(call(user32, "GetKeyState", windows.VK_SHIFT)) < 0, lParam&wasDown != 0)
	case wmKeyUp:
		w.keyUp(w.events, virtualKeys[wParam])
	case wmKillFocus:
		if w.armed = 0; w.hasKeyboard {
			w.send(Event{Kind: KeyboardLost})
		}
	default:
		return 0, false
	}
	return 0, true
}

func (w *layered) comeForward() bool {
	front := call(user32, "GetForegroundWindow")
	if front != w.handle {
		w.previous = front
		call(user32, "SetWindowLongW", w.handle, gwlExStyle, passiveStyle&^wsExNoActivate)
		// Only the thread in front may give the keyboard away, or one that shares its input. A hung one would hang ours.
		own, theirs := uintptr(windows.GetCurrentThreadId()), call(user32, "GetWindowThreadProcessId", front, 0)
		if call(user32, "IsHungAppWindow", front) == 0 && call(user32, "AttachThreadInput", own, theirs, 1) != 0 {
			defer call(user32, "AttachThreadInput", own, theirs, 0)
		}
		call(user32, "SetForegroundWindow", w.handle)
		call(user32, "SetFocus", w.handle)
	}
	w.hasKeyboard = call(user32, "GetForegroundWindow") == w.handle
	return w.hasKeyboard
}

func (w *layered) stepBack() {
	w.hasKeyboard = false
	if call(user32, "GetForegroundWindow") == w.handle {
		call(user32, "AllowSetForegroundWindow", uintptr(os.Getppid())) // the key came here, but the tray does the jump
		call(user32, "SetForegroundWindow", w.previous)
	}
	call(user32, "SetWindowLongW", w.handle, gwlExStyle, passiveStyle)
}
