package overlay

import (
	"errors"
	"fmt"
	"os"
)

// Run opens a window for use. On Wayland it tries layer-shell and then
// XWayland, which is all that GNOME offers.
func Run(use func(Window) error) error {
	var refused error
	if os.Getenv("WAYLAND_DISPLAY") != "" {
		w, err := openWayland()
		if err == nil {
			defer w.close()
			return use(w)
		}
		refused = fmt.Errorf("on Wayland: %w", err)
	}
	w, err := openX11()
	if err != nil {
		return errors.Join(refused, fmt.Errorf("on X11: %w", err))
	}
	defer w.conn.Close()
	return use(w)
}
