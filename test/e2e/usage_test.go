//go:build e2e

package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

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

func TestUsageFollowsARealClaudeCodesStatusLine(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.Run("agentlight", "install", "claude", "--status-line")
	panel := w.Pane("agentlight", "panel", "--tab", "usage")
	panel.Await(`No usage figures yet`)
	w.Agent("claude", rig.Launch{Subscriber: true}).Prompt("SAY")
	panel.Await(`Claude Code\s+5h .* 42% .*resets in .*\s+7d .* 17%`)
}

func TestUsageTakesCursorsTokenFromARealKeyring(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	startPushKeyring(t, w)
	var session dbus.ObjectPath
	err := w.Bus().Object("org.freedesktop.secrets", "/org/freedesktop/secrets").
		Call("org.freedesktop.Secret.Service.OpenSession", 0, "plain", dbus.MakeVariant("")).Store(new(dbus.Variant), &session)
	if err != nil {
		t.Fatal(err)
	}
	item := map[string]dbus.Variant{
		"org.freedesktop.Secret.Item.Attributes": dbus.MakeVariant(map[string]string{"service": "cursor-access-token", "username": "cursor-user"}),
	}
	secret := struct {
		Session           dbus.ObjectPath
		Parameters, Value []byte
		ContentType       string
	}{session, nil, []byte("made-up"), "text/plain"}
	if err := w.Bus().Object("org.freedesktop.secrets", pushCollection).Call("org.freedesktop.Secret.Collection.CreateItem", 0, item, secret, true).Err; err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer made-up" {
			out.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = io.WriteString(out, `{"planUsage":{"totalPercentUsed":31}}`)
	}))
	defer server.Close()
	w.Setenv("AGENTLIGHT_CURSOR_URL", server.URL)
	if out := w.Run("agentlight", "usage", "enable", "cursor", "--yes"); !strings.Contains(out, "31%") {
		t.Errorf("usage printed %s", out)
	}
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

func TestTheTraysUsageMenuFollowsTheFigures(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.X11()
	w.Start("agentlight", "tray")
	tray := w.Tray()
	shows := func(words string) bool {
		return slices.ContainsFunc(tray.Menu(), func(item rig.MenuItem) bool { return strings.Contains(item.Label, words) })
	}
	w.Until("the menu is there", func() bool { return shows("Quit") })
	if shows("Usage") {
		t.Error("there is a usage menu with nothing in it")
	}
	statusLine := w.StandIn("api").Hook("StatusLine", map[string]any{"rate_limits": map[string]any{
		"five_hour": map[string]any{"used_percentage": 42, "resets_at": time.Now().Add(time.Hour).Unix()},
	}})
	if err := statusLine.Run(); err != nil {
		t.Fatal(err)
	}
	w.Until("the menu has the meter", func() bool {
		return shows("Usage > Claude Code · 5h · ████░░░░░░ 42% · resets ")
	})
	w.Set("usage.enabled", "false")
	w.Until("the menu is gone", func() bool { return !shows("Usage") })
}
