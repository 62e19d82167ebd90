// Package tray runs the daemon with an icon, a tooltip, a menu and the
// pop-in. It draws the daemon's Snapshot, reports clicks and decides nothing.
package tray

import (
	"context"
	"errors"
	"io"
	"sync"

	"agentlight/assets"
	"agentlight/internal/config"
	"agentlight/internal/desktop"
	"agentlight/internal/desktop/notify"
	"agentlight/internal/i18n"
	"agentlight/internal/paths"
	"agentlight/statusd"
	"agentlight/tray/internal/popin"
	"agentlight/tray/internal/trayicon"
)

// PopInCommand is the one argument with which Run starts its own program for
// each showing of the pop-in. The program must then call PopIn.
const PopInCommand = "pop-in"

// PopIn is the whole work of a pop-in process, given its stdin and stdout.
// It must be called on the main goroutine.
func PopIn(in io.Reader, out io.Writer) error { return popin.Play(in, out) }

// Options adjust Run. Each may be left out.
type Options struct {
	// Show also gets every update.
	Show func(statusd.Update)
	// Warn gets the problems that the tray carries on through.
	Warn func(error)
	// SetUp adds the menu entries that install hooks, start at login and make the offers of a first start.
	SetUp bool
	// Offer is asked at the start if there are agents and none has the hooks. If
	// it says so, a pill offers to install them.
	Offer func() bool
	// OfferExtension is asked on GNOME without our extension. If it says so, or
	// there is no tray, a notification offers to install that.
	OfferExtension func() bool
	// Doctor returns the findings that the menu can open.
	Doctor func() []byte
	// Inspect gets the item once it exists, and must not block.
	Inspect func(Inspector)
}

// Run serves the folders until ctx ends or the user quits. It carries on
// without whatever the desktop lacks. It must be called on the main goroutine,
// and once in a process.
func Run(ctx context.Context, dirs paths.Dirs, options Options) (err error) {
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	daemon := statusd.NewDaemon(dirs)
	t := &tray{
		ctx: ctx, quit: quit, dirs: dirs, options: options, store: statusd.Open(dirs), service: daemon.PopIn(), words: i18n.System(assets.Words),
		news: make(chan func(*facts)), recheck: make(chan struct{}, 1),
	}
	defer t.notices.Close()
	t.popin = popin.Controller{
		Args: []string{PopInCommand}, Clicked: t.jump, OnPage: t.openCard, Accepted: t.installFound, Failed: t.popInFailed, Opened: t.followCards, Act: t.act,
	}
	t.popin.Update(func(s *popin.Scene) {
		defaults := config.Defaults() // a cue may overtake the first update
		*s = popin.Scene{Light: defaults.Light, Popin: defaults.Popin, Language: t.words.Language, FontIndex: dirs.Path(paths.Fonts)}
	})
	surface := statusd.Surface{List: t.list, Warn: t.warn}
	if desktop.HasDisplay() {
		surface.Pill, surface.OpenList, surface.DesktopGone = t.showPill, t.openList, rememberDesktop()
	} else if !desktop.UsesBus {
		return daemon.Serve(ctx, surface)
	}
	surface.Show = func(u statusd.Update) { t.tell(func(f *facts) { f.Update, f.known = u, true }) }
	trayicon.Run(func(item *trayicon.Item) {
		go t.present(item) // not waited for: a frozen bus must not keep Quit from working
		go t.followUsage()
		if options.Inspect != nil {
			options.Inspect(item)
		}
		if options.SetUp {
			go t.watchSetUp()
		}
		err = daemon.Serve(ctx, surface)
		quit()
	})
	return err
}

// tray is one run. It keeps the run's context for the clicks, which come with none.
type tray struct {
	ctx     context.Context
	quit    func()
	dirs    paths.Dirs
	options Options
	store   *statusd.Store
	service statusd.Service
	words   i18n.Catalogue
	popin   popin.Controller
	notices notify.Notifier

	news    chan func(*facts) // to present, which alone holds the facts
	recheck chan struct{}     // wakes watchSetUp

	started, toldOfPopIn sync.Once
}

// facts is everything that the item is drawn from.
type facts struct {
	statusd.Update
	known  bool // the daemon has spoken
	meters []statusd.Meter
	setUp
	hasDoctor bool
	// allowNotices opens the system's settings. It is nil unless the system refuses notifications.
	allowNotices func()
}

// tell waits until present takes the change. The daemon merges the updates that come meanwhile.
func (t *tray) tell(change func(*facts)) {
	select {
	case t.news <- change:
	case <-t.ctx.Done():
	}
}

// list keeps the pop-in current.
func (t *tray) list(u statusd.Update) {
	t.popin.Update(func(s *popin.Scene) {
		s.Light, s.Popin, s.Snapshot = u.Settings.Light, u.Settings.Popin, u.Snapshot
		s.Detailed, s.Page = u.Settings.Details.Enabled, u.Settings.Answers.Enabled && servesPage(u)
	})
	if u.First && desktop.HasDisplay() {
		t.started.Do(func() {
			go t.offerHooks(u, func() { t.makeOffers(u.Settings) })
			if t.options.SetUp {
				go t.fitIn()
			}
		})
	}
	if t.options.Show != nil {
		t.options.Show(u)
	}
}

func (t *tray) followUsage() {
	if err := statusd.OpenUsage(t.dirs).Watch(t.ctx, func(u statusd.Usage) {
		t.popin.Update(func(s *popin.Scene) { s.Meters = metersFor(u.Meters) })
		t.tell(func(f *facts) { f.meters = u.Meters })
	}); err != nil {
		t.warn(err)
	}
}

func (t *tray) showPill(pill statusd.Pill) {
	change := func(s *popin.Scene) { s.Subjects = pill.Sessions }
	if pill.Left == nil {
		t.popin.Update(change)
		return
	}
	t.popin.Cue(t.ctx, change, func(dismissed bool, err error) {
		switch {
		case err != nil:
			pill.Left(statusd.PillFailed)
		case dismissed:
			pill.Left(statusd.PillDismissed)
		default:
			pill.Left(statusd.PillTimedOut)
		}
	})
}

func (t *tray) warn(err error) {
	// On a server nobody expects an icon, and the advice would land in the live table.
	if !desktop.HasDisplay() && (errors.Is(err, desktop.ErrNoBus) || errors.Is(err, desktop.ErrNoTray)) {
		return
	}
	if t.options.Warn != nil {
		t.options.Warn(err)
	}
}
