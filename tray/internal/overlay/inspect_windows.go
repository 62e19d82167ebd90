package overlay

import (
	"errors"
	"image"
	"image/color"
	"unsafe"

	"golang.org/x/sys/windows"

	"agentlight/internal/desktop"
)

func (w *layered) Place() (window, area image.Rectangle, err error) {
	var r windows.Rect
	if call(user32, "GetWindowRect", w.handle, uintptr(unsafe.Pointer(&r))) == 0 || !windows.IsWindowVisible(windows.HWND(w.handle)) {
		return window, area, errors.New("the window is not visible")
	}
	return image.Rect(int(r.Left), int(r.Top), int(r.Right), int(r.Bottom)), w.area, nil
}

func (w *layered) Pixel(at image.Point) (color.RGBA, error) {
	window, _, err := w.Place()
	if err != nil {
		return color.RGBA{}, err
	}
	at = at.Add(window.Min)
	screen := call(user32, "GetDC", 0)
	defer call(user32, "ReleaseDC", 0, screen)
	const invalid = 0xffffffff
	pixel := uint32(call(gdi32, "GetPixel", screen, uintptr(at.X), uintptr(at.Y)))
	if pixel == invalid {
		return color.RGBA{}, desktop.NotAllowed("this session's screen cannot be read")
	}
	return color.RGBA{byte(pixel), byte(pixel >> 8), byte(pixel >> 16), 255}, nil
}

func (w *layered) Poke(kind Kind, at image.Point) error {
	message := uintptr(wmMouseMove)
	if kind == Click {
		message = wmLButtonDown
	}
	call(user32, "PostMessageW", w.handle, wmIgnoreCursor, 0, 0)
	if call(user32, "PostMessageW", w.handle, message, 0, uintptr(at.Y<<16|at.X)) == 0 {
		return errors.New("the window takes no message")
	}
	return nil
}

// RunPlain keeps an ordinary window open while use runs.
func RunPlain(use func() error) error {
	err := startWindow(func() error {
		const wsVisibleWithCaption = 0x10c00000
		class, title := windows.StringToUTF16Ptr("STATIC"), windows.StringToUTF16Ptr(plainTitle)
		if call(user32, "CreateWindowExW", 0, uintptr(unsafe.Pointer(class)), uintptr(unsafe.Pointer(title)), wsVisibleWithCaption, 80, 240, 320, 80, 0, 0, 0, 0) == 0 {
			return errors.New("cannot create a window")
		}
		return nil
	})
	if err != nil {
		return err
	}
	return use()
}
