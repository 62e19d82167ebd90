//go:build !darwin && !windows

package desktop

import "time"

// nativePresence is for the systems that have no bus.
func nativePresence() (p Presence, idle time.Duration) { return p, 0 }
