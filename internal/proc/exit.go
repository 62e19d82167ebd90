package proc

import (
	"context"
	"time"
)

// fallbackPoll serves where the system refuses a handle, as Linux before 5.3 does.
const fallbackPoll = 2 * time.Second

// WaitExit blocks until the process has ended, or ctx has, and reports whether it
// was the process. Nothing runs in between.
func WaitExit(ctx context.Context, id ID) bool {
	if waitExit(ctx, id) == nil {
		return ctx.Err() == nil
	}
	return PollExit(ctx, id)
}

// PollExit is WaitExit without a handle, and so up to two seconds late.
func PollExit(ctx context.Context, id ID) bool {
	for Alive(id) {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(fallbackPoll):
		}
	}
	return ctx.Err() == nil
}
