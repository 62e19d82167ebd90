//go:build !darwin && !windows

package trayicon

import (
	"io"
	"log"
	"runtime"

	"fyne.io/systray"
	"github.com/godbus/dbus/v5"

	"agentlight/internal/desktop"
)

// systray's own init ties the main goroutine to its thread for macOS. Here that
// would only add a change of thread to each wake-up of the daemon's loop.
func init() { runtime.UnlockOSThread() }

// panelItem is systray's item, for as long as one panel shows it. systray can neither hide its item
// nor follow a new bus, but it can be started again once the connection that it uses is closed.
type panelItem struct {
	conn *dbus.Conn // the one that the whole process shares
	face Face
	menu menu
	// takesChanges is set once the panel has had the time to read the first levels of the menu.
	takesChanges bool
}

// newPanelItem has systray offer its item to the panel. Only one may be open at a time.
func newPanelItem(face Face, entries []Entry) (*panelItem, error) {
	conn, err := desktop.SharedBus()
	if err != nil {
		return nil, err
	}
	log.SetOutput(io.Discard) // systray logs each call that meets a closed connection
	p := &panelItem{conn: conn}
	// Xfce drops an entry of which it learns before its parent, and answers on the bus may overtake each
	// other. So it must meet the menu one level at a time. systray gives the first reader of a new
	// menu its top level alone, and then the second. completeMenu adds the third.
	systray.ResetMenu()
	p.menu.set(topLevels(entries, 2))
	p.setFace(face)
	systray.SetTitle("agentlight") // the title at the start becomes the id, by which a panel remembers the item
	start, _ := systray.RunWithExternalLoop(nil, nil)
	start()
	systray.SetTitle(face.Spoken)
	return p, nil
}

func topLevels(entries []Entry, levels int) (top []Entry) {
	if levels == 0 {
		return nil
	}
	for _, e := range entries {
		e.Entries = topLevels(e.Entries, levels-1)
		top = append(top, e)
	}
	return top
}

// close takes the item out of the panel.
func (p *panelItem) close() { _ = p.conn.Close() }

// setFace sends what differs from the last face, the icon first.
func (p *panelItem) setFace(face Face) {
	if face.Icon != p.face.Icon {
		setPanelIcon(face.Icon)
	}
	if tooltip := tooltipFor("linux", face); tooltip != tooltipFor("linux", p.face) {
		systray.SetTooltip(tooltip)
	}
	if face.Spoken != p.face.Spoken {
		systray.SetTitle(face.Spoken) // no panel draws the title, and screen readers take it for the item's name
	}
	p.face = face
}

func setPanelIcon(icon *Icon) {
	defer func() { _ = recover() }() // systray keeps the icon, and then panics if its connection has closed
	systray.SetIcon(icon.forPanel)
}
