package terminal

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"agentlight/internal/pane"
	"agentlight/internal/subprocess"
	"agentlight/internal/text"
)

type tmux struct{}

func (tmux) name() string { return "tmux" }

// runsAs accepts "tmux: server" on Linux and "tmux" on macOS.
func (tmux) runsAs(name string) bool { return name == "tmux" || name == "tmux: server" }

func (t tmux) serverIn(ids pane.IDs) (Server, bool) {
	socket, _ := splitTmuxVariable(ids["TMUX"])
	return Server{Host: t.name(), Address: followLinks(socket)}, filepath.IsAbs(socket)
}

// splitTmuxVariable reads "socket,pid,session". The socket's path may hold commas.
func splitTmuxVariable(value string) (socket string, pid int) {
	parts := strings.Split(value, ",")
	if len(parts) < 3 {
		return "", 0
	}
	pid, _ = strconv.Atoi(parts[len(parts)-2])
	return strings.Join(parts[:len(parts)-2], ","), pid
}

// command passes -u, without which tmux prints tabs and all that is not ASCII as "_".
func (tmux) command(p Pane, args ...string) subprocess.Program {
	return subprocess.Program{
		Name: "tmux", Args: append([]string{"-u", "-S", p.Address}, args...),
		Env: []string{"TMUX=", "TMUX_PANE="}, Dirs: programDirs(p.owner),
	}
}

// tmuxFormat joins format variables with tabs, which tmux keeps out of names and titles.
func tmuxFormat(variables ...string) string { return "#{" + strings.Join(variables, "}\t#{") + "}" }

// tmuxRows splits output into the rows that have so many fields.
func tmuxRows(output string, fields int) (rows [][]string) {
	for line := range strings.Lines(output) {
		if row := strings.SplitN(strings.TrimSuffix(line, "\n"), "\t", fields); len(row) == fields {
			rows = append(rows, row)
		}
	}
	return rows
}

var tmuxPaneFields = []string{
	"pane_id", "pane_tty", "pane_pid", "pane_dead", "pid", "session_id", "session_name", "window_index", "pane_index",
	"window_id", "pane_in_mode", "pane_synchronized", "pane_input_off", tmuxGivenName, "pane_title",
}

// tmuxGivenName is a window's name, unless tmux chose that. Naming a window turns its automatic name off.
const tmuxGivenName = "?automatic-rename,,#{window_name}"

// tmuxPane is a pane in one session. A window can be linked into several.
type tmuxPane struct {
	Pane
	session, window string
}

func (t tmux) panes(ctx context.Context, s Server) (panes []Pane, err error) {
	output, err := t.command(Pane{Server: s}, "list-panes", "-a", "-F", tmuxFormat(tmuxPaneFields...)).Output(ctx)
	listed := map[string]bool{}
	for _, p := range parseTmuxPanes(s, output) {
		if !listed[p.ID] {
			listed[p.ID], panes = true, append(panes, p.Pane)
		}
	}
	return panes, err
}

func parseTmuxPanes(s Server, output string) (panes []tmuxPane) {
	for _, row := range tmuxRows(output, len(tmuxPaneFields)) {
		field := func(name string) string { return row[slices.Index(tmuxPaneFields, name)] }
		number := func(name string) int { n, _ := strconv.Atoi(field(name)); return n }
		if number("pane_dead") != 0 || !strings.HasPrefix(field("pane_id"), "%") {
			continue
		}
		p := Pane{
			Server: s, ID: field("pane_id"), TTY: field("pane_tty"), PID: number("pane_pid"), Title: field("pane_title"), TabName: field(tmuxGivenName),
			Label: fmt.Sprintf("tmux %s:%d.%d", text.Clean(field("session_name"), 24), number("window_index"), number("pane_index")),
			IDs: pane.IDs{
				"TMUX":      s.Address + "," + field("pid") + "," + strings.TrimPrefix(field("session_id"), "$"),
				"TMUX_PANE": field("pane_id"),
			},
			owner: number("pid"), scrolling: number("pane_in_mode") != 0,
		}
		if number("pane_synchronized") != 0 {
			p.refusal = fmt.Errorf("%w: synchronize-panes is on in %s, so other panes would get the keys too", ErrNoChannel, p.Label)
		} else if number("pane_input_off") != 0 {
			p.refusal = fmt.Errorf("%w: input is turned off in %s", ErrNoChannel, p.Label)
		}
		panes = append(panes, tmuxPane{p, field("session_id"), field("window_id")})
	}
	return panes
}
