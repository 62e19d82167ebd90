//go:build !darwin && !windows

package presence

import "time"

// nativePresence is for the systems that have no bus.
func nativePresence() (p State, idle time.Duration) { return p, 0 }
