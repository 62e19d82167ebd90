package tray

import (
	"errors"
	"fmt"
	"sync"

	"agentlight/hookinstaller"
	"agentlight/hookinstaller/setup"
	"agentlight/internal/config"
	"agentlight/internal/desktop"
	"agentlight/internal/desktop/login"
	"agentlight/internal/desktop/notify"
	"agentlight/internal/paths"
	"agentlight/internal/watch"
	"agentlight/statusd"
	"agentlight/tray/internal/trayicon"
)

// rememberDesktop returns the test for whether the desktop of this moment has ended since.
func rememberDesktop() (gone func() bool) {
	first := sync.OnceValue(desktop.Identify)
	go first() // a frozen bus must not hold up the start
	return func() bool { return !first().Is(desktop.Identify()) }
}

// fitIn renews what agentlight has placed in the desktop.
func (t *tray) fitIn() {
	program, err := paths.Program()
	if err == nil {
		err = login.PlaceLauncher(program)
	}
	if err != nil {
		t.warn(err)
	}
	if err := hookinstaller.RefreshGNOMEExtension(t.ctx); err != nil {
		t.warn(fmt.Errorf("cannot renew the GNOME extension: %w", err))
	}
}

// makeOffers follows the offer of the hooks, while the user who started the tray is still there.
func (t *tray) makeOffers(settings config.Settings) {
	t.offerExtension()
	if !t.options.SetUp {
		return
	}
	notify.OnRefusal(func(refused bool) {
		var allow func()
		if refused {
			allow = func() { t.check(notify.OpenSettings(t.ctx)) }
		}
		t.tell(func(f *facts) { f.allowNotices = allow })
	})
	if settings.Notify.Enabled {
		notify.AskPermission(t.ctx)
	}
}

// allowNoticesEntry is shown while the system refuses the notifications that the settings ask for.
func (v view) allowNoticesEntry() entry {
	return entry{Label: v.words.Say("menu.notify.allow"), Click: v.allowNotices, Hidden: v.allowNotices == nil || !v.Settings.Notify.Enabled}
}

// offersExtension reports whether offerExtension has a cure for the lack, and so speaks for it.
func (t *tray) offersExtension(err error) bool {
	lack, _ := errors.AsType[desktop.Lack](err)
	return lack.Cure == desktop.CureGNOME && t.options.OfferExtension != nil
}

// offerExtension asks at the first start on GNOME, and at every start that has no light without it.
func (t *tray) offerExtension() {
	if !t.offersExtension(desktop.NoTray()) || desktop.ShellExtensionRuns() {
		return
	}
	if first := t.options.OfferExtension(); first || desktop.Probe().Tray != nil {
		t.notice(notify.Notification{
			Key: "extension", Title: t.words.Say("offer.gnome"), Body: t.words.Say("offer.gnome.body"), Sticky: true,
			Actions: []notify.Action{{Label: t.words.Say("offer.gnome.accept"), Do: t.installExtension}},
		})
	}
}

func (t *tray) installExtension() {
	defer watch.Wake(t.recheck)
	if _, err := setup.New(t.dirs).Accept(t.ctx, setup.GNOME); err != nil {
		t.check(err)
		return
	}
	t.notice(notify.Notification{Title: t.words.Say("notice.gnome"), Body: t.words.Say(desktop.CureGNOMELogin), Sticky: true})
}

// tellHidden says once that the system hides the icon, and opens the list, since nothing else shows that agentlight runs.
func (t *tray) tellHidden(hidden trayicon.Hidden) {
	if !t.options.SetUp { // a demo would say it at each run
		return
	}
	complaint := statusd.Complaint(t.store, hidden.Lack)
	if complaint == nil {
		return
	}
	m := notify.Notification{Key: "hidden", Title: t.words.Say("notice.hidden"), Body: t.words.Say(hidden.Cure), Sticky: true}
	if hidden.Reveal != nil {
		m.Actions = []notify.Action{{Do: func() { t.check(hidden.Reveal()) }}}
	}
	t.warn(complaint)
	if t.popin.Scene().Offer == "" {
		t.showSessions()
	}
	t.notice(m)
}
