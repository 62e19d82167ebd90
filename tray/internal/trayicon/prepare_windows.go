package trayicon

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// prepare waits a little for the taskbar, which may come up after us at login:
// systray tries only once. stop ends this thread's message loop, which
// systray.Quit cannot do if it never got its window.
func prepare() (stop func()) {
	user32 := windows.NewLazySystemDLL("user32.dll")
	taskbar := windows.StringToUTF16Ptr("Shell_TrayWnd")
	for start := time.Now(); time.Since(start) < readyWait; time.Sleep(200 * time.Millisecond) {
		if found, _, _ := user32.NewProc("FindWindowW").Call(uintptr(unsafe.Pointer(taskbar)), 0); found != 0 {
			break
		}
	}
	thread := windows.GetCurrentThreadId()
	return func() {
		const wmQuit = 0x12
		_, _, _ = user32.NewProc("PostThreadMessageW").Call(uintptr(thread), wmQuit, 0, 0)
	}
}
