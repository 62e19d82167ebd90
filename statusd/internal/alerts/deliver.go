package alerts

import (
	"context"
	"errors"
	"fmt"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/desktop"
	"agentlight/internal/draw"
	"agentlight/internal/status"
	"agentlight/statusd/internal/inbox"
)

// notify shows or withdraws a desktop notification.
func (a *Alerter) notify(v Verdict) {
	settings := a.world.Settings
	a.assign(a.notifications, v, func() {
		if v.Outcome != Withdraw {
			a.show(v, settings)
		} else if a.notifier.Withdraw(v.Session.ID) {
			a.log(v, string(Withdraw), v.Why)
		}
	})
}

func (a *Alerter) show(v Verdict, settings config.Settings) {
	words, state := inbox.Describe(v.Session), v.Session.State
	if settings.Notify.Private {
		words.Title, words.Body, state = inbox.Private, "", status.AwaitingInput
	}
	m := notification(words.Title, words.Body, state, settings)
	m.Key, m.Sticky = v.Session.ID, words.Kind.Request()
	m.Actions = []desktop.NotificationAction{{Label: "Jump to it", Do: func() {
		a.recovering(func() { a.jump(v.Session.ID, settings.Notify.Private) })
	}}}
	err := a.notifier.Show(m)
	if err == nil {
		a.log(v, "shown", v.Why)
	} else {
		a.log(v, "failed", err.Error())
	}
	if !a.notifierFails { // on a machine with no desktop, once is enough
		a.daemon.Warn(err)
	}
	a.notifierFails = err != nil
}

func notification(title, body string, state status.State, settings config.Settings) desktop.Notification {
	icon := draw.Theme(settings.Light).Tile(draw.Lamp{Light: state.Light(), State: state}, 48)
	return desktop.Notification{Title: title, Body: body, Sound: settings.Notify.Sound, Icon: icon}
}

// jump goes by id, since the session may have moved since it was announced.
func (a *Alerter) jump(id string, private bool) {
	ctx, cancel := context.WithTimeout(a.ctx, 30*time.Second)
	defer cancel()
	err := a.daemon.Jump(ctx, id)
	if err == nil || errors.Is(ctx.Err(), context.Canceled) {
		return
	}
	m := desktop.Notification{Key: "jump", Title: "Cannot jump to the agent", Body: err.Error()}
	if private { // the error names the project
		m.Body = "`agentlight jump " + id + "` says why."
	}
	a.daemon.Warn(a.notifier.Show(m))
}

// push posts a message to each service that is on, or calls it off.
func (a *Alerter) push(v Verdict) {
	if v.Outcome == Withdraw {
		a.cancelPush(v.Session.ID)
		return
	}
	settings := a.world.Settings
	for _, target := range Targets(settings.Push) {
		if a.outboxes[target.Name] == nil {
			a.outboxes[target.Name] = new(Outbox)
		}
		a.outboxes[target.Name].Post(a.ctx, v.Session.ID, target, About(v.Session, settings.Notify.Private), func(err error) {
			switch {
			case err == nil:
				a.log(v, "sent", target.Name+": "+v.Why)
			case errors.Is(err, ErrCancelled):
				a.log(v, string(Withdraw), target.Name+": "+err.Error())
			default:
				a.log(v, "failed", target.Name+": "+err.Error())
				a.daemon.Warn(fmt.Errorf("cannot push to %s: %w", target.Name, err))
			}
		})
	}
}

// cancelPush calls off what has not got through for one session, or for "" all.
func (a *Alerter) cancelPush(session string) {
	for _, outbox := range a.outboxes {
		outbox.Cancel(session)
	}
}

// SendTest sends a test alert on each channel, and reports how it fared there.
func SendTest(ctx context.Context, settings config.Settings, report func(channel string, err error)) {
	const title, body = "agentlight works", "This is a test."
	if settings.Notify.Enabled || !settings.Push.Enabled() {
		var notifier desktop.Notifier
		defer notifier.Close()
		report("desktop", notifier.Show(notification(title, body, status.Executing, settings)))
	}
	for _, target := range Targets(settings.Push) {
		report(target.Name, Sender{}.Send(ctx, target, Note(title, body, time.Now())))
	}
}
