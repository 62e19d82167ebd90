package notify

import (
	"errors"

	"golang.org/x/sys/windows/registry"

	"agentlight/internal/desktop/helper"
	"agentlight/internal/desktop/login"
)

// senderKey is what lets a program with no package send toasts. beeep writes it too.
const senderKey = `Software\Classes\AppUserModelId\` + appName

// schemeKey says which program opens a toast's link.
const schemeKey = `Software\Classes\` + clickScheme

// register also drops what beeep leaves there: the first toast's lamp as the
// program's icon, and an activator that nobody serves.
func register() error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, senderKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	_, _ = key.DeleteValue("IconUri"), key.DeleteValue("CustomActivator")
	return errors.Join(key.SetStringValue("DisplayName", appName), key.Close(), registerScheme())
}

func registerScheme() error {
	program, err := login.TrayProgram() // it opens no console
	if err != nil {
		return err
	}
	set := func(path, name, value string) error {
		key, _, err := registry.CreateKey(registry.CURRENT_USER, path, registry.SET_VALUE)
		if err != nil {
			return err
		}
		return errors.Join(key.SetStringValue(name, value), key.Close())
	}
	return errors.Join(set(schemeKey, "URL Protocol", ""), set(schemeKey+`\shell\open\command`, "", `"`+program+`" `+helper.Verb+" "+clickHelper+` -- "%1"`))
}

// IsRegistered reports whether the registry names agentlight as a source of notifications.
func IsRegistered() bool {
	key, err := registry.OpenKey(registry.CURRENT_USER, senderKey, registry.QUERY_VALUE)
	return err == nil && key.Close() == nil
}

// Unregister takes that name out, and the scheme of the toasts' links.
func Unregister() (failures error) {
	for _, path := range []string{schemeKey + `\shell\open\command`, schemeKey + `\shell\open`, schemeKey + `\shell`, schemeKey, senderKey} {
		if err := registry.DeleteKey(registry.CURRENT_USER, path); !errors.Is(err, registry.ErrNotExist) {
			failures = errors.Join(failures, err)
		}
	}
	return failures
}
