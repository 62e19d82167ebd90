package statusd

import (
	"context"
	"fmt"

	"agentlight/hookinstaller"
)

// refreshHook renews the installed hook, since no package manager can reach it.
func refreshHook(_ context.Context, d *daemon, updates <-chan Update) {
	if err := hookinstaller.New(d.store.dirs).Refresh(); err != nil {
		d.warn(fmt.Errorf("cannot renew the installed hook: %w", err))
	}
	for range updates {
	}
}
