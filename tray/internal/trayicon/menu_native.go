//go:build darwin || windows

package trayicon

import (
	"runtime"
	"sync/atomic"

	"fyne.io/systray"
)

// node is an entry as the system has it.
type node struct {
	item     *systray.MenuItem
	shown    Entry
	click    atomic.Pointer[func()]
	children []*node
}

// SetMenu sends what differs from the last menu.
func (it *Item) SetMenu(entries []Entry) {
	it.mu.Lock()
	defer it.mu.Unlock()
	if it.menu == nil {
		it.menu = build(nil, entries)
	}
	update(it.menu, entries)
}

func build(parent *systray.MenuItem, entries []Entry) []*node {
	add, addCheckbox, addSeparator := systray.AddMenuItem, systray.AddMenuItemCheckbox, systray.AddSeparator
	if parent != nil {
		add, addCheckbox, addSeparator = parent.AddSubMenuItem, parent.AddSubMenuItemCheckbox, parent.AddSeparator
	}
	nodes := make([]*node, len(entries))
	for i, e := range entries {
		n := &node{shown: Entry{Label: e.Label}}
		nodes[i] = n
		switch label := labelFor(runtime.GOOS, e.Label); {
		case e.Separator:
			addSeparator()
			continue
		case e.Checkbox:
			n.item = addCheckbox(label, "", false)
		default:
			n.item = add(label, "")
		}
		n.children = build(n.item, e.Entries)
		if len(n.children) == 0 {
			go n.listen()
		}
	}
	return nodes
}

func (n *node) listen() {
	for range n.item.ClickedCh {
		if click := n.click.Load(); click != nil && *click != nil {
			(*click)()
		}
	}
}

func update(nodes []*node, entries []Entry) {
	for i, n := range nodes {
		if n.item != nil {
			n.set(entries[i])
		}
	}
}

func (n *node) set(e Entry) {
	click := e.Click
	if e.Hidden || e.Disabled {
		click = nil
	}
	n.click.Store(&click)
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
	update(n.children, e.Entries)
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
