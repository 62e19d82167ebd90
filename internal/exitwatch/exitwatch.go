// Package exitwatch waits for processes that are not our children.
package exitwatch

import (
	"context"
	"time"

	"agentlight/internal/proc"
)

// fallbackPoll serves where the system refuses a handle, as Linux before 5.3 does.
const fallbackPoll = 2 * time.Second

// Wait blocks until the process has ended, or ctx has, and reports whether it
// was the process. Nothing runs in between.
func Wait(ctx context.Context, id proc.ID) bool {
	if wait(ctx, id) == nil {
		return ctx.Err() == nil
	}
	for id.Alive() {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(fallbackPoll):
		}
	}
	return ctx.Err() == nil
}
