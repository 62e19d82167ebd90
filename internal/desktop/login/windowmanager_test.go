//go:build unix

package login

import (
	"testing"

	"agentlight/internal/files"
)

func TestAWindowManagerGetsALineUntilItsConfigHasOne(t *testing.T) {
	for _, c := range []struct{ desktop, socket, want string }{
		{"sway:wlroots", "I3SOCK", "exec '/my tools/agentlight'"},
		{"", "SWAYSOCK", "exec '/my tools/agentlight'"},
		{"i3", "I3SOCK", "exec --no-startup-id '/my tools/agentlight'"},
		{"Hyprland", "HYPRLAND_INSTANCE_SIGNATURE", "exec-once = '/my tools/agentlight'"},
		{"XFCE", "I3SOCK", ""},
	} {
		t.Run(c.desktop+c.socket, func(t *testing.T) {
			t.Setenv("HOME", t.TempDir())
			t.Setenv("XDG_CURRENT_DESKTOP", c.desktop)
			t.Setenv(c.socket, "set")
			wm, found := FindWindowManager()
			if found != (c.want != "") || found && wm.Line("/my tools/agentlight") != c.want {
				t.Fatalf("found is %v, and the line %q", found, wm.Line("/my tools/agentlight"))
			} else if !found {
				return
			}
			for config, want := range map[string]bool{c.want: true, "# " + c.want: false, "bindsym a exec agentlight show": false} {
				if err := files.Write(wm.Config(), []byte("font x\n"+config+"\n"), files.WriteOptions{}); err != nil || wm.StartsTray() != want {
					t.Errorf("%q counts: %v (%v)", config, wm.StartsTray(), err)
				}
			}
		})
	}
}
