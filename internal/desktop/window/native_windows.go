package window

import (
	"context"
	"runtime"
	"strconv"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

type win32 struct{}

func native() Manager { return win32{} }

var (
	user32              = windows.NewLazySystemDLL("user32.dll")
	getWindow           = user32.NewProc("GetWindow")
	getWindowText       = user32.NewProc("InternalGetWindowText") // sends no message to a hung window
	getAncestor         = user32.NewProc("GetAncestor")
	isIconic            = user32.NewProc("IsIconic")
	showWindowAsync     = user32.NewProc("ShowWindowAsync")
	setForegroundWindow = user32.NewProc("SetForegroundWindow")
	attachThreadInput   = user32.NewProc("AttachThreadInput")
)

// Callbacks are never freed, so there is one, which fills a shared list.
var (
	enumerating sync.Mutex
	enumerated  []windows.HWND
	collect     = sync.OnceValue(func() uintptr {
		return windows.NewCallback(func(h windows.HWND, _ uintptr) uintptr {
			enumerated = append(enumerated, h)
			return 1
		})
	})
)

func (win32) Windows(context.Context) (list []Window, err error) {
	enumerating.Lock()
	defer enumerating.Unlock()
	enumerated = nil
	if err := windows.EnumWindows(collect(), nil); err != nil {
		return nil, err
	}
	const gwOwner, gaRootOwner = 4, 3
	front, consoles := windows.GetForegroundWindow(), map[uint64][]int{}
	for _, h := range enumerated {
		var class [32]uint16
		_, _ = windows.GetClassName(h, &class[0], int32(len(class)))
		// Each console in a terminal has a window of no size, which names its first program and belongs to the real one.
		if windows.UTF16ToString(class[:]) == "PseudoConsoleWindow" {
			root, _, _ := getAncestor.Call(uintptr(h), gaRootOwner)
			consoles[uint64(root)] = append(consoles[uint64(root)], ownerOf(h))
			continue
		}
		if owner, _, _ := getWindow.Call(uintptr(h), gwOwner); owner != 0 || !windows.IsWindowVisible(h) {
			continue
		}
		var title [512]uint16
		_, _, _ = getWindowText.Call(uintptr(h), uintptr(unsafe.Pointer(&title[0])), uintptr(len(title)))
		list = append(list, Window{
			ID: strconv.FormatUint(uint64(h), 10), Native: uint64(h), PID: ownerOf(h),
			Title: windows.UTF16ToString(title[:]), Active: h == front,
		})
	}
	for i := range list {
		list[i].Consoles = consoles[list[i].Native]
	}
	return list, nil
}

// ownerOf returns a window's process, or 0 if the window has closed.
func ownerOf(h windows.HWND) int {
	var pid uint32
	_, _ = windows.GetWindowThreadProcessId(h, &pid)
	return int(pid)
}

// Activate leaves it to Raise to find out whether Windows agreed.
func (win32) Activate(_ context.Context, w Window) error {
	h := uintptr(w.Native)
	if minimised, _, _ := isIconic.Call(h); minimised != 0 {
		_, _, _ = showWindowAsync.Call(h, windows.SW_RESTORE)
	}
	if ok, _, _ := setForegroundWindow.Call(h); ok != 0 {
		return nil
	}
	// Only the thread that has the input may pass it on, so share that thread's queue.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	front, _ := windows.GetWindowThreadProcessId(windows.GetForegroundWindow(), nil)
	self := windows.GetCurrentThreadId()
	_, _, _ = attachThreadInput.Call(uintptr(self), uintptr(front), 1)
	_, _, _ = setForegroundWindow.Call(h)
	_, _, _ = attachThreadInput.Call(uintptr(self), uintptr(front), 0)
	return nil
}
