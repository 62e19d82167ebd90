package terminal

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"agentlight/internal/desktop/window"
	"agentlight/internal/pane"
	"agentlight/internal/proc"
	"agentlight/internal/subprocess"
)

type wezterm struct{}

func (wezterm) name() string { return "WezTerm" }

// runsAs accepts wezterm-gui and wezterm-mux-server, whose name the kernel cuts short.
func (wezterm) runsAs(name string) bool { return strings.HasPrefix(name, "wezterm-") }

func (w wezterm) serverIn(ids pane.IDs) (Server, bool) {
	socket := ids["WEZTERM_UNIX_SOCKET"]
	return Server{Host: w.name(), Address: socket}, socket != ""
}

func (wezterm) command(p Pane, args ...string) subprocess.Program {
	return subprocess.Program{
		Name: "wezterm", Args: append([]string{"cli", "--no-auto-start"}, args...),
		Env: []string{"WEZTERM_UNIX_SOCKET=" + p.Address}, Dirs: programDirs(p.owner),
	}
}

// weztermPane is one entry of `wezterm cli list`.
type weztermPane struct {
	ID     int    `json:"pane_id"`
	TTY    string `json:"tty_name"`
	Title  string `json:"title"`
	Tab    string `json:"tab_title"`
	Window int    `json:"window_id"`
	Column *int   `json:"cursor_x"`
}

func (w wezterm) list(ctx context.Context, p Pane) (list []weztermPane, err error) {
	err = w.decode(ctx, p, "list", &list)
	return list, err
}

func (w wezterm) decode(ctx context.Context, p Pane, what string, into any) error {
	output, err := w.command(p, what, "--format", "json").Output(ctx)
	if err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(output), into); err != nil {
		return fmt.Errorf("wezterm cli %s: %w", what, err)
	}
	return nil
}

func (w wezterm) panes(ctx context.Context, s Server) ([]Pane, error) {
	// WezTerm names no process, so each is found by its terminal.
	roots, owner := map[string]int{}, 0
	for _, process := range proc.All() {
		if w.runsAs(process.Name) && SharesHome(process.PID) {
			owner = process.PID
			for _, child := range proc.Children(owner) {
				roots[proc.TTY(child.PID)] = child.PID
			}
		}
	}
	delete(roots, "")
	list, err := w.list(ctx, Pane{Server: s, owner: owner})
	var panes []Pane
	for _, entry := range list {
		panes = append(panes, entry.pane(s, roots[entry.TTY], owner))
	}
	return panes, err
}

func (e weztermPane) pane(s Server, root, owner int) Pane {
	id := strconv.Itoa(e.ID)
	return Pane{
		Server: s, ID: id, TTY: e.TTY, PID: root, Title: e.Title, TabName: e.Tab, Label: "WezTerm " + id, owner: owner,
		IDs: pane.IDs{"WEZTERM_UNIX_SOCKET": s.Address, "WEZTERM_PANE": id},
	}
}

// now returns what WezTerm says about the pane at this moment.
func (w wezterm) now(ctx context.Context, p Pane) (weztermPane, error) {
	list, err := w.list(ctx, p)
	for _, entry := range list {
		if strconv.Itoa(entry.ID) == p.ID {
			return entry, nil
		}
	}
	if err == nil {
		err = fmt.Errorf("WezTerm's pane %s has closed", p.ID)
	}
	return weztermPane{}, err
}

func (w wezterm) read(ctx context.Context, p Pane) (Screen, error) {
	entry, err := w.now(ctx, p)
	if err != nil {
		return Screen{}, err
	}
	lines, err := w.command(p, "get-text", "--pane-id", p.ID).Output(ctx)
	return Screen{Text: lines, Title: entry.Title, AtLineStart: entry.Column != nil && *entry.Column == 0}, err
}

func (w wezterm) readStyled(ctx context.Context, p Pane) (string, error) {
	return w.command(p, "get-text", "--pane-id", p.ID, "--escapes").Output(ctx)
}

func (w wezterm) send(ctx context.Context, p Pane, text string, flags ...string) error {
	command := w.command(p, append([]string{"send-text", "--pane-id", p.ID}, flags...)...)
	command.Input = text
	_, err := command.Output(ctx)
	return err
}

func (w wezterm) press(ctx context.Context, p Pane, key Key) error {
	return w.send(ctx, p, string(key), "--no-paste")
}

func (w wezterm) paste(ctx context.Context, p Pane, text string) error { return w.send(ctx, p, text) }

func (w wezterm) activate(ctx context.Context, p Pane) error {
	_, err := w.command(p, "activate-pane", "--pane-id", p.ID).Output(ctx)
	return err
}

func (w wezterm) split(ctx context.Context, p Pane, command []string) error {
	folder, err := os.Getwd()
	if err != nil {
		return err
	}
	args := append([]string{"split-pane", "--pane-id", p.ID, "--right", "--cwd", folder, "--"}, command...)
	_, err = w.command(p, args...).Output(ctx)
	if err == nil {
		_ = w.activate(ctx, p) // a new pane takes the focus; the agent runs either way
	}
	return err
}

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
	query, showing := window.Query{PIDs: slices.Clone(s.windowPIDs)}, false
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
