// Package hotkey binds one key for the whole desktop. It does no work until the key is pressed.
package hotkey

import (
	"context"
	"fmt"
	"os"
	"strings"

	"agentlight/internal/advice"
	"agentlight/internal/config"
	"agentlight/internal/desktop"
)

// Hold calls pressed for each press of the key, until ctx ends. It tells report
// of each failure, and gives it nil once the key is bound. Neither may block.
func Hold(ctx context.Context, key config.Hotkey, pressed func(), report func(error)) {
	tell := func(err error) {
		if err != nil {
			err = fmt.Errorf("the hotkey %s does not work: %w", key, err)
		}
		if ctx.Err() == nil {
			report(err)
		}
	}
	if err := hold(ctx, binding{key, pressed, tell}); err != nil {
		tell(err)
	}
}

// binding is what each system's hold works with.
type binding struct {
	config.Hotkey
	pressed func()
	report  func(error)
}

const chooseAnother = "choose another with `agentlight config set " + config.HotkeyKey + " KEY`"

var (
	errTaken       = advice.New("another program has it", chooseAnother)
	errNotInLayout = advice.New("your keyboard layout has no such key", chooseAnother)
)

// ByHand says how the user binds the key where no program can. It is empty where Hold does it.
func ByHand(key config.Hotkey) string {
	is := func(name string) bool { return desktop.Is(os.Getenv, name) }
	switch {
	case !desktop.UsesBus || os.Getenv("WAYLAND_DISPLAY") == "" || desktop.OnGNOME() || is("kde"):
		return ""
	case is("hyprland") || os.Getenv("HYPRLAND_INSTANCE_SIGNATURE") != "":
		modifiers := strings.Join(config.Modifiers(key, "CTRL", "ALT", "SHIFT", "SUPER"), " ")
		return "Hyprland binds keys itself. Add this line to its config:\nbind = " + modifiers + ", " + keysymName(key) + ", exec, agentlight show"
	case is("sway") || os.Getenv("SWAYSOCK") != "":
		keys := strings.Join(append(config.Modifiers(key, "Ctrl", "Mod1", "Shift", "Mod4"), keysymName(key)), "+")
		return "sway binds keys itself. Add this line to its config:\nbindsym --no-repeat " + keys + " exec agentlight show"
	}
	return "This desktop binds keys itself. In its settings, have " + key.String() + " run:\nagentlight show"
}

// keysymName is the key as XKB calls it.
func keysymName(key config.Hotkey) string {
	if key.Function() > 0 {
		return strings.ToUpper(key.Key)
	}
	return key.Key
}

// mask joins a system's bits for the modifiers that the key has.
func (b binding) mask(ctrl, alt, shift, super uint32) (mask uint32) {
	for _, bit := range config.Modifiers(b.Hotkey, ctrl, alt, shift, super) {
		mask |= bit
	}
	return mask
}

// code numbers the key for a system that knows letters by their capitals, and the function keys from f1 on.
func (b binding) code(f1 uint32) uint32 {
	if number := b.Function(); number > 0 {
		return f1 + uint32(number) - 1
	}
	return uint32(strings.ToUpper(string(b.Character()))[0])
}
