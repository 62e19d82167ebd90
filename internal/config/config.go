// Package config reads and edits config.toml. A bad value costs only that
// value: it is reported and its default is used.
package config

import (
	"fmt"
	"slices"
)

// Settings is the whole of config.toml. Each part and its keys have a file of their own.
type Settings struct {
	Core
	Light   Light
	Popin   Popin
	Screen  Screen
	Notify  Notify
	Push    Push
	Control Control
	Usage   Usage
}

// Keys lists every setting, in the order of the manual.
func Keys() []Key {
	return slices.Concat(coreKeys(), lookKeys(), screenKeys(), notifyKeys(), controlKeys(), usageKeys())
}

// Lookup finds a setting by name.
func Lookup(name string) (Key, error) {
	for _, k := range Keys() {
		if k.Name == name {
			return k, nil
		}
	}
	return Key{}, fmt.Errorf("there is no setting %q; `agentlight config list` shows them", name)
}

// Defaults returns the settings of an empty file.
func Defaults() Settings {
	var s Settings
	for _, k := range Keys() {
		if err := k.set(&s, k.Default); err != nil {
			panic("config: the default of " + k.Name + ": " + err.Error())
		}
	}
	return s
}
