package terminal

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"agentlight/internal/ask"
	"agentlight/internal/pane"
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
func (tmux) command(p Pane, args ...string) ask.Program {
	return ask.Program{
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
	"pane_title",
}

func (t tmux) panes(ctx context.Context, s Server) ([]Pane, error) {
	output, err := t.command(Pane{Server: s}, "list-panes", "-a", "-F", tmuxFormat(tmuxPaneFields...)).Output(ctx)
	return parseTmuxPanes(s, output), err
}

func parseTmuxPanes(s Server, output string) (panes []Pane) {
	for _, row := range tmuxRows(output, len(tmuxPaneFields)) {
		id, tty, dead, server, session := row[0], row[1], row[3] == "1", row[4], strings.TrimPrefix(row[5], "$")
		// A window that is linked into several sessions is listed once for each.
		if dead || !strings.HasPrefix(id, "%") || slices.ContainsFunc(panes, func(p Pane) bool { return p.ID == id }) {
			continue
		}
		pid, _ := strconv.Atoi(row[2])
		owner, _ := strconv.Atoi(server)
		panes = append(panes, Pane{
			Server: s, ID: id, TTY: tty, PID: pid, Title: row[9], owner: owner,
			Label: "tmux " + text.Clean(row[6], 24) + ":" + text.Clean(row[7]+"."+row[8], 12),
			IDs:   pane.IDs{"TMUX": s.Address + "," + server + "," + session, "TMUX_PANE": id},
		})
	}
	return panes
}

func (t tmux) read(ctx context.Context, p Pane) (Screen, error) {
	output, err := t.command(p, "display-message", "-p", "-t", p.ID, tmuxFormat("alternate_on", "pane_title"),
		";", "capture-pane", "-p", "-J", "-t", p.ID).Output(ctx)
	head, lines, _ := strings.Cut(output, "\n")
	alt, title, _ := strings.Cut(head, "\t")
	return Screen{Text: lines, Title: title, Alt: alt == "1"}, err
}
