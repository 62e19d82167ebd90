package hookconfig

import (
	"strings"

	"golang.org/x/sys/windows/registry"
)

// registryPolicy reads the JSON in the value "Settings" of a key such as HKLM\SOFTWARE\Policies\X.
func registryPolicy(name string) string {
	root, path, _ := strings.Cut(name, `\`)
	key, err := registry.OpenKey(map[string]registry.Key{"HKLM": registry.LOCAL_MACHINE, "HKCU": registry.CURRENT_USER}[root], path, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer func() { _ = key.Close() }()
	text, _, _ := key.GetStringValue("Settings")
	return text
}
