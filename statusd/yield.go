package statusd

import (
	"context"
	"errors"
	"time"

	"agentlight/internal/paths"
	"agentlight/internal/retry"
	"agentlight/internal/status"
	"agentlight/statusd/internal/callers"
	"agentlight/statusd/internal/link"
)

// A logout may end the display and the bus and signal no program. The tray then lives
// on, since its pushes still reach the user, until the next login's tray asks for its place.

// EndStrandedTray ends a running tray whose desktop is gone, and reports whether its place is free now.
func EndStrandedTray(ctx context.Context, dirs paths.Dirs) bool {
	ctx, cancel := context.WithTimeout(ctx, quitWait)
	defer cancel()
	err := daemonAt(dirs).Do(ctx, status.Action{Verb: status.DoYield})
	leaving := err == nil || errors.Is(err, link.ErrOutcomeUnknown)
	for store := Open(dirs); store.Running(); {
		if !leaving || !retry.Sleep(ctx, 20*time.Millisecond) {
			return false
		}
	}
	return true
}

func (c *core) yield(ctx context.Context, who callers.Identity, a status.Action) error {
	if c.desktopGone == nil || !c.desktopGone() {
		return ErrRunning
	}
	return c.end(ctx, who, a)
}
