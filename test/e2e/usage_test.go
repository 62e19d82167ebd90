//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"agentlight/test/rig"
	"agentlight/test/rig/model"
)

func TestUsageShowsARealCodexsQuota(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.Run("agentlight", "install", "codex")
	w.Daemon()
	codex := w.Agent("codex", rig.Launch{})
	codex.Prompt("SAY")
	codex.Await(model.Finished)

	// The daemon takes the reading by itself, which is what wakes the tray's menu.
	w.Until("the daemon has the figures", func() bool {
		return strings.Contains(w.ReadFile(w.Dirs.State+"/usage/usage-codex.json"), `"used_percent":42`)
	})
	out := w.Run("agentlight", "usage", "--json")
	for _, want := range []string{`"kind":"quota","label":"5h","used_percent":42,"resets_at":`, `"label":"7d","used_percent":17,`} {
		if !strings.Contains(out, want) {
			t.Errorf("%s is missing from %s", want, out)
		}
	}
	w.Pane("agentlight", "panel", "--tab", "usage").Await(`Codex\s+5h .* 42% .*resets in`)
}

func TestUsageAsksTheRealCopilotCLI(t *testing.T) {
	t.Parallel()
	rig.Need(t, "copilot")
	w := rig.New(t)
	w.WriteFile("stand-ins/gh", "#!/bin/sh\nexit 4\n")
	w.Setenv("PATH", w.Path("stand-ins")+":"+w.Getenv("PATH"))
	w.Run("agentlight", "usage", "enable", "copilot", "--yes")
	// Without a login, a refusal is the most that the real program can give.
	if out := w.Run("agentlight", "usage", "--json"); !strings.Contains(out, "the Copilot CLI is signed out") {
		t.Errorf("usage printed %s", out)
	}
}
