package overlay

import (
	"fmt"
	"image"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"
)

// layered is a tool window with per-pixel alpha that no click activates.
// Clicks pass through its clear pixels.
type layered struct {
	events
	handle uintptr
	area   image.Rectangle
	scale  float64
	still  bool

	// For the window's own thread.
	parked   point // where the pointer was at the start
	tracking bool
	input
	hasKeyboard bool
	previous    uintptr // the window that had it
}

// Run opens a window for use.
func Run(use func(Window) error) error {
	w := &layered{events: newEvents()}
	if err := startWindow(w.create); err != nil {
		return err
	}
	defer call(user32, "ShowWindow", w.handle, swHide)
	return use(w)
}

// startWindow calls create on a thread that then serves the window's messages.
func startWindow(create func() error) error {
	created := make(chan error)
	go func() {
		runtime.LockOSThread()
		err := create()
		created <- err
		var message [8]uintptr
		for err == nil && int32(call(user32, "GetMessageW", uintptr(unsafe.Pointer(&message)), 0, 0, 0)) > 0 {
			call(user32, "DispatchMessageW", uintptr(unsafe.Pointer(&message)))
		}
	}()
	return <-created
}

func (w *layered) create() error {
	// Older systems lack these calls; they then stretch a picture of scale 1.
	call(user32, "SetProcessDpiAwarenessContext", perMonitorAwareV2)
	monitor := call(user32, "MonitorFromWindow", call(user32, "GetForegroundWindow"), monitorDefaultToPrimary)
	dpi, unused := uint32(96), uint32(0)
	call(shcore, "GetDpiForMonitor", monitor, 0, uintptr(unsafe.Pointer(&dpi)), uintptr(unsafe.Pointer(&unused)))
	info := monitorInfo{size: uint32(unsafe.Sizeof(monitorInfo{}))}
	call(user32, "GetMonitorInfoW", monitor, uintptr(unsafe.Pointer(&info)))
	w.area = image.Rect(int(info.work.Left), int(info.work.Top), int(info.work.Right), int(info.work.Bottom))
	w.scale = float64(max(dpi, 96)) / 96
	call(user32, "GetCursorPos", uintptr(unsafe.Pointer(&w.parked)))
	animated := int32(1)
	call(user32, "SystemParametersInfoW", spiGetClientAreaAnimation, 0, uintptr(unsafe.Pointer(&animated)), 0)
	w.still = animated == 0

	name := windows.StringToUTF16Ptr("agentlight")
	class := windowClass{procedure: windows.NewCallback(w.handleMessage), cursor: call(user32, "LoadCursorW", 0, idcArrow), name: name}
	call(user32, "RegisterClassW", uintptr(unsafe.Pointer(&class)))
	var err error
	w.handle, _, err = user32.NewProc("CreateWindowExW").Call(passiveStyle,
		uintptr(unsafe.Pointer(name)), uintptr(unsafe.Pointer(name)), wsPopup, 0, 0, 1, 1, 0, 0, 0, 0)
	if w.handle == 0 {
		return fmt.Errorf("cannot create a window: %w", err)
	}
	return nil
}

func (w *layered) handleMessage(handle, message, wParam, lParam uintptr) uintptr {
	if result, handled := w.handleKeyboard(message, wParam, lParam); handled {
		return result
	}
	at := Event{X: float64(int16(lParam)) / w.scale, Y: float64(int16(lParam>>16)) / w.scale}
	switch message {
	case wmMouseActivate:
		return maNoActivate
	case wmMouseMove:
		// Windows also sends this when a window appears under a resting pointer.
		var now point
		call(user32, "GetCursorPos", uintptr(unsafe.Pointer(&now)))
		if now == w.parked {
			break
		}
		w.parked = point{-1 << 31, 0}
		if !w.tracking {
			track := trackMouse{size: uint32(unsafe.Sizeof(trackMouse{})), flags: tmeLeave, window: handle}
			w.tracking = call(user32, "TrackMouseEvent", uintptr(unsafe.Pointer(&track))) != 0
		}
		at.Kind = Move
		w.send(at)
	case wmMouseWheel:
		const unitsPerNotch = 120
		w.scroll(w.events, -float64(int16(wParam>>16))*linesPerNotch/unitsPerNotch)
		return 0
	case wmIgnoreCursor:
		w.parked, w.tracking = point{-1 << 31, 0}, true
	case wmMouseLeave:
		w.tracking = false
		w.send(Event{Kind: Leave})
	case wmLButtonDown:
		call(user32, "AllowSetForegroundWindow", uintptr(os.Getppid())) // the click comes here, but the tray does the jump
		at.Kind = Click
		w.send(at)
	case wmRButtonUp: // were it to leave at the press, the release would open a menu in the window below
		at.Kind = RightClick
		w.send(at)
	}
	return call(user32, "DefWindowProcW", handle, message, wParam, lParam)
}

func (w *layered) Screen() Screen {
	return Screen{Scale: w.scale, Width: float64(w.area.Dx()) / w.scale, Height: float64(w.area.Dy()) / w.scale, Still: w.still}
}

func (w *layered) Show(f Frame) error {
	size := point{int32(f.Image.Rect.Dx()), int32(f.Image.Rect.Dy())}
	// A negative height puts the first row at the top.
	header := bitmapHeader{size: uint32(unsafe.Sizeof(bitmapHeader{})), width: size.x, height: -size.y, planes: 1, bits: 32}
	var pixels *byte
	bitmap := call(gdi32, "CreateDIBSection", 0, uintptr(unsafe.Pointer(&header)), 0, uintptr(unsafe.Pointer(&pixels)), 0, 0)
	if bitmap == 0 {
		return fmt.Errorf("cannot make a bitmap of %d by %d pixels", size.x, size.y)
	}
	defer call(gdi32, "DeleteObject", bitmap)
	copy(unsafe.Slice(pixels, len(f.Image.Pix)), bgra(f.Image))
	context := call(gdi32, "CreateCompatibleDC", 0)
	defer call(gdi32, "DeleteDC", context)
	call(gdi32, "SelectObject", context, bitmap)

	place, origin := point{int32(w.area.Min.X + (w.area.Dx()-int(size.x))/2), int32(w.area.Min.Y)}, point{}
	blend := [4]byte{2: 255, 3: acSrcAlpha}
	done, _, err := user32.NewProc("UpdateLayeredWindow").Call(w.handle, 0, uintptr(unsafe.Pointer(&place)), uintptr(unsafe.Pointer(&size)),
		context, uintptr(unsafe.Pointer(&origin)), 0, uintptr(unsafe.Pointer(&blend)), ulwAlpha)
	if done == 0 {
		return fmt.Errorf("cannot draw the window: %w", err)
	}
	// Unlike a first ShowWindow, this cannot be overruled by how the process was started.
	call(user32, "SetWindowPos", w.handle, hwndTopmost, 0, 0, 0, 0, swpNoSize|swpNoMove|swpNoActivate|swpShowWindow)
	return nil
}
