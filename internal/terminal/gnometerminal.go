package terminal

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/desktop"
	"agentlight/internal/desktop/window"
	"agentlight/internal/proc"
)

// gnomeTerminal has one process for all windows and tabs, and does not say which holds a shell.
type gnomeTerminal struct{}

func (gnomeTerminal) name() string { return "GNOME Terminal" }

// runsAs takes the first 15 letters of "gnome-terminal-server", which is all that Linux keeps.
func (gnomeTerminal) runsAs(name string) bool { return strings.HasPrefix(name, "gnome-terminal") }

func (h gnomeTerminal) locate(_ context.Context, _ *Survey, s seat) (Pane, error) {
	if !h.runsAs(s.owner.Name) {
		return Pane{}, errNotHere
	}
	return Pane{Server: Server{Host: h.name()}, Label: h.name()}, nil
}

// views only reads. A mark is written by nothing but a jump.
func (gnomeTerminal) views(ctx context.Context, sv *Survey, s seat, _ Pane) ([]view, error) {
	v := windowOnly(sv, s)
	if v.tabs <= 1 {
		return []view{v}, nil
	}
	windows, _ := sv.windows(ctx)
	owned := v.window.Owned(windows)
	if w, ok := openedWith(s.root.ID, shellsOf(s.owner.PID), owned); ok {
		v.window.ID = w.ID
		return []view{v}, nil
	}
	getenv := proc.Getenv(s.root.PID)
	name := getenv("GNOME_TERMINAL_SERVICE")
	titles, _ := once(sv, Server{"GNOME Terminal", name}, func() (map[string]string, error) { return tabTitles(ctx, name) })
	if title := uniqueTitle(titles, path.Base(getenv("GNOME_TERMINAL_SCREEN"))); title != "" && len(owned) > 0 {
		v.window.Titled = func(t string) bool { return t == title }
		inFront := slices.ContainsFunc(owned, func(w window.Window) bool { return w.Title == title })
		v.showing = known(inFront)
		if inFront {
			v.tabs = 0
		}
	}
	v.find = func(ctx context.Context, sighted sighter) (window.Window, bool) {
		return findTab(ctx, name, s.tty, sighted)
	}
	return []view{v}, nil
}

// started is a process and when it began.
type started struct {
	proc.ID
	at time.Time
}

// shellsOf lists the processes to which a terminal has given a tty.
func shellsOf(pid int) (shells []started) {
	for _, child := range proc.Children(pid) {
		if tty := proc.TTY(child.PID); tty != "" && tty != proc.TTY(pid) {
			shells = append(shells, started{child.ID, proc.StartedAt(child.ID)})
		}
	}
	return shells
}

// openedWith returns the window that opened as the shell started. It answers only
// if every window pairs off with one shell, each pair before the next began.
func openedWith(shell proc.ID, shells []started, windows []window.Window) (found window.Window, ok bool) {
	const together = 3 * time.Second
	if len(shells) != len(windows) {
		return found, false
	}
	shells = slices.SortedFunc(slices.Values(shells), func(a, b started) int { return a.at.Compare(b.at) })
	windows = slices.SortedFunc(slices.Values(windows), func(a, b window.Window) int { return a.Opened.Compare(b.Opened) })
	for i, w := range windows {
		overlaps := i > 0 && (!w.Opened.After(shells[i-1].at) || !shells[i].at.After(windows[i-1].Opened))
		if overlaps || w.Opened.Sub(shells[i].at).Abs() > together {
			return window.Window{}, false
		}
		if shells[i].ID == shell {
			found, ok = w, true
		}
	}
	return found, ok
}

// tabTitles asks the search provider, which exists only with shell-integration-enabled. The keys are the tabs' objects.
func tabTitles(ctx context.Context, name string) (map[string]string, error) {
	titles := map[string]string{}
	return titles, withService(ctx, name, func(terminal service) error {
		screens, err := terminal.children("/org/gnome/Terminal/screen")
		if err != nil {
			return err
		}
		for i, screen := range screens {
			screens[i] = strings.ReplaceAll(path.Base(screen), "_", "-")
		}
		var results []map[string]dbus.Variant
		err = terminal.call("/org/gnome/Terminal/SearchProvider", "org.gnome.Shell.SearchProvider2.GetResultMetas", screens).Store(&results)
		for _, result := range results {
			id, _ := result["id"].Value().(string)
			titles[strings.ReplaceAll(id, "-", "_")], _ = result["name"].Value().(string)
		}
		return err
	})
}

// uniqueTitle returns the tab's title, unless another tab has it too.
func uniqueTitle(titles map[string]string, tab string) string {
	for other, title := range titles {
		if other != tab && title == titles[tab] {
			return ""
		}
	}
	return titles[tab]
}

// findTab marks the terminal, and leafs through each window's tabs until one shows the mark.
func findTab(ctx context.Context, name, tty string, sighted sighter) (found window.Window, ok bool) {
	mark := newMark()
	restore, err := markTerminal(tty, mark)
	if err != nil {
		return found, false
	}
	defer restore()
	// A quick round nearly always does. The slow one is for a busy machine.
	for _, patience := range []time.Duration{40 * time.Millisecond, markPatience / 4} {
		shows := func() bool { found, ok = sighted(mark, patience); return ok }
		found, ok = sighted(mark, 4*patience)
		if ok {
			break
		}
		_ = withService(ctx, name, func(terminal service) error { // without the bus, only a front tab is found
			windows, err := terminal.children("/org/gnome/Terminal/window")
			for i := 0; i < len(windows) && !ok; i++ {
				leafThrough(terminal, windows[i], shows)
			}
			return err
		})
		if ok {
			break
		}
	}
	return found, ok
}

// leafThrough brings a window's other tabs to the front in turn, and stops where wanted
// says so. If it never does, the first tab is put back.
func leafThrough(terminal service, window string, wanted func() bool) {
	const setState, action, lastTab = "org.gtk.Actions.SetState", "active-tab", -1
	var none map[string]dbus.Variant
	choose := func(tab int32) { terminal.call(window, setState, action, dbus.MakeVariant(tab), none) }
	current := func() (tab int32, several bool) {
		var described struct {
			Enabled   bool
			Parameter dbus.Signature
			State     []dbus.Variant
		}
		err := terminal.call(window, "org.gtk.Actions.Describe", action).Store(&described)
		several = err == nil && described.Enabled && len(described.State) == 1 && described.State[0].Store(&tab) == nil
		return tab, several
	}
	first, several := current()
	if !several {
		return
	}
	// The state takes the last tab's number, unless that one was in front already.
	choose(lastTab)
	last, _ := current()
	for tab := max(last, first); tab >= 0 && terminal.ctx.Err() == nil; tab-- {
		if tab != first {
			choose(tab)
			if wanted() {
				return
			}
		}
	}
	terminal.undo(window, setState, action, dbus.MakeVariant(first), none)
}

// LookTrouble says why a look at a running terminal's tabs cannot be told, if the user can cure that.
func LookTrouble(ctx context.Context) error {
	for _, p := range proc.All() {
		if !(gnomeTerminal{}).runsAs(p.Name) || !SharesHome(p.PID) || terminalsOf(p.PID) < 2 {
			continue
		}
		if _, err := tabTitles(ctx, "org.gnome.Terminal"); isUnknownMethod(err) {
			return desktop.Lack{Cure: desktop.CureGNOMETabLook, Cause: errors.New("in a window with several tabs, GNOME Terminal does not tell which you look at")}
		}
	}
	return nil
}
