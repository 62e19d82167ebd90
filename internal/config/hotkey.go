package config

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
)

// HotkeyKey names the setting for the key that opens the list.
const HotkeyKey = "popin.hotkey"

// Hotkey is a key with its modifiers. The zero value is none.
type Hotkey struct {
	Ctrl, Alt, Shift, Super bool
	Key                     string // a to z, 0 to 9, f1 to f12, or space
}

// ParseHotkey reads a form such as ctrl+alt+a, or the empty string.
func ParseHotkey(value string) (h Hotkey, err error) {
	if value == "" {
		return h, nil
	}
	errForm := errors.New("use modifiers (ctrl, alt, shift, super) and one of a-z, 0-9, f1-f12 or space, such as ctrl+alt+a")
	modifiers := map[string]*bool{"ctrl": &h.Ctrl, "alt": &h.Alt, "option": &h.Alt, "shift": &h.Shift, "super": &h.Super, "cmd": &h.Super, "win": &h.Super}
	parts := strings.Split(strings.ToLower(strings.ReplaceAll(value, " ", "")), "+")
	for _, name := range parts[:len(parts)-1] {
		if modifiers[name] == nil {
			return Hotkey{}, errForm
		}
		*modifiers[name] = true
	}
	h.Key = parts[len(parts)-1]
	if !regexp.MustCompile(`^([a-z0-9]|f[1-9]|f1[0-2]|space)$`).MatchString(h.Key) {
		return Hotkey{}, errForm
	}
	if !h.Ctrl && !h.Alt && !h.Super && h.Function() == 0 {
		return Hotkey{}, errors.New("add ctrl, alt or super, or you could no longer type that key")
	}
	return h, nil
}

// Function returns the number of a function key, and 0 for any other.
func (h Hotkey) Function() int {
	digits, isFunction := strings.CutPrefix(h.Key, "f")
	if number, err := strconv.Atoi(digits); isFunction && err == nil {
		return number
	}
	return 0
}

// Character returns the lower-case character of a key that is no function key.
func (h Hotkey) Character() byte {
	if h.Key == "space" {
		return ' '
	}
	return h.Key[0]
}

// Modifiers picks from a system's names or bits for the four modifiers those that the key has.
func Modifiers[T any](h Hotkey, ctrl, alt, shift, super T) (held []T) {
	for i, has := range []bool{h.Ctrl, h.Alt, h.Shift, h.Super} {
		if has {
			held = append(held, []T{ctrl, alt, shift, super}[i])
		}
	}
	return held
}

func (h Hotkey) String() string {
	return strings.Join(append(Modifiers(h, "ctrl", "alt", "shift", "super"), h.Key), "+")
}

func hotkeySetting() Key {
	return Key{
		Name: HotkeyKey, Help: "a key, such as ctrl+alt+a, that opens the list with the keyboard in it", Takes: "a key, or nothing",
		get: func(s *Settings) any { return s.Popin.Hotkey.String() },
		set: func(s *Settings, value string) error {
			key, err := ParseHotkey(value)
			if err == nil {
				s.Popin.Hotkey = key
			}
			return err
		},
	}
}
