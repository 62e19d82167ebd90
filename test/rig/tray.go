//go:build linux

package rig

import (
	"image"
	"image/color"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	itemInterface = "org.kde.StatusNotifierItem"
	menuInterface = "com.canonical.dbusmenu"
)

// Tray reads an icon over the bus, as a panel does.
type Tray struct {
	w          *World
	item, menu dbus.BusObject
}

// Tray waits until a program has an icon in the panel, and returns it.
func (w *World) Tray() *Tray {
	w.t.Helper()
	tray := &Tray{w: w}
	w.Until("an icon is in the tray", func() bool {
		var items []string
		watcher := w.Bus().Object(trayWatcher, "/StatusNotifierWatcher")
		if watcher.StoreProperty(trayWatcher+".RegisteredStatusNotifierItems", &items) != nil {
			return false
		}
		for _, item := range items {
			owner, path, _ := strings.Cut(item, "/")
			tray.item = w.Bus().Object(owner, dbus.ObjectPath("/"+path))
			var menu dbus.ObjectPath
			if tray.item.StoreProperty(itemInterface+".Menu", &menu) == nil {
				tray.menu = w.Bus().Object(owner, menu)
				return true
			}
		}
		return false
	})
	return tray
}

type pixmap struct {
	Width, Height int32
	ARGB          []byte
}

// Icon is the picture that the panel is given.
func (t *Tray) Icon() image.Image {
	t.w.t.Helper()
	var pixmaps []pixmap
	t.w.check(t.item.StoreProperty(itemInterface+".IconPixmap", &pixmaps))
	if len(pixmaps) == 0 {
		return image.NewNRGBA(image.Rectangle{})
	}
	p := pixmaps[0]
	icon := image.NewNRGBA(image.Rect(0, 0, int(p.Width), int(p.Height)))
	for i := range min(len(p.ARGB), len(icon.Pix)) / 4 {
		argb := p.ARGB[4*i:]
		icon.SetNRGBA(i%int(p.Width), i/int(p.Width), color.NRGBA{A: argb[0], R: argb[1], G: argb[2], B: argb[3]})
	}
	return icon
}

// IconChanges delivers the time of each new icon that the panel is told of.
func (t *Tray) IconChanges() <-chan time.Time {
	t.w.t.Helper()
	t.w.check(t.w.Bus().AddMatchSignal(dbus.WithMatchInterface(itemInterface), dbus.WithMatchMember("NewIcon")))
	signals, changes := make(chan *dbus.Signal, 64), make(chan time.Time, 64)
	t.w.Bus().Signal(signals)
	go func() {
		for signal := range signals {
			if signal.Name == itemInterface+".NewIcon" && len(changes) < cap(changes) {
				changes <- time.Now()
			}
		}
	}()
	return changes
}

// MenuChanges delivers the label of each entry whose properties the panel is told of.
func (t *Tray) MenuChanges() <-chan string {
	t.w.t.Helper()
	t.w.check(t.w.Bus().AddMatchSignal(dbus.WithMatchInterface(menuInterface), dbus.WithMatchMember("ItemsPropertiesUpdated")))
	signals, labels := make(chan *dbus.Signal, 64), make(chan string, 1024)
	t.w.Bus().Signal(signals)
	go func() {
		for signal := range signals {
			var entries []struct {
				ID         int32
				Properties map[string]dbus.Variant
			}
			if signal.Name != menuInterface+".ItemsPropertiesUpdated" || dbus.Store(signal.Body[:1], &entries) != nil {
				continue
			}
			for _, entry := range entries {
				label, _ := entry.Properties["label"].Value().(string)
				labels <- label
			}
		}
	}()
	return labels
}

// Tooltip is the text shown on hover.
func (t *Tray) Tooltip() string {
	t.w.t.Helper()
	var tip struct {
		IconName    string
		Icon        []pixmap
		Title, Body string
	}
	t.w.check(t.item.StoreProperty(itemInterface+".ToolTip", &tip))
	return strings.TrimSpace(tip.Title + "\n" + tip.Body)
}

// MenuItem is a visible row of the menu.
type MenuItem struct {
	Label            string // with the labels above it: "Hooks > Claude Code"
	Enabled, Checked bool

	id int32
}

type menuNode struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

// Menu lists the menu and its submenus in order, without separators.
func (t *Tray) Menu() []MenuItem {
	t.w.t.Helper()
	var revision uint32
	var root menuNode
	t.w.check(t.menu.Call(menuInterface+".GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &root))
	return t.flatten(root, "")
}

func (t *Tray) flatten(parent menuNode, prefix string) []MenuItem {
	var items []MenuItem
	for _, child := range parent.Children {
		var node menuNode
		t.w.check(child.Store(&node))
		is := func(property string, value any) bool { return node.Properties[property].Value() == value }
		if is("visible", false) || is("type", "separator") {
			continue
		}
		label, _ := node.Properties["label"].Value().(string)
		// A panel takes one underscore for a mnemonic, and two for an underscore.
		label = prefix + strings.NewReplacer("__", "_", "_", "").Replace(label)
		items = append(items, MenuItem{
			Label: label, Enabled: !is("enabled", false), id: node.ID,
			Checked: is("toggle-state", int32(1)),
		})
		items = append(items, t.flatten(node, label+" > ")...)
	}
	return items
}

// Click waits for an enabled row whose Label holds the text, and clicks the first.
func (t *Tray) Click(text string) {
	t.w.t.Helper()
	t.w.Until("the menu offers "+text, func() bool {
		for _, item := range t.Menu() {
			if item.Enabled && strings.Contains(item.Label, text) {
				// No reply is awaited: Quit may never send one.
				t.w.check(t.menu.Call(menuInterface+".Event", dbus.FlagNoReplyExpected, item.id, "clicked", dbus.MakeVariant(""), uint32(0)).Err)
				return true
			}
		}
		return false
	})
}
