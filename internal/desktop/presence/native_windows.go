package presence

import (
	"context"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	getLastInputInfo  = windows.NewLazySystemDLL("user32.dll").NewProc("GetLastInputInfo")
	getTickCount      = windows.NewLazySystemDLL("kernel32.dll").NewProc("GetTickCount")
	notificationState = windows.NewLazySystemDLL("shell32.dll").NewProc("SHQueryUserNotificationState")
)

// nativePresence knows presentation mode, but not Focus Assist, which Windows does not tell.
func nativePresence() (p State, idle time.Duration) {
	if notificationState.Find() == nil {
		const notPresent, busy, direct3D, presenting = 1, 2, 3, 4
		var state int32 // it stays 0 if the call fails
		_, _, _ = notificationState.Call(uintptr(unsafe.Pointer(&state)))
		p = State{Away: state == notPresent, FullScreen: state == busy || state == direct3D, DoNotDisturb: state == presenting}
	}
	if getLastInputInfo.Find() != nil || getTickCount.Find() != nil {
		return p, 0
	}
	input := struct{ size, ticks uint32 }{size: 8}
	if ok, _, _ := getLastInputInfo.Call(uintptr(unsafe.Pointer(&input))); ok == 0 {
		return p, 0
	}
	p.AtDesk = true // unless byIdleTime finds otherwise
	now, _, _ := getTickCount.Call()
	// The count wraps after 49 days, and simulated input may be stamped in the future.
	return p, time.Duration(max(int32(uint32(now)-input.ticks), 0)) * time.Millisecond
}

// nativelyLocked is all that Windows means by a user who is not present.
func nativelyLocked() bool {
	p, _ := nativePresence()
	return p.Away
}

func watchWaylandIdle(context.Context, time.Duration, func(bool)) error { return errNoIdleTime }
