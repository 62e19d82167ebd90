//go:build darwin || windows

package desktop

import (
	"bytes"
	"fmt"
	"image/png"
	"runtime"
	"sync"

	"github.com/gen2brain/beeep"
)

// Notifier is the system's notification centre. The zero value is ready for use.
type Notifier struct{}

var nameApp sync.Once

func (*Notifier) show(m Notification) error {
	if !HasDisplay() {
		return ErrNoDisplay
	}
	nameApp.Do(func() { beeep.AppName = appName })
	defuse := defuseAppleScript
	if runtime.GOOS == "windows" {
		defuse = defuseToast
	}
	var icon any = "" // beeep refuses nil
	if encoded := new(bytes.Buffer); m.Icon != nil && png.Encode(encoded, m.Icon) == nil {
		icon = encoded.Bytes()
	}
	send := beeep.Notify
	if m.Sound {
		send = beeep.Alert
	}
	if err := send(defuse(m.Title), defuse(m.Body), icon); err != nil {
		return fmt.Errorf("cannot show a notification: %w", err)
	}
	return nil
}

// Withdraw does nothing here: beeep cannot take a notification back.
func (*Notifier) Withdraw(string) bool { return false }

// Close does nothing here.
func (*Notifier) Close() {}
