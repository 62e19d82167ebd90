package tray

import (
	"errors"
	"time"

	"agentlight/internal/desktop"
	"agentlight/internal/notify"
	"agentlight/tray/internal/statusitem"
)

// menuDelay lets the icon and the pill go first, and gathers a burst into one
// change of the menu, which a panel answers by reading all of it again.
const menuDelay = 200 * time.Millisecond

// restDelay is how long after the last change the tray counts as at rest.
const restDelay = 2 * time.Second

// present keeps the item in step with the facts.
func (t *tray) present(item *statusitem.Item) {
	var (
		icons                      icons
		menuDue, outdated, resting <-chan time.Time
		heap                       heap
		built                      bool
		absence                    absence
	)
	current := func() view { return view{facts: t.facts(), words: t.words, icons: &icons, now: time.Now(), do: t} }
	for {
		select {
		case <-t.ctx.Done():
			return
		case err := <-item.Absent:
			absence.tell(t, err)
		case <-resting:
			heap.trim()
		case <-outdated:
			wake(t.changed)
		case <-t.changed:
			v := current()
			if !v.known {
				continue
			}
			if !built {
				item.SetMenu(v.menu())
			}
			if item.SetFace(v.face()); menuDue == nil {
				built, menuDue = true, time.After(menuDelay)
			}
		case <-menuDue:
			v := current()
			item.SetMenu(v.menu())
			menuDue, outdated, resting = nil, nil, time.After(restDelay)
			if until := v.trueUntil(); !until.IsZero() {
				outdated = time.After(until.Sub(v.now))
			}
			if v.now.Sub(v.checked) > recheckAfter {
				wake(t.recheck)
			}
		}
	}
}

// absence says once why the icon cannot be seen.
type absence struct{ warned, notified bool }

func (a *absence) tell(t *tray, err error) {
	if err != nil && !a.warned {
		t.warn(err)
	}
	a.warned = err != nil
	// Someone with no tray and no terminal would otherwise see nothing at all.
	if err != nil && !a.notified && !errors.Is(err, desktop.ErrNoBus) && desktop.HasDisplay() {
		a.notified = true
		go t.notice(notify.Message{Title: t.words.Say("notice.tray"), Body: err.Error()})
	}
}
