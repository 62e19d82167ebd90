//go:build e2e && desktops

package e2e

import (
	"testing"

	"agentlight/test/rig"
)

func TestDesktopSelftestOnStockGNOME(t *testing.T) {
	w, d := onGNOME(t, 1)
	d.LogIn()
	selftestPasses(t, w, []string{"agentlight"}, "hover", "click", "withdrawal")
}

func TestDesktopSelftestOnGNOMEWithTheExtension(t *testing.T) {
	w, d := onGNOME(t, 1)
	w.Run("agentlight", "extension", "install", "gnome")
	d.LogIn()
	selftestPasses(t, w, []string{"agentlight"}, "same window in front", "focus events", "raise")
}

func TestDesktopSelftestOnPlasma(t *testing.T) {
	w := rig.New(t)
	w.Plasma()
	selftestPasses(t, w, []string{"agentlight"}, "icon", "focus events", "withdrawal", "raise")
}
