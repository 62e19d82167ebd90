package statusd

import (
	"context"
	"errors"
	"sync"

	"agentlight/internal/config"
	"agentlight/internal/desktop/hotkey"
	"agentlight/internal/status"
)

// holdHotkey keeps the key that the settings name bound to the list.
func holdHotkey(ctx context.Context, d *Daemon, updates <-chan Update) {
	var key config.Hotkey
	report, unbind := d.reporter(status.HotkeySource), func() {}
	defer func() { unbind() }()
	for u := range updates {
		wanted := u.Settings.Popin.Hotkey
		if wanted == key || d.surface.OpenList == nil {
			continue
		}
		unbind()
		report(nil)
		key, unbind = wanted, func() {}
		if key == (config.Hotkey{}) {
			continue
		}
		if how := hotkey.ByHand(key); how != "" { // no problem, since the user may have done so
			d.warn(errors.New(how))
			continue
		}
		bound, cancel := context.WithCancel(ctx)
		var holder sync.WaitGroup
		holder.Go(func() { hotkey.Hold(bound, wanted, func() { d.surface.OpenList(true) }, report) })
		unbind = func() { cancel(); holder.Wait() }
	}
}
