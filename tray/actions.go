package tray

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"agentlight/hookinstaller"
	"agentlight/internal/config"
	"agentlight/internal/desktop"
	"agentlight/internal/i18n"
	"agentlight/internal/status"
	"agentlight/internal/watch"
	"agentlight/tray/internal/popin"
)

// actions is what a click in the menu can ask for.
type actions interface {
	jump(status.Session)
	showSessions()
	markAllSeen()
	mute(span time.Duration) // 0 ends it
	snooze(s status.Session, span time.Duration)
	set(key, value string)
	install(agent string)
	installFound()
	uninstall(agent string)
	startAtLogin(on bool)
	leave()
}

func (t *tray) jump(s status.Session) {
	if err := t.store.Jump(t.ctx, s); err != nil {
		t.complain(i18n.Title(s), err)
	}
}

func (t *tray) showSessions() { t.popin.Cue(t.ctx, func(s *popin.Scene) { s.List = true }) }
func (t *tray) markAllSeen()  { t.check(t.store.MarkAllSeen()) }
func (t *tray) leave()        { t.quit() }

func (t *tray) mute(span time.Duration)                     { t.check(t.store.Mute(after(span))) }
func (t *tray) snooze(s status.Session, span time.Duration) { t.check(t.store.Snooze(s, after(span))) }
func (t *tray) set(key, value string)                       { t.check(config.Set(t.dirs, key, value)) }

func after(span time.Duration) time.Time {
	if span == 0 {
		return time.Time{}
	}
	return time.Now().Add(span)
}

func (t *tray) install(agent string) {
	result, err := hookinstaller.New(t.dirs).Install(t.ctx, agent, hookinstaller.Options{})
	t.reportHooks("notice.installed", result, err)
}

func (t *tray) installFound() {
	for _, agent := range hookinstaller.New(t.dirs).Agents() {
		if agent.Found {
			t.install(agent.Name)
		}
	}
}

func (t *tray) uninstall(agent string) {
	result, err := hookinstaller.New(t.dirs).Uninstall(agent, hookinstaller.Options{})
	t.reportHooks("notice.uninstalled", result, err)
}

// reportHooks passes on what the user must still do, such as trusting the hooks.
func (t *tray) reportHooks(key string, result hookinstaller.Result, err error) {
	watch.Wake(t.recheck)
	t.check(err)
	if err == nil {
		t.notice(desktop.Notification{Title: t.words.Say(key, "agent", result.Title), Body: cmp.Or(strings.Join(result.Notes, " "), result.Summary)})
	}
}

func (t *tray) startAtLogin(on bool) {
	if on {
		t.check(desktop.EnableAutostart())
	} else {
		t.check(desktop.DisableAutostart())
	}
	watch.Wake(t.recheck)
}

func (t *tray) check(err error) {
	if err != nil {
		t.complain(t.words.Say("notice.failed"), err)
	}
}

// complain answers a click that failed where the user will see it: a tray rarely has a terminal.
func (t *tray) complain(title string, err error) {
	if t.ctx.Err() == nil {
		t.warn(err)
		t.notice(desktop.Notification{Key: "failure", Title: title, Body: err.Error()})
	}
}

// notice is the last way to reach the user, so its own failure has nowhere to go.
func (t *tray) notice(m desktop.Notification) { _ = t.notices.Show(m) }

// popInFailed lets a notification stand in for a pop-in that has no window.
func (t *tray) popInFailed(scene popin.Scene, err error) {
	t.toldOfPopIn.Do(func() { t.warn(fmt.Errorf("the pop-in cannot be shown, so notifications stand in for it: %w", err)) })
	settings, _ := config.Load(t.dirs.Settings()) // the daemon reports its problems
	if message, ok := standIn(scene, settings.Notify, t.words, time.Now()); ok {
		t.notice(message)
	}
}

func standIn(scene popin.Scene, settings config.Notify, say i18n.Catalogue, now time.Time) (desktop.Notification, bool) {
	message, s := desktop.Notification{Key: "pop-in"}, scene.Subject
	switch {
	case scene.List:
		var rows []string
		for _, s := range scene.Snapshot.Sessions {
			rows = append(rows, i18n.Line(i18n.Title(s), say.State(s, now)))
		}
		message.Title, message.Body = say.RollUp(scene.Snapshot.Counts), strings.Join(rows, "; ")
	case s.ID == "" || !settings.Enabled || s.Light != status.Working && s.State != status.Done:
		// What needs a person has a notification of its own.
		return message, false
	case settings.Private:
		message.Title = say.Spoken(s.State)
	default:
		message.Title, message.Body = i18n.Title(s), say.State(s, now)
	}
	return message, true
}
