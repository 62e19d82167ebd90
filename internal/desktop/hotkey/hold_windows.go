package hotkey

import (
	"context"
	"errors"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"
)

var user32 = windows.NewLazySystemDLL("user32.dll")

// hold keeps to one thread, since Windows sends the key to the thread that registered it.
func hold(ctx context.Context, b binding) error {
	const id, noRepeat, wmQuit, wmHotkey, anyProcess = 1, 0x4000, 0x0012, 0x0312, 0xffffffff
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var message struct { // MSG
		_    uintptr
		kind uint32
		_    [6]uintptr
	}
	// A thread gets its queue when it first looks into it. Wine's server crashes at a key for a thread that had none.
	_, _, _ = user32.NewProc("PeekMessageW").Call(uintptr(unsafe.Pointer(&message)), 0, 0, 0, 0)
	done, _, err := user32.NewProc("RegisterHotKey").Call(0, id, uintptr(b.mask(2, 1, 4, 8)|noRepeat), uintptr(b.code(windows.VK_F1)))
	if done == 0 && errors.Is(err, windows.ERROR_HOTKEY_ALREADY_REGISTERED) {
		return errTaken
	} else if done == 0 {
		return err
	}
	defer func() { _, _, _ = user32.NewProc("UnregisterHotKey").Call(0, id) }()
	b.report(nil)

	thread := uintptr(windows.GetCurrentThreadId())
	defer context.AfterFunc(ctx, func() { _, _, _ = user32.NewProc("PostThreadMessageW").Call(thread, wmQuit, 0, 0) })()
	for {
		if got, _, err := user32.NewProc("GetMessageW").Call(uintptr(unsafe.Pointer(&message)), 0, 0, 0); int32(got) < 0 {
			return err
		} else if got == 0 {
			return nil
		}
		if message.kind == wmHotkey {
			// The key gives this process the right to come forward, and the list is another's.
			_, _, _ = user32.NewProc("AllowSetForegroundWindow").Call(anyProcess)
			b.pressed()
		}
	}
}
