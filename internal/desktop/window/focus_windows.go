package window

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	setWinEventHook   = user32.NewProc("SetWinEventHook")
	unhookWinEvent    = user32.NewProc("UnhookWinEvent")
	getMessage        = user32.NewProc("GetMessageW")
	postThreadMessage = user32.NewProc("PostThreadMessageW")
)

const (
	eventForeground = 0x0003
	eventNameChange = 0x800c

	wmQuit = 0x0012
	// Our own messages, which the callback posts to the thread that it runs on.
	wmFocusMoved = 0x8000
	wmRetitled   = 0x8001
)

// postWinEvent is made once, since callbacks are never freed.
var postWinEvent = sync.OnceValue(func() uintptr {
	return windows.NewCallback(func(_, event, window, object, _, _, _ uintptr) uintptr {
		const theWindowItself = 0
		thread := uintptr(windows.GetCurrentThreadId())
		if uint32(event) == eventForeground {
			_, _, _ = postThreadMessage.Call(thread, wmFocusMoved, 0, 0)
		} else if int32(object) == theWindowItself && windows.HWND(window) == windows.GetForegroundWindow() {
			_, _, _ = postThreadMessage.Call(thread, wmRetitled, 0, 0)
		}
		return 0
	})
})

func (win32) Watch(ctx context.Context, changed func(FocusChange)) error {
	if err := errors.Join(setWinEventHook.Find(), unhookWinEvent.Find()); err != nil {
		return err
	}
	// The thread ends with its goroutine, so a late message reaches nobody else.
	ended := make(chan error)
	go func() {
		runtime.LockOSThread()
		ended <- followFocus(ctx, changed)
	}()
	return <-ended
}

func followFocus(ctx context.Context, changed func(FocusChange)) error {
	focus, _, err := setWinEventHook.Call(eventForeground, eventForeground, 0, postWinEvent(), 0, 0, 0)
	if focus == 0 {
		return fmt.Errorf("cannot follow the focus: %w", err)
	}
	var titles uintptr
	defer func() {
		_, _, _ = unhookWinEvent.Call(focus)
		_, _, _ = unhookWinEvent.Call(titles)
	}()
	thread := uintptr(windows.GetCurrentThreadId())
	_, _, _ = postThreadMessage.Call(thread, wmFocusMoved, 0, 0)
	defer context.AfterFunc(ctx, func() { _, _, _ = postThreadMessage.Call(thread, wmQuit, 0, 0) })()
	for {
		var message struct {
			_    uintptr
			kind uint32
			_    [6]uintptr
		}
		if got, _, _ := getMessage.Call(uintptr(unsafe.Pointer(&message)), 0, 0, 0); int32(got) <= 0 {
			return nil
		}
		switch message.kind {
		case wmFocusMoved:
			// Names change all the time on a desktop, so only the process in front is followed.
			_, _, _ = unhookWinEvent.Call(titles)
			titles = 0
			if pid := ownerOf(windows.GetForegroundWindow()); pid != 0 {
				titles, _, _ = setWinEventHook.Call(eventNameChange, eventNameChange, 0, postWinEvent(), uintptr(pid), 0, 0)
			}
			changed(FocusMoved)
		case wmRetitled:
			changed(Retitled)
		}
	}
}
