package login

import (
	"agentlight/internal/appkit"
)

// offInLoginItems reports whether the user has switched a LaunchAgent off in System Settings, as macOS 13 allows.
func offInLoginItems(plist string) (off bool) {
	if appkit.Load("ServiceManagement") != nil {
		return false
	}
	_ = appkit.Do(func() { // an older macOS has neither the class nor the switch
		const requiresApproval = 2
		url := appkit.Send(appkit.Class("NSURL"), "fileURLWithPath:", appkit.String(plist))
		off = url != 0 && appkit.Get[int](appkit.Class("SMAppService"), "statusForLegacyURL:", url) == requiresApproval
	})
	return off
}
