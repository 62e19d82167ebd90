package terminal

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"agentlight/internal/desktop"
)

func (w wezterm) listOnce(ctx context.Context, sv *Survey, p Pane) ([]weztermPane, error) {
	return once(sv, p.Server, func() ([]weztermPane, error) { return w.list(ctx, p) })
}

// locate goes by the terminal. Only where WezTerm names none, as on Windows, does it trust WEZTERM_PANE.
func (w wezterm) locate(ctx context.Context, sv *Survey, s seat) (Pane, error) {
	server, named := w.serverIn(s.ids)
	if !named || !w.runsAs(s.owner.Name) {
		return Pane{}, errNotHere
	}
	list, err := w.listOnce(ctx, sv, Pane{Server: server, owner: s.owner.PID})
	i := slices.IndexFunc(list, func(e weztermPane) bool { return e.TTY != "" && e.TTY == s.tty })
	if i < 0 {
		i = slices.IndexFunc(list, func(e weztermPane) bool { return e.TTY == "" && strconv.Itoa(e.ID) == s.ids["WEZTERM_PANE"] })
	}
	if i < 0 {
		return Pane{}, cmp.Or(err, errors.New("no pane of WezTerm has its terminal"))
	}
	return list[i].pane(server, s.root.PID, s.owner.PID), nil
}

type weztermClient struct {
	PID     int
	Focused *int `json:"focused_pane_id"`
}

func (w wezterm) views(ctx context.Context, sv *Survey, s seat, p Pane) ([]view, error) {
	list, _ := w.listOnce(ctx, sv, p) // locate has the same answer
	own := list[slices.IndexFunc(list, func(e weztermPane) bool { return strconv.Itoa(e.ID) == p.ID })]
	clients, _ := once(sv, [2]string{p.Address, "clients"}, func() (clients []weztermClient, err error) {
		err = w.decode(ctx, p, "list-clients", &clients)
		return clients, err
	})
	// Under wezterm-mux-server, the window belongs to a client.
	query, showing := desktop.WindowQuery{PIDs: slices.Clone(s.windowPIDs)}, false
	for _, c := range clients {
		if c.Focused != nil {
			query.PIDs, showing = append(query.PIDs, c.PID), showing || *c.Focused == own.ID
		}
	}
	// A window bears its active pane's title, which must not fit another window's pane.
	windows, unique := map[int]bool{}, own.Title != ""
	for _, e := range list {
		windows[e.Window] = true
		unique = unique && (e.Window == own.Window || !strings.HasSuffix(e.Title, own.Title))
	}
	query.Titled = func(title string) bool { return unique && strings.HasSuffix(title, own.Title) }
	return []view{{
		window: query, showing: known(showing), tracksWindows: true, tabs: len(windows),
		show: func(ctx context.Context) error { return w.activate(ctx, p) },
	}}, nil
}
