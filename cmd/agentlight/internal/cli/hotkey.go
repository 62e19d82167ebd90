package cli

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentlight/internal/config"
	"agentlight/internal/desktop/hotkey"
	"agentlight/internal/retry"
	"agentlight/internal/status"
	"agentlight/statusd"
)

// checkHotkey tells what has become of a hotkey that was just set. The tray binds it, and speaks only of a failure.
func (a *app) checkHotkey(cmd *cobra.Command) error {
	key := statusd.Open(a.dirs).Settings().Popin.Hotkey
	if key == (config.Hotkey{}) {
		return nil
	}
	if how := hotkey.ByHand(key); how != "" {
		cmd.Println(how)
		return nil
	}
	return a.hotkeyFailure(cmd)
}

// hotkeyFailure gives a running tray a second to report that it cannot bind the key.
func (a *app) hotkeyFailure(cmd *cobra.Command) error {
	const looks, pause = 10, 100 * time.Millisecond
	store := statusd.Open(a.dirs)
	key := store.Settings().Popin.Hotkey
	for look := 0; look < looks && store.Running() && retry.Sleep(cmd.Context(), pause); look++ {
		snapshot, _ := store.Snapshot() // the setting is stored, whatever else is wrong
		for _, problem := range snapshot.Problems {
			if problem.Source == status.HotkeySource && problem.Host == "" && strings.Contains(problem.Cause, " "+key.String()+" ") {
				return errors.New(problem.Message)
			}
		}
	}
	return nil
}
