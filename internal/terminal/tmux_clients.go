package terminal

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentlight/internal/text"
)

// tmuxState is a server's panes and clients at one moment.
type tmuxState struct {
	panes   []tmuxPane
	clients []tmuxClient
}

type tmuxClient struct {
	pid                int
	tty, session, pane string
	activity           time.Time
	// focused is what the terminal reported, which tmux knows only with focus-events on.
	focused bool
}

var tmuxClientFields = []string{
	"client_pid", "client_tty", "session_id", "pane_id", "client_activity", "client_flags", "client_termfeatures",
	"focus-events",
}

func parseTmuxClients(output string) (clients []tmuxClient) {
	for _, row := range tmuxRows(output, len(tmuxClientFields)) {
		pid, _ := strconv.Atoi(row[0])
		activity, _ := strconv.ParseInt(row[4], 10, 64)
		flags, features := strings.Split(row[5], ","), strings.Split(row[6], ",")
		if pid <= 0 || slices.Contains(flags, "control-mode") || slices.Contains(flags, "suspended") {
			continue
		}
		clients = append(clients, tmuxClient{
			pid: pid, tty: row[1], session: row[2], pane: row[3], activity: time.Unix(activity, 0),
			focused: row[7] == "1" && slices.Contains(flags, "focused") && slices.Contains(features, "focus"),
		})
	}
	slices.SortStableFunc(clients, func(a, b tmuxClient) int { return b.activity.Compare(a.activity) })
	return clients
}

func (t tmux) state(ctx context.Context, sv *Survey, p Pane) (tmuxState, error) {
	return once(sv, p.Server, func() (tmuxState, error) {
		output, err := t.command(p, "list-panes", "-a", "-F", tmuxFormat(tmuxPaneFields...),
			";", "list-clients", "-F", tmuxFormat(tmuxClientFields...)).Output(ctx)
		return tmuxState{parseTmuxPanes(p.Server, output), parseTmuxClients(output)}, err
	})
}

// locate goes by the terminal alone, so a stale TMUX_PANE does no harm.
func (t tmux) locate(ctx context.Context, sv *Survey, s seat) (Pane, error) {
	server, named := t.serverIn(s.ids)
	if _, pid := splitTmuxVariable(s.ids["TMUX"]); !named || pid != s.owner.PID {
		return Pane{}, errNotHere
	}
	state, err := t.state(ctx, sv, Pane{Server: server, owner: s.owner.PID})
	for _, p := range state.panes {
		if p.TTY == s.tty && p.owner == s.owner.PID {
			return p.Pane, nil
		}
	}
	return Pane{}, cmp.Or(err, fmt.Errorf("no pane of tmux has its terminal, %s", s.tty))
}

// trustFocusFor is how long after a client's last key its focus counts. A laptop that
// sleeps, or an ssh link that drops, never reports that the focus has gone.
const trustFocusFor = time.Minute

// views puts the clients that are on the pane's session first, and otherwise
// the one that was used last.
func (t tmux) views(ctx context.Context, sv *Survey, _ seat, p Pane) ([]view, error) {
	state, _ := t.state(ctx, sv, p) // locate has the same answer
	if len(state.clients) == 0 {
		return nil, fmt.Errorf("no terminal is attached to %s; open it with: tmux -S %s attach -t %s",
			p.Label, shellWord(text.Clean(p.Address, 200)), p.ID)
	}
	places := slices.DeleteFunc(slices.Clone(state.panes), func(o tmuxPane) bool { return o.ID != p.ID })
	socket, _ := splitTmuxVariable(os.Getenv("TMUX"))
	var near, far []view
	for i, c := range state.clients {
		at := slices.IndexFunc(places, func(o tmuxPane) bool { return o.session == c.session })
		place := places[max(at, 0)]
		v := view{
			client: c.pid, showing: known(c.pane == p.ID), detached: at < 0,
			focused: c.focused && time.Since(c.activity) < trustFocusFor,
			caller:  i == 0 && socket != "" && followLinks(socket) == p.Address && time.Since(c.activity) < trustFocusFor,
			show: func(ctx context.Context) error {
				_, err := t.command(p, "switch-client", "-c", c.tty, "-t", place.session+":"+place.window+"."+p.ID).Output(ctx)
				return err
			},
		}
		if at >= 0 {
			near = append(near, v)
		} else {
			far = append(far, v)
		}
	}
	return append(near, far...), nil
}

// shellWord quotes s for a POSIX shell, if it needs that.
func shellWord(s string) string {
	if s != "" && strings.Trim(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-") == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
