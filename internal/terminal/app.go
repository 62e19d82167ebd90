package terminal

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pkg/browser"

	"agentlight/internal/desktop/window"
	"agentlight/internal/editors"
	"agentlight/internal/proc"
	"agentlight/internal/subprocess"
	"agentlight/internal/text"
)

// app is a program with a window that runs an agent with no terminal, such as Codex's or Claude's app.
type app struct{}

func (app) name() string { return "app" }

func (h app) locate(ctx context.Context, sv *Survey, s seat) (Pane, error) {
	if !s.inApp {
		return Pane{}, errNotHere
	}
	windows, _ := sv.windows(ctx)
	owned := window.Query{PIDs: s.windowPIDs}.Owned(windows)
	if len(owned) == 0 {
		return Pane{}, ErrNoTerminal
	}
	owner, _ := proc.Stat(owned[0].PID)
	return Pane{Server: Server{Host: h.name()}, Label: cmp.Or(text.Clean(owner.Name, 24), "app")}, nil
}

func (app) views(ctx context.Context, sv *Survey, s seat, _ Pane) ([]view, error) {
	titled := func(title string) bool { return titleNames(title, filepath.Base(s.folder)) }
	q := window.Query{PIDs: s.windowPIDs, Titled: titled}
	return []view{{window: q, showing: known(!sv.seesOnlyApp(ctx, q))}}, nil
}

// seesOnlyApp reports whether the desktop shows the application as a whole, and so does not tell which of its windows is in front.
func (sv *Survey) seesOnlyApp(ctx context.Context, q window.Query) bool {
	windows, _ := sv.windows(ctx)
	return slices.ContainsFunc(q.Owned(windows), func(w window.Window) bool { return w.App })
}

// launchers start apps and have windows of their own, in which no agent shows.
var launchers = []string{
	"launchd", "finder", "dock", "explorer", "gnome-shell", "plasmashell", "krunner", "xfce4-panel", "xfdesktop",
	"cinnamon", "mate-panel", "lxqt-panel", "nautilus", "dolphin", "thunar",
}

// possibleApps lists the processes of a lineage whose window may show the first. An app may have
// been started from a terminal, but whoever made that terminal is no part of it.
func possibleApps(line []proc.Info, ttyOf func(pid int) string) (pids []int) {
	tty := ""
	for _, p := range line {
		own := ttyOf(p.PID)
		if tty != "" && own != tty || slices.Contains(launchers, strings.ToLower(p.Name)) {
			break
		}
		pids, tty = append(pids, p.PID), own
	}
	return pids
}

// ChatHost describes the editor or app that runs the process itself. It reports false for one in a terminal.
func (sv *Survey) ChatHost(t Target) (host editors.ChatHost, ok bool) {
	s, err := sv.seat(t)
	if err != nil || s.tty != "" || s.root.PID != t.Process.PID {
		return host, false
	}
	if editor := editors.Named(s.owner.Name); editor != nil {
		host.Scheme, host.Folder = editor.Scheme, openFolderAround(editor, t.Folder)
	}
	for p := range proc.Ancestors(proc.System, t.Process.PID) {
		if p.PID != t.Process.PID && slices.Contains(s.windowPIDs, p.PID) {
			host.Programs = append(host.Programs, strings.ToLower(p.Name))
		}
	}
	return host, true
}

// OpenLink hands a link to the program that the system has for it.
func OpenLink(link string) error {
	opened := make(chan error, 1)
	go func() { opened <- browser.OpenURL(link) }()
	select {
	case err := <-opened:
		if err != nil {
			return fmt.Errorf("the link to its chat could not be opened: %w", err)
		}
	case <-time.After(subprocess.Limit): // the opener may stay for as long as the program that it started
	}
	return nil
}
