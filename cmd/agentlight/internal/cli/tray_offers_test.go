package cli

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"agentlight/internal/paths"
)

func TestAnOfferTakesOnlyAYesForAYes(t *testing.T) {
	for typed, want := range map[string]bool{"\n": true, " YES\r\n": true, "what?\ny\n": true, "n\n": false, "what?\n": false, "": false} {
		cmd := new(cobra.Command)
		cmd.SetOut(new(strings.Builder))
		if got := accepts(cmd, bufio.NewScanner(strings.NewReader(typed)), "Install?", true); got != want {
			t.Errorf("%q: got %v", typed, got)
		}
	}
}

func TestLoginIsNotOfferedAgainNorOverANewerFile(t *testing.T) {
	for _, stored := range []string{"{\"version\":1,\"asked_login\":true}\n", `{"version":2}`} {
		dirs, out, cmd := paths.Under(t.TempDir()), new(strings.Builder), new(cobra.Command)
		cmd.SetOut(out)
		path := filepath.Join(dirs.State, "offers.json")
		if err := os.WriteFile(path, []byte(stored), 0o600); err != nil {
			t.Fatal(err)
		}
		offerLogin(cmd, bufio.NewScanner(strings.NewReader("")), dirs)
		if after, _ := os.ReadFile(path); out.Len() > 0 || string(after) != stored {
			t.Errorf("with %s it said %q and left %s", stored, out, after)
		}
	}
}
