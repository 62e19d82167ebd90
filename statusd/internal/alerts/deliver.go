package alerts

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"agentlight/assets"
	"agentlight/internal/config"
	"agentlight/internal/desktop/notify"
	"agentlight/internal/draw"
	"agentlight/internal/i18n"
	"agentlight/internal/status"
	"agentlight/internal/subprocess"
)

// notify shows or withdraws a desktop notification.
func (a *Alerter) notify(v Ruling) {
	settings := a.world.Settings
	a.assign(a.notifications, v, func() {
		if v.Outcome != Withdraw {
			a.showOrRetryLater(v, settings)
		} else if a.cancelRetry(v.Session.ID) || a.notifier.Withdraw(v.Session.ID) {
			a.log(v, string(Withdraw), v.Why)
		}
	})
}

func (a *Alerter) show(v Ruling, settings config.Settings, lost func()) error {
	s := v.Session
	discreet := notification(a.words.Say("event.private"), "", status.AwaitingInput, settings)
	if s.Light == status.Working {
		discreet = notification(s.State.Spoken(a.words), "", s.State, settings)
	}
	m := discreet
	if !settings.Notify.Private {
		m = notification(s.Headline(a.words), status.Line(s.Context(), s.Particulars(a.words, time.Now())), s.State, settings)
		if v.Why == whyReminder {
			m.Body = status.Line(m.Body, a.words.Say("since", "time", a.words.Clock(s.Since, time.Now())))
		}
	}
	m.Key, m.Sticky, m.Lost = s.ID, s.Light == status.Waiting, lost
	m.WhileLocked = notify.Discreet{Title: discreet.Title, Icon: discreet.Icon}
	m.Actions = []notify.Action{{Label: a.words.Say("notice.jump"), Do: func() {
		a.recovering(func() { a.jump(v.Session.ID, settings.Notify.Private) })
	}}}
	return a.notifier.Show(m)
}

func notification(title, body string, state status.State, settings config.Settings) notify.Notification {
	icon := draw.Theme(settings.Light).Tile(draw.Lamp{Light: state.Light(), State: state}, 48)
	return notify.Notification{Title: title, Body: body, Sound: settings.Notify.Sound, Icon: icon}
}

// jump goes by id, since the session may have moved since it was announced.
func (a *Alerter) jump(id string, private bool) {
	ctx, cancel := context.WithTimeout(a.ctx, 30*time.Second)
	defer cancel()
	err := a.daemon.Jump(ctx, id)
	if err == nil || errors.Is(ctx.Err(), context.Canceled) {
		return
	}
	m := notify.Notification{Key: "jump", Title: a.words.Say("notice.jump.failed"), Body: err.Error()}
	if private { // the error names the project
		m.Body = a.words.Say("notice.jump.why", "command", "`agentlight jump "+id+"`")
	}
	a.daemon.Warn(a.notifier.Show(m))
}

// push posts a message to each service of the ruling's channel, or takes it back.
func (a *Alerter) push(v Ruling) {
	settings := a.world.Settings
	for _, target := range Targets(settings.Push) {
		if target.channel != v.Channel {
			continue
		}
		if v.Outcome == Withdraw {
			a.outbox(target).Withdraw(v.Session.ID)
			continue
		}
		a.outbox(target).Post(a.ctx, v.Session.ID, target, pushAbout(v.Session, settings), func(err error) {
			switch {
			case err == nil:
				a.log(v, "sent", target.Name+": "+v.Why)
			case errors.Is(err, ErrCancelled):
				a.log(v, string(Withdraw), target.Name+": "+err.Error())
			default:
				a.log(v, "failed", target.Name+": "+err.Error())
			}
		})
	}
}

func (a *Alerter) outbox(t Target) *Outbox {
	if a.outboxes[t.Name] == nil {
		a.outboxes[t.Name] = &Outbox{Report: a.daemon.Reporter(status.PushSource + t.Name), Save: a.saveShown}
	}
	return a.outboxes[t.Name]
}

// servicesOf tells the two channels of push apart in the log, where both are on and share a topic.
func (a *Alerter) servicesOf(v Ruling) string {
	settings := a.world.Settings.Push
	if !v.Channel.isPush() || !hasPhone(settings) || settings.WebhookURL == "" {
		return ""
	}
	var names []string
	for _, target := range Targets(settings) {
		if target.channel == v.Channel {
			names = append(names, target.Name)
		}
	}
	return strings.Join(names, ", ") + ": "
}

// runCommand runs notify.command for an alert.
func (a *Alerter) runCommand(v Ruling) {
	settings := a.world.Settings.Notify
	a.assign(a.commands, v, func() {
		if err := feedCommand(a.ctx, settings.Command, About(v.Session, settings.Private)); err == nil {
			a.log(v, "ran", v.Why)
		} else if a.ctx.Err() == nil {
			a.log(v, "failed", err.Error())
			a.daemon.Warn(fmt.Errorf("notify.command failed: %w", err))
		}
	})
}

// commandWait bounds one run of notify.command, since the next waits for it.
const commandWait = 30 * time.Second

// feedCommand gives the webhook's document to the user's line on stdin, so that
// no name from outside ever becomes part of a command.
func feedCommand(ctx context.Context, line string, m Message) error {
	ctx, cancel := context.WithTimeout(ctx, commandWait)
	defer cancel()
	_, document := webhook(m, []string{""})
	cmd := subprocess.Shell(ctx, line)
	cmd.Stdin = bytes.NewReader(append(document, '\n'))
	err := subprocess.Run(cmd)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("it was ended after %v", commandWait)
	}
	return err
}

// SendTest sends a test alert on each channel, and reports how it fared there.
func SendTest(ctx context.Context, settings config.Settings, report func(channel string, err error)) {
	words := i18n.System(assets.Words)
	title, body := words.Say("notice.test"), words.Say("notice.test.body")
	if settings.Notify.Enabled || !settings.Push.Enabled() {
		var notifier notify.Notifier
		defer notifier.Close()
		notify.AskPermission(ctx)
		report("desktop", notifier.Show(notification(title, body, status.Executing, settings)))
	}
	note := Note(title, body, time.Now())
	note.link = settings.Web.Public()
	for _, target := range Targets(settings.Push) {
		_, err := Sender{}.Send(ctx, target, note)
		report(target.Name, err)
	}
	if line := settings.Notify.Command; line != "" {
		report("command", feedCommand(ctx, line, note))
	}
}
