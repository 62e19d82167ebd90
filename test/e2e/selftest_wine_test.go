//go:build e2e && wine

package e2e

import (
	"testing"

	"agentlight/test/rig"
)

func TestSelftestUnderWine(t *testing.T) {
	w := rig.New(t)
	w.X11()
	selftestPasses(t, w, []string{"wine", popInWine(t, w)}, "cmd", "place", "hover", "click", "focus events", "raise")
}
