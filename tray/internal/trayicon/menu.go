package trayicon

import (
	"reflect"
	"runtime"
	"sync/atomic"

	"fyne.io/systray"
)

// menu is what systray was last given. On D-Bus each call to systray makes the panel
// read the whole menu again, so only what differs is sent.
type menu []*node

// node is one entry of a menu.
type node struct {
	item     *systray.MenuItem // nil for a separator
	shown    Entry
	click    atomic.Pointer[func()]
	children menu
}

// set adds the entries that systray does not have yet, and changes the others.
func (m *menu) set(entries []Entry) {
	added := m.grow(nil, entries)
	m.update(entries, true)
	if len(added) > 0 {
		go listen(added) // only now is it known what their clicks do
	}
}

// grow returns the new entries that may take clicks.
func (m *menu) grow(parent *systray.MenuItem, entries []Entry) (added []*node) {
	for i, e := range entries {
		if i == len(*m) {
			*m = append(*m, &node{item: add(parent, e), shown: Entry{Label: e.Label}})
			if !e.Separator && len(e.Entries) == 0 {
				// systray drops a click that it cannot hand over at once, and listen is not always waiting.
				(*m)[i].item.ClickedCh = make(chan struct{}, 1)
				added = append(added, (*m)[i])
			}
		}
		added = append(added, (*m)[i].children.grow((*m)[i].item, e.Entries)...)
	}
	return added
}

func add(parent *systray.MenuItem, e Entry) *systray.MenuItem {
	addPlain, addCheckbox, addSeparator := systray.AddMenuItem, systray.AddMenuItemCheckbox, systray.AddSeparator
	if parent != nil {
		addPlain, addCheckbox, addSeparator = parent.AddSubMenuItem, parent.AddSubMenuItemCheckbox, parent.AddSeparator
	}
	switch label := labelFor(runtime.GOOS, e.Label); {
	case e.Separator:
		addSeparator()
		return nil
	case e.Checkbox:
		return addCheckbox(label, "", false)
	default:
		return addPlain(label, "")
	}
}

// listen runs the clicks until systray.ResetMenu closes their channels. One goroutine
// waits on all of them, since one for each entry would keep half a megabyte.
func listen(leaves []*node) {
	clicks := make([]reflect.SelectCase, len(leaves))
	for i, n := range leaves {
		clicks[i] = reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(n.item.ClickedCh)}
	}
	for {
		chosen, _, open := reflect.Select(clicks)
		if !open {
			return
		}
		noteClosed()
		if click := leaves[chosen].click.Load(); click != nil && *click != nil {
			go (*click)()
		}
	}
}

// update is told whether the user can get to these entries, as no entry above them is hidden or disabled.
func (m menu) update(entries []Entry, reachable bool) {
	for i, n := range m {
		if n.item == nil {
			continue
		}
		e := entries[i]
		offered := reachable && !e.Hidden && !e.Disabled
		click := e.Click
		if !offered {
			click = nil
		}
		n.click.Store(&click)
		n.children.update(e.Entries, offered)
		n.show(e)
	}
}

func (n *node) show(e Entry) {
	if e.Hidden {
		// Nothing else may change meanwhile: on Windows, that shows the entry again.
		if !n.shown.Hidden {
			n.shown.Hidden = true
			n.item.Hide()
		}
		return
	}
	if e.Label != n.shown.Label {
		n.item.SetTitle(labelFor(runtime.GOOS, e.Label))
	}
	// On Windows each change of an entry's icon leaks a bitmap.
	if e.Icon != n.shown.Icon && e.Icon != nil && runtime.GOOS != "windows" {
		n.item.SetIcon(e.Icon.data)
	}
	follow(n.shown.Checked, e.Checked, n.item.Check, n.item.Uncheck)
	follow(n.shown.Disabled, e.Disabled, n.item.Disable, n.item.Enable)
	follow(n.shown.Hidden, false, nil, n.item.Show)
	e.Click, e.Entries = nil, nil
	n.shown = e
}

func follow(was, is bool, on, off func()) {
	if is && !was {
		on()
	} else if was && !is {
		off()
	}
}
