// Package config reads and edits config.toml. Whatever is wrong in it is reported,
// and never makes agentlight read or send more than the user allowed.
package config

import (
	"fmt"
	"slices"

	"github.com/spf13/viper"
)

// Settings is the whole of config.toml.
type Settings struct {
	Core
	Light    Light
	Popin    Popin
	Screen   Screen
	Notify   Notify
	Push     Push
	Presence Presence
	Details  Details
	Answers  Answers
	Control  Control
	Usage    Usage
	Web      Web
}

// Keys lists every setting, in the order of the manual.
func Keys() []Key {
	return slices.Concat(coreKeys(), lookKeys(), screenKeys(), notifyKeys(), requestKeys(), controlKeys(), webKeys(), usageKeys())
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
	s, _ := settingsIn(newViper(), func(key string) string { return key })
	return s
}

// newViper returns a viper that holds every setting's default.
func newViper() *viper.Viper {
	v := viper.New()
	v.SetConfigType("toml")
	for _, k := range Keys() {
		v.SetDefault(k.Name, k.Default)
	}
	return v
}
