//go:build darwin || windows

package notify

import (
	"fmt"
	"runtime"
	"sync"

	"github.com/gen2brain/beeep"

	"agentlight/internal/iconfiles"
)

var nameApp sync.Once

// showPlainly is the way that needs no helper.
func showPlainly(n note) error {
	nameApp.Do(func() { beeep.AppName = appName })
	defuse := defuseAppleScript
	if runtime.GOOS == "windows" {
		defuse = defuseToast
	}
	var icon any = "" // beeep refuses nil
	if n.Icon != nil {
		icon = iconfiles.Marked(n.Icon)
	}
	send := beeep.Notify
	if n.Sound {
		send = beeep.Alert
	}
	if err := send(defuse(n.Title), defuse(n.Body), icon); err != nil {
		return fmt.Errorf("cannot show a notification: %w", err)
	}
	return nil
}
