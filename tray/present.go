package tray

import (
	"errors"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"agentlight/assets"
	"agentlight/internal/desktop"
	"agentlight/internal/desktop/notify"
	"agentlight/internal/i18n"
	"agentlight/internal/watch"
	"agentlight/tray/internal/popin"
	"agentlight/tray/internal/trayicon"
)

const (
	// wordsDelay lets the icon and the pill go first, and gathers a burst into one
	// change of tooltip and menu, which a panel answers by reading everything again.
	wordsDelay = 200 * time.Millisecond
	// restDelay is how long after the last change the tray counts as at rest.
	restDelay = 2 * time.Second
	// heldOrderCheck is how often a menu whose rows are out of order is checked for having closed.
	heldOrderCheck = 3 * time.Second
)

// present keeps the item in step with the facts.
func (t *tray) present(item *trayicon.Item) {
	var (
		latest                      = facts{hasDoctor: t.options.Doctor != nil}
		icons                       icons
		shown                       *trayicon.Icon
		wordsDue, outdated, resting <-chan time.Time
		heap                        heap
		absence                     absence
		rows                        []menuRow // as last given to the menu
		changes                     popin.BurstMeter
	)
	current := func() view { return view{facts: latest, words: t.words, icons: &icons, now: time.Now(), do: t} }
	for {
		select {
		case change := <-t.news:
			change(&latest)
			v := current()
			if !v.known {
				continue
			}
			if shown == nil {
				rows = v.menuRows(nil)
				item.SetMenu(v.menu(rows))
			}
			if face := v.face(); face.Icon != shown {
				item.SetFace(face)
				shown = face.Icon
			}
			if wordsDue == nil {
				wordsDue = time.After(wordsDelay)
			}
			time.Sleep(changes.Pause(v.now, time.Now()))
		case <-wordsDue:
			v := current()
			face := v.face()
			item.SetFace(face)
			if !trayicon.MenuMayBeOpen() {
				rows = nil
			}
			rows = v.menuRows(rows)
			item.SetMenu(v.menu(rows))
			shown, wordsDue, outdated, resting = face.Icon, nil, nil, time.After(restDelay)
			if !sameOrder(rows, v.menuRows(nil)) {
				outdated = time.After(heldOrderCheck)
			} else if until := v.trueUntil(); !until.IsZero() {
				outdated = time.After(until.Sub(v.now))
			}
			if v.now.Sub(v.checked) > recheckAfter {
				watch.Wake(t.recheck)
			}
		case <-outdated:
			wordsDue = time.After(0)
		case <-resting:
			heap.trim()
		case err := <-item.Absent:
			absence.tell(t, err)
		case <-item.Reopened:
			t.showSessions()
		case <-t.ctx.Done():
			return
		}
	}
}

// absence says why the icon cannot be seen, once for each reason.
type absence struct {
	reason   string
	notified bool
}

func (a *absence) tell(t *tray, err error) {
	if err == nil {
		a.reason = ""
		return
	}
	if hidden, is := errors.AsType[trayicon.Hidden](err); is {
		go t.tellHidden(hidden)
		return
	}
	if err.Error() != a.reason {
		a.reason = err.Error()
		t.warn(desktop.CureFirst(err, i18n.For(assets.Words)))
	}
	// Someone with no tray and no terminal would otherwise see nothing at all.
	if !a.notified && t.options.Inspect == nil && !errors.Is(err, desktop.ErrNoBus) && desktop.HasDisplay() && !t.offersExtension(err) {
		a.notified = true
		go t.notice(notify.Notification{Title: t.words.Say("notice.tray"), Body: desktop.CureFirst(err, t.words).Error()})
	}
}

// heap gives the garbage of a busy spell back to the system. Left alone, the
// runtime of a resting program keeps it for good.
type heap struct{ allocated uint64 } // in all, at the last trim

func (h *heap) trim() {
	const worthTheWork = 1 << 20
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	if allocated := sample[0].Value.Uint64(); allocated-h.allocated > worthTheWork {
		h.allocated = allocated
		runtime.GC() // what sits in a sync.Pool outlives one collection
		debug.FreeOSMemory()
	}
}
