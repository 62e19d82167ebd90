//go:build !darwin && !windows

package notify

import (
	"context"
	"errors"

	"agentlight/internal/desktop"
)

// Trouble is for the systems that ask for a permission. On a bus, Probe says it all.
func Trouble() error { return nil }

// AskPermission has nothing to ask on a bus.
func AskPermission(context.Context) {}

// OnRefusal never calls tell, since a bus refuses nobody.
func OnRefusal(func(refused bool)) {}

// OpenSettings is for the systems that can refuse.
func OpenSettings(context.Context) error { return errors.ErrUnsupported }

// Try shows a notification and takes it back, and reports each step.
func Try(ctx context.Context, m Notification, report func(step string, err error)) {
	if lack := desktop.Probe().Notifications; lack != nil {
		report("delivery", desktop.NotAllowed(lack.Error()))
		return
	}
	var d Notifier
	defer d.Close()
	err := d.Show(m)
	report("delivery", err)
	if err != nil {
		return
	}
	// Withdraw would forget the notification. Here only the service's word that it has closed does.
	d.mu.Lock()
	for _, entry := range d.shown {
		d.dismiss(entry)
	}
	d.mu.Unlock()
	report("withdrawal", eventually(ctx, "the service did not say that it has closed", func() bool {
		d.mu.Lock()
		defer d.mu.Unlock()
		return len(d.shown) == 0
	}))
}
