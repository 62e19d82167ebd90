package notify

import (
	"errors"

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
func IsRegistered() bool {
	key, err := registry.OpenKey(registry.CURRENT_USER, senderKey, registry.QUERY_VALUE)
	return err == nil && key.Close() == nil
}

// Unregister takes that name out.
func Unregister() error {
	if !IsRegistered() {
		return nil
	}
	return registry.DeleteKey(registry.CURRENT_USER, senderKey)
}
