//go:build e2e && desktops

package e2e

import (
	"testing"

	"agentlight/test/rig"
)

func TestDesktopSetupOnGNOMELeavesALightThatStays(t *testing.T) {
	w, d := onGNOME(t, 1)
	d.LogIn()
	terminal := newcomer(w)
	takeDefaults(t, terminal, "GNOME extension")
	if !terminal.Shows("Log out and in again") || terminal.Shows("The light is on") {
		t.Errorf("it ends with\n%s", terminal.Screen())
	}
	first := awaitNextTray(w)
	closeTerminal(w, terminal)
	w.Run("rm", "-r", w.Path("checkout"))

	d.LogIn()
	d.StartGNOMESession()
	awaitNextTray(w, first)
	w.StandIn("api").Send("UserPromptSubmit")
	d.awaitLight(rig.Green)
	d.Screenshot("next-login")
	d.shellHasNoComplaint()
	leavesNoTrace(t, w)
}
