//go:build !linux

package watch

import "time"

type wallTimer struct{}

func newWallTimer(func()) *wallTimer { return nil }

func (*wallTimer) set(time.Time) bool { return false }

func (*wallTimer) close() {}
