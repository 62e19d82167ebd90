package terminal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"agentlight/internal/desktop/window"
	"agentlight/internal/pane"
	"agentlight/internal/proc"
)

// konsole speaks Konsole's D-Bus interface, in which a session is a tab or a split.
type konsole struct{}

const (
	konsoleWindowAPI  = "org.kde.konsole.Window."
	konsoleSessionAPI = "org.kde.konsole.Session."
	konsoleShownTitle = int32(1) // the role of the title that a tab shows
)

type konsoleSession struct {
	window string // its window's path on the bus
	id     int32
	pid    int
	title  string
	// front is set for one session in each window. Konsole moves it only while the window has the focus.
	front   bool
	focused bool // its window is known to have the keyboard
}

func (s konsoleSession) path() string { return fmt.Sprint("/Sessions/", s.id) }

func (konsole) name() string { return "Konsole" }

// runsAs also accepts its name under Nix, cut as Linux cuts it.
func (konsole) runsAs(name string) bool { return name == "konsole" || name == ".konsole-wrappe" }

func (k konsole) serverIn(ids pane.IDs) (Server, bool) {
	service := ids["KONSOLE_DBUS_SERVICE"]
	return Server{Host: k.name(), Address: service}, service != ""
}

func konsoleSessions(ctx context.Context, s Server) (sessions []konsoleSession, err error) {
	err = withService(ctx, s.Address, func(konsole service) error {
		windows, err := konsole.children("/Windows")
		for _, window := range windows {
			var ids []string
			var front int32
			// A window or a session that closes meanwhile is left out.
			_ = konsole.call(window, konsoleWindowAPI+"sessionList").Store(&ids)
			_ = konsole.call(window, konsoleWindowAPI+"currentSession").Store(&front)
			focused := konsoleHasFocus(konsole, window, windows)
			for _, id := range ids {
				number, _ := strconv.ParseInt(id, 10, 32)
				session := konsoleSession{window: window, id: int32(number), front: int32(number) == front, focused: focused}
				_ = konsole.call(session.path(), konsoleSessionAPI+"title", konsoleShownTitle).Store(&session.title)
				if konsole.call(session.path(), konsoleSessionAPI+"processId").Store(&session.pid) == nil {
					sessions = append(sessions, session)
				}
			}
		}
		return errors.Join(err, konsole.ctx.Err())
	})
	return sessions, err
}

// konsoleHasFocus asks the window's widget. Widgets reuse their numbers and windows do
// not, so the two are known to agree only while no earlier window has closed.
func konsoleHasFocus(konsole service, window string, all []string) (focused bool) {
	number, _ := strconv.Atoi(strings.TrimPrefix(window, "/Windows/"))
	for earlier := 1; earlier < number; earlier++ {
		if !slices.Contains(all, fmt.Sprint("/Windows/", earlier)) {
			return false
		}
	}
	err := konsole.call(fmt.Sprint("/konsole/MainWindow_", number), "org.freedesktop.DBus.Properties.Get",
		"org.qtproject.Qt.QWidget", "isActiveWindow").Store(&focused)
	return err == nil && focused
}

func (k konsole) pane(s Server, session konsoleSession) Pane {
	return Pane{
		Server: s, ID: session.path(), TTY: proc.TTY(session.pid), PID: session.pid, Title: session.title,
		Label: fmt.Sprint(k.name(), " ", session.id), IDs: pane.IDs{"KONSOLE_DBUS_SERVICE": s.Address},
	}
}

// panes is for reading screens, so a Konsole that cannot tell its text has none.
func (k konsole) panes(ctx context.Context, s Server) (panes []Pane, err error) {
	sessions, err := konsoleSessions(ctx, s)
	for _, session := range sessions {
		panes = append(panes, k.pane(s, session))
	}
	if len(panes) > 0 {
		if _, err := k.read(ctx, panes[0]); errors.Is(err, ErrNoChannel) {
			return nil, err
		}
	}
	return panes, err
}

func (konsole) read(ctx context.Context, p Pane) (screen Screen, err error) {
	err = withService(ctx, p.Address, func(konsole service) error {
		var lines []string
		const dropTrailingEmptyLines = true
		err := konsole.call(p.ID, konsoleSessionAPI+"getAllDisplayedTextList", dropTrailingEmptyLines).Store(&lines)
		if isUnknownMethod(err) {
			return fmt.Errorf("%w: this Konsole is too old to tell its text", ErrNoChannel)
		}
		screen.Text = strings.Join(lines, "\n")
		return err
	})
	return screen, err
}

// locate goes by the process that Konsole started, so stale variables do no harm.
func (k konsole) locate(ctx context.Context, sv *Survey, s seat) (Pane, error) {
	server, named := k.serverIn(s.ids)
	if !k.runsAs(s.owner.Name) || !named {
		return Pane{}, errNotHere
	}
	sessions, _ := once(sv, server, func() ([]konsoleSession, error) { return konsoleSessions(ctx, server) })
	if i := slices.IndexFunc(sessions, func(o konsoleSession) bool { return o.pid == s.root.PID }); i >= 0 {
		return k.pane(server, sessions[i]), nil
	}
	return Pane{}, errNotHere
}

// views tells Konsole's windows apart by their titles, which are those of their front sessions.
func (konsole) views(ctx context.Context, sv *Survey, s seat, p Pane) ([]view, error) {
	sessions, _ := once(sv, p.Server, func() ([]konsoleSession, error) { return konsoleSessions(ctx, p.Server) })
	own := sessions[slices.IndexFunc(sessions, func(o konsoleSession) bool { return o.pid == p.PID })] // locate has found it
	front := own
	if i := slices.IndexFunc(sessions, func(o konsoleSession) bool { return o.window == own.window && o.front }); i >= 0 {
		front = sessions[i]
	}
	v := view{
		window: window.Query{PIDs: s.windowPIDs}, showing: known(own.front), focused: own.focused,
		show: func(ctx context.Context) error {
			return withService(ctx, p.Address, func(konsole service) error {
				return konsole.call(own.window, konsoleWindowAPI+"setCurrentSession", own.id).Err
			})
		},
	}
	twin := slices.ContainsFunc(sessions, func(o konsoleSession) bool {
		return o.window != own.window && o.front && (o.title == front.title || o.title == own.title)
	})
	if !twin {
		v.window.Titled = func(title string) bool { return captionOf(title, front.title) || captionOf(title, own.title) }
	}
	v.find = func(ctx context.Context, sighted sighter) (found window.Window, ok bool) {
		_ = withService(ctx, p.Address, func(konsole service) error { // without Konsole, no window is found
			var id int32
			err := konsole.call(own.window, konsoleWindowAPI+"currentSession").Store(&id)
			if err == nil {
				mark := newMark()
				defer retitleKonsole(konsole, konsoleSession{id: id}.path(), mark)()
				found, ok = sighted(mark, markPatience)
			}
			return err
		})
		return found, ok
	}
	return []view{v}, nil
}

// captionOf reports whether a window's caption is the title, with what Konsole and KWin append.
func captionOf(caption, title string) bool {
	return caption == title || strings.HasPrefix(caption, title+" — Konsole")
}

// retitleKonsole shows a title on a tab, and returns the function that puts the tab's own formats back.
func retitleKonsole(konsole service, session, title string) (restore func()) {
	var formats [2]string // for a local and for a remote shell
	for i := range formats {
		if konsole.call(session, konsoleSessionAPI+"tabTitleFormat", int32(i)).Store(&formats[i]) != nil {
			return func() {}
		}
	}
	var shown string
	_ = konsole.call(session, konsoleSessionAPI+"title", konsoleShownTitle).Store(&shown) // Konsole renews it in any case
	konsole.call(session, konsoleSessionAPI+"setTitle", konsoleShownTitle, title)
	return func() {
		konsole.undo(session, konsoleSessionAPI+"setTitle", konsoleShownTitle, shown)
		for i, format := range formats {
			konsole.undo(session, konsoleSessionAPI+"setTabTitleFormat", int32(i), format)
		}
	}
}
