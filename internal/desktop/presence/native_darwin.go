package presence

import (
	"sync"
	"time"

	"agentlight/internal/appkit"
)

// quartz holds plain C functions that need no permission.
type quartz struct {
	secondsSinceEvent func(source int32, kind uint32) float64
	mainDisplay       func() uint32
	displayIsAsleep   func(display uint32) int32
	copySession       func() uintptr
	newString         func(allocator uintptr, text string, encoding uint32) uintptr
	valueIn           func(dictionary, key uintptr) uintptr
	isTrue            func(boolean uintptr) bool
	release           func(object uintptr)
}

// loadQuartz returns nil if any function is missing.
var loadQuartz = sync.OnceValue(func() *quartz {
	var q quartz
	err := appkit.Bind("CoreGraphics", map[string]any{
		"CGEventSourceSecondsSinceLastEventType": &q.secondsSinceEvent, "CGMainDisplayID": &q.mainDisplay,
		"CGDisplayIsAsleep": &q.displayIsAsleep, "CGSessionCopyCurrentDictionary": &q.copySession,
		"CFStringCreateWithCString": &q.newString, "CFDictionaryGetValue": &q.valueIn, "CFBooleanGetValue": &q.isTrue,
		"CFRelease": &q.release,
	})
	if err != nil {
		return nil
	}
	return &q
})

// nativePresence knows no Focus mode, which macOS tells only to signed applications.
func nativePresence() (p State, idle time.Duration) {
	q := loadQuartz()
	if q == nil {
		return p, 0
	}
	const wholeSession, anyInput = 0, ^uint32(0)
	p.Away = q.displayIsAsleep(q.mainDisplay()) == 1 || q.locked()
	p.AtDesk = true // unless byIdleTime finds otherwise
	return p, time.Duration(q.secondsSinceEvent(wholeSession, anyInput) * float64(time.Second))
}

func nativelyLocked() bool {
	q := loadQuartz()
	return q != nil && q.locked()
}

func (q *quartz) locked() bool {
	const utf8 = 0x08000100
	session := q.copySession()
	if session == 0 {
		return false
	}
	defer q.release(session)
	key := q.newString(0, "CGSSessionScreenIsLocked", utf8)
	if key == 0 {
		return false
	}
	defer q.release(key)
	value := q.valueIn(session, key)
	return value != 0 && q.isTrue(value)
}
