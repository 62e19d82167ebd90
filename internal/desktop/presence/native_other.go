//go:build !darwin && !windows

package presence

import "time"

func nativelyLocked() bool { return false }

// nativePresence is for the systems that have no bus.
func nativePresence() (p State, idle time.Duration) { return p, 0 }
