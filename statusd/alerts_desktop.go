package statusd

import (
	"context"
	"errors"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/desktop"
	"agentlight/internal/status"
	"agentlight/statusd/internal/alerts"
	"agentlight/statusd/internal/inbox"
)

// desktopAlerts talks to the notification service, in order and off the policy's goroutine.
type desktopAlerts struct {
	*daemon
	screen  desktop.Notifier
	jobs    worker
	failing bool
}

func (d *desktopAlerts) carryOut(ctx context.Context, v alerts.Verdict, settings config.Settings) {
	job := func() { d.show(ctx, v, settings) }
	if v.Outcome == alerts.Withdraw {
		job = func() {
			if d.screen.Withdraw(v.Session.ID) {
				d.recordVerdict(v, string(v.Outcome), v.Why)
			}
		}
	}
	d.assign(d.jobs, v, job)
}

func (d *desktopAlerts) show(ctx context.Context, v alerts.Verdict, settings config.Settings) {
	words, light := inbox.Describe(v.Session), v.Session.State.Light()
	if settings.Notify.Private {
		words.Title, words.Body, light = inbox.Private, "", status.Waiting
	}
	m := desktopMessage(words.Title, words.Body, light, settings)
	m.Key, m.Sticky = v.Session.ID, words.Kind.Request()
	m.Actions = []desktop.NotificationAction{{Label: "Jump to it", Do: func() {
		d.shielded(func() { d.jump(ctx, v.Session.ID, settings.Notify.Private) })
	}}}
	err := d.screen.Show(m)
	if err == nil {
		d.recordVerdict(v, "shown", v.Why)
	} else {
		d.recordVerdict(v, "failed", err.Error())
	}
	if !d.failing { // on a machine with no desktop, once is enough
		d.warn(err)
	}
	d.failing = err != nil
}

// jump looks the session up again: it may have moved since it was announced.
func (d *desktopAlerts) jump(ctx context.Context, id string, private bool) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	err := d.store.jumpToID(ctx, id)
	if err == nil || errors.Is(ctx.Err(), context.Canceled) {
		return
	}
	m := desktop.Notification{Key: "jump", Title: "Cannot jump to the agent", Body: err.Error()}
	if private { // the error names the project
		m.Body = "`agentlight jump " + id + "` says why."
	}
	d.warn(d.screen.Show(m))
}

func desktopMessage(title, body string, light status.Light, settings config.Settings) desktop.Notification {
	return desktop.Notification{
		Title: title, Body: body, Sound: settings.Notify.Sound,
		Icon: desktop.Lamp(config.HueColour(settings.Light.Hue(light))),
	}
}

func testDesktop(m desktop.Notification) error {
	var desktop desktop.Notifier
	defer desktop.Close()
	return desktop.Show(m)
}
