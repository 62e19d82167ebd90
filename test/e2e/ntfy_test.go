//go:build e2e && linux

package e2e

import (
	"maps"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/internal/status"
	"agentlight/test/rig"
)

func TestRealNtfyCarriesTheLinkAndClearsTheMessage(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	phone := w.Ntfy()
	w.Set("notify.enabled", "false")
	w.Set("web.url", "https://desk.example")
	w.Setenv("AGENTLIGHT_NTFY_TOKEN", "hush-token")
	startAlerts(w)

	api := w.StandIn("api")
	api.Send("UserPromptSubmit")
	secret := map[string]any{"tool_input": map[string]any{"command": "hush-command"}}
	send := func(events ...string) {
		for _, event := range events {
			if err := api.Hook(event, secret).Run(); err != nil {
				t.Fatal(err)
			}
		}
	}
	send("PreToolUse", "PermissionRequest")
	m := phone.AwaitMessage(1)
	if m.Title != "Claude Code needs permission" || m.Message != "api: Bash" || m.Click != "https://desk.example/#session="+api.ID {
		t.Errorf("the phone got %s", m.JSON)
	}
	fields := slices.Sorted(maps.Keys(gjson.Parse(m.JSON).Map()))
	if want := "click event expires id message priority sequence_id time title topic"; strings.Join(fields, " ") != want || strings.Contains(m.JSON, "hush-") {
		t.Errorf("the message holds more than it may: %s", m.JSON)
	}
	w.Holds("the open request's message stays", time.Second, func() bool { return len(phone.Events()) == 1 })
	send("PostToolUse")
	phone.AwaitCleared(m)

	web := w.StandIn("web")
	web.Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
	m = phone.AwaitMessage(2)
	web.Kill()
	phone.AwaitCleared(m)
	if events, problems := phone.Events(), w.Status().Problems; len(events) != 4 || len(problems) > 0 {
		t.Errorf("the phone got %v, and the problems are %v", events, problems)
	}
}

func TestANewDaemonClearsWhatTheLastOneSentToNtfy(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	phone := w.Ntfy()
	daemon := startAlerts(w)
	early, late := w.StandIn("early"), w.StandIn("late")
	for _, s := range []*rig.StandIn{early, late} {
		s.Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
		awaitAlertDecision(w, s.ID, "push.*sent")
	}
	daemon.Stop()
	early.Send("PostToolUse")
	w.Daemon()
	phone.AwaitCleared(phone.AwaitMessage(1))
	w.Holds("the open request's message stays", time.Second, func() bool { return len(phone.Events()) == 3 })
	late.Send("PostToolUse")
	phone.AwaitCleared(phone.AwaitMessage(2))
}

func TestARemoteRequestStaysOnNtfyWhileItsHostIsLost(t *testing.T) {
	t.Parallel()
	here, there := rig.New(t), rig.New(t)
	link, phone := remoteHost(t, here, there, rig.Bin()), here.Ntfy()
	here.Set("web.url", "https://desk.example")
	agent := there.StandIn("api")
	agent.Send("UserPromptSubmit")
	startAlerts(here)
	here.Run("agentlight", "remote", "add", "box")
	row := here.Reaches("api", status.Thinking)
	agent.Send("PreToolUse", "PermissionRequest")
	m := phone.AwaitMessage(1)
	if m.Click != "https://desk.example/#session="+url.QueryEscape(row.ID) {
		t.Errorf("the link to %s is %s", row.ID, m.Click)
	}

	link.set(true, false)
	here.Until("the host is lost", func() bool { return remoteLost(here) })
	here.Holds("the message stays", time.Second, func() bool { return len(phone.Events()) == 1 })
	agent.Send("PostToolUse")
	link.set(false, false)
	phone.AwaitCleared(m)
}

// atTheDesk starts an X11 desktop that has just had input, and a phone.
func atTheDesk(t *testing.T, awayAfter string) (*rig.World, *rig.Desktop, *rig.Ntfy) {
	t.Parallel()
	rig.Need(t, "xset")
	w := rig.New(t)
	w.Set("presence.away_after", awayAfter)
	return w, w.X11(rig.NoPanel, rig.NoNotifier), w.Ntfy()
}

func TestThePhoneWaitsUntilTheScreenIsBlankEvenAcrossARestart(t *testing.T) {
	w, _, phone := atTheDesk(t, "1h")
	webhook := new(pushServer)
	server := httptest.NewServer(webhook)
	defer server.Close()
	w.Set("push.webhook_url", server.URL)
	daemon := startAlerts(w)

	api, answered := w.StandIn("api"), w.StandIn("answered")
	for _, s := range []*rig.StandIn{api, answered} {
		s.Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
		awaitAlertDecision(w, s.ID, "push.*delayed.*ntfy: you are at the desk")
		w.Until("the webhook has not waited", func() bool { return webhook.count(s.ID) == 1 })
	}
	answered.Send("PostToolUse")
	daemon.Stop()
	startAlerts(w)
	w.Holds("the phone is quiet", 3*time.Second, func() bool { return len(phone.Events()) == 0 })

	w.Run("xset", "s", "activate")
	if m := phone.AwaitMessage(1); m.Message != "api: Bash" {
		t.Errorf("the phone got %s", m.JSON)
	}
	w.Holds("nothing else follows", 2*time.Second, func() bool { return len(phone.Events()) == 1 && webhook.count() == 2 })
}

func TestAnUnseenStopGoesToThePhoneOnceInputEnds(t *testing.T) {
	w, d, phone := atTheDesk(t, "8s")
	w.Set("light.stopped_for", "3s")
	startAlerts(w)
	api := w.StandIn("api")
	moveMouse := func() { d.Xdotool("mousemove", "300", "300", "mousemove", "310", "310") }
	atWork := func(condition func() bool) func() bool {
		return func() bool { moveMouse(); return condition() }
	}
	moveMouse()
	api.Send("UserPromptSubmit", "StopFailure")
	w.Until("the stop is held, and has faded from the light", atWork(func() bool {
		return strings.Contains(w.Run("agentlight", "explain", api.ID), "you are at the desk") && w.Row(api.ID).Light == status.Off
	}))
	w.Holds("the phone is quiet", time.Second, atWork(func() bool { return len(phone.Events()) == 0 }))
	if m := phone.AwaitMessage(1); !strings.HasPrefix(m.Message, "api") {
		t.Errorf("the phone got %s", m.JSON)
	}
}

func TestAtTheDeskARequestGoesToThePhoneWithItsReminder(t *testing.T) {
	w, _, phone := atTheDesk(t, "1h")
	w.Set("notify.remind_after", "8s")
	startAlerts(w)
	api := w.StandIn("api")
	api.Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
	awaitAlertDecision(w, api.ID, "push.*sent.*remind_after")
	phone.AwaitMessage(1)
	w.Run("xset", "s", "activate")
	awaitAway(w, true)
	w.Holds("the reminder is the only message", 2*time.Second, func() bool { return len(phone.Events()) == 1 })
}
