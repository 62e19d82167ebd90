package window

import (
	"sync"
	"time"

	"agentlight/internal/appkit"
)

// eventTarget has room for an AEDesc.
type eventTarget [2]uintptr

type appleEvents struct {
	describe func(kind uint32, data string, size int, into *eventTarget) int16
	dispose  func(*eventTarget) int16
	permits  func(target *eventTarget, class, id uint32, askUser bool) int32
}

var loadAppleEvents = sync.OnceValues(func() (e appleEvents, err error) {
	err = appkit.Bind("CoreServices", map[string]any{
		"AECreateDesc": &e.describe, "AEDisposeDesc": &e.dispose, "AEDeterminePermissionToAutomateTarget": &e.permits,
	})
	return e, err
})

// askingConsent is held while macOS has not answered, which has been seen to take for ever.
var askingConsent sync.Mutex

// MayScript reports whether the user has already let agentlight control an
// application, so that a script for it brings no dialog. Unknown is false.
func MayScript(bundle string) bool {
	events, err := loadAppleEvents()
	if err != nil || !askingConsent.TryLock() {
		return false
	}
	answer := make(chan bool, 1)
	go func() {
		const byBundleID, anyEvent = 0x62756e64, 0x2a2a2a2a // "bund" and "****"
		target, allowed := new(eventTarget), false
		if events.describe(byBundleID, bundle, len(bundle), target) == 0 {
			allowed = events.permits(target, anyEvent, anyEvent, false) == 0
			events.dispose(target)
		}
		askingConsent.Unlock()
		answer <- allowed
	}()
	select {
	case allowed := <-answer:
		return allowed
	case <-time.After(time.Second):
		return false
	}
}
