package tray

import (
	"fmt"
	"strings"
	"time"

	"github.com/pkg/browser"

	"agentlight/hookinstaller"
	"agentlight/hookinstaller/setup"
	"agentlight/internal/config"
	"agentlight/internal/desktop/login"
	"agentlight/internal/desktop/notify"
	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/status"
	"agentlight/internal/watch"
	"agentlight/statusd"
	"agentlight/tray/internal/popin"
)

// actions is what a click in the menu can ask for.
type actions interface {
	jump(status.Session)
	showSessions()
	markAllSeen()
	mute(span time.Duration) // 0 ends it
	snooze(s status.Session, span time.Duration)
	dismiss(status.Session)
	set(key, value string)
	install(agent string)
	installFound()
	accept(setup.Offer)
	declineOffers()
	uninstall(agent string)
	startAtLogin(on bool)
	advise(warning)
	openPage()
	pairPhone()
	openSettings()
	openFindings()
	leave()
}

func (t *tray) jump(s status.Session) {
	if err := statusd.Complaint(t.store, t.service.Do(t.ctx, s.Action(status.DoJump))); err != nil {
		t.complain(s.Title(), err)
	}
}

func (t *tray) showSessions() { t.openList(false) }
func (t *tray) markAllSeen()  { t.do(status.Action{Verb: status.DoMark}) }
func (t *tray) leave()        { t.quit() }

func (t *tray) mute(span time.Duration) { t.do(status.Action{Verb: status.DoMute, Until: after(span)}) }
func (t *tray) snooze(s status.Session, span time.Duration) {
	t.do(s.Action(status.DoSnooze).WithEnd(after(span)))
}

func (t *tray) dismiss(s status.Session) { t.do(s.Action(status.DoDismiss)) }

func (t *tray) openList(withKeyboard bool) {
	t.popin.Cue(t.ctx, func(s *popin.Scene) { s.List, s.Keyboard = true, withKeyboard }, nil)
}

func (t *tray) do(a status.Action) { t.check(t.service.Do(t.ctx, a)) }

func (t *tray) set(key, value string) {
	_, err := hookinstaller.New(t.dirs).Set(key, value)
	t.check(err)
}

func after(span time.Duration) time.Time {
	if span == 0 {
		return time.Time{}
	}
	return time.Now().Add(span)
}

func (t *tray) startAtLogin(on bool) {
	change := login.DisableAutostart
	if on {
		change = login.EnableAutostart
	}
	notes, err := change()
	t.check(err)
	for _, note := range notes {
		t.notice(notify.Notification{Key: "set aside", Title: "agentlight", Body: note})
	}
	watch.Wake(t.recheck)
}

func (t *tray) advise(w warning) {
	t.notice(notify.Notification{Key: "advice", Title: w.what, Body: w.fix})
}

func (t *tray) openSettings() {
	if err := config.ListDefaults(t.dirs); err != nil {
		t.warn(err) // a broken or read-only file must still open
	}
	go t.open(t.dirs.Settings())
}

func (t *tray) openFindings() {
	path := t.dirs.Log("doctor.txt")
	if err := files.Write(path, t.options.Doctor(), files.WriteOptions{}); err != nil {
		t.check(err)
		return
	}
	go t.open(path)
}

// open hands a file to the user's program for it, and may not return before that ends.
func (t *tray) open(path string) {
	if err := browser.OpenFile(path); err != nil {
		t.check(fmt.Errorf("no program opened %s: %w", paths.Short(path), err))
	}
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
		t.notice(notify.Notification{Key: "failure", Title: title, Body: err.Error()})
	}
}

// notice is the last way to reach the user, so its own failure has nowhere to go.
func (t *tray) notice(m notify.Notification) { _ = t.notices.Show(m) }

// popInFailed lets a notification stand in for the list. The daemon does so for the pill.
func (t *tray) popInFailed(scene popin.Scene, err error) {
	t.toldOfPopIn.Do(func() { t.warn(fmt.Errorf("the pop-in cannot be shown, so notifications stand in for it: %w", err)) })
	if scene.List {
		var rows []string
		for _, s := range scene.Snapshot.ByAttention() {
			rows = append(rows, status.Line(s.Title(), s.Doing(t.words, time.Now())))
		}
		t.notice(notify.Notification{Key: "pop-in", Title: scene.Snapshot.Counts.RollUp(t.words), Body: strings.Join(rows, "; ")})
	}
}
