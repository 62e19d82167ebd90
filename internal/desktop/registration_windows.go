package desktop

import (
	"errors"
	"os"
	"regexp"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// senderKey is what lets a program with no package send toasts. beeep writes it too.
const senderKey = `Software\Classes\AppUserModelId\` + appName

// register also drops what beeep leaves there: the first toast's lamp as the
// program's icon, and an activator that nobody serves.
func register() error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, senderKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	_, _ = key.DeleteValue("IconUri"), key.DeleteValue("CustomActivator")
	return errors.Join(key.SetStringValue("DisplayName", appName), key.Close())
}

// IsRegistered reports whether the registry names agentlight as a source of notifications.
func IsRegistered() bool { return withKey(senderKey, func(registry.Key) error { return nil }) == nil }

// Unregister takes that name out.
func Unregister() error {
	if !IsRegistered() {
		return nil
	}
	return registry.DeleteKey(registry.CURRENT_USER, senderKey)
}

// PrivateStore returns the packaged app in whose own store a path really lies, or "". Windows
// puts there what such an app's children create in AppData, and no other program sees it.
func PrivateStore(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	var final [1024]uint16
	_, _ = windows.GetFinalPathNameByHandle(windows.Handle(file.Fd()), &final[0], uint32(len(final)), 0)
	if found := regexp.MustCompile(`(?i)\\AppData\\Local\\Packages\\([^\\_]+)[^\\]*\\LocalCache\\`).FindStringSubmatch(windows.UTF16ToString(final[:])); found != nil {
		return found[1]
	}
	return ""
}
