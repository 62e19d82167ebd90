//go:build darwin || windows

package notify

import (
	"context"
	"runtime"
	"time"

	"github.com/pkg/browser"

	"agentlight/internal/desktop"
	"agentlight/internal/retry"
)

// userWait outlasts the system's question, which stays for about a minute.
const userWait = 2 * time.Minute

// AskPermission has the system ask the user, unless it knows the answer, and waits for that.
// Call it only when the user has just acted, since macOS takes silence for a no.
func AskPermission(ctx context.Context) {
	if desktop.HasDisplay() {
		awaitPermission(ctx, centreRequest{AskUser: true}, undecided)
	}
}

// awaitPermission sends a request, and then asks each second for as long as the permission is unchanged.
func awaitPermission(ctx context.Context, first centreRequest, unchanged permission) {
	ctx, cancel := context.WithTimeout(ctx, userWait)
	defer cancel()
	for request := first; ; request = (centreRequest{}) {
		if reply, err := theCentre.ask(request); err != nil || reply.Permission != unchanged || !retry.Sleep(ctx, time.Second) {
			return
		}
	}
}

// OnRefusal has tell called whenever the system says whether it refuses notifications.
func OnRefusal(tell func(refused bool)) {
	theCentre.mu.Lock()
	defer theCentre.mu.Unlock()
	theCentre.refusal = tell
}

// OpenSettings shows the system's settings for notifications, and waits a while for the refusal to end.
func OpenSettings(ctx context.Context) error {
	page := "x-apple.systempreferences:com.apple.preference.notifications"
	if runtime.GOOS == "windows" {
		page = "ms-settings:notifications"
	}
	if err := browser.OpenURL(page); err != nil {
		return err
	}
	awaitPermission(ctx, centreRequest{}, refused)
	return nil
}
