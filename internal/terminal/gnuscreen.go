package terminal

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"agentlight/internal/proc"
	"agentlight/internal/subprocess"
	"agentlight/internal/text"
)

// gnuScreen is GNU screen. A jump passes through it; it is not read or typed into.
type gnuScreen struct{}

func (gnuScreen) name() string { return "screen" }

// locate trusts the variables if they name the server that made the terminal.
func (h gnuScreen) locate(_ context.Context, _ *Survey, s seat) (Pane, error) {
	if !isScreen(s.owner) {
		return Pane{}, errNotHere
	}
	getenv, _ := proc.Inherited(proc.System, s.root.PID)
	server, name, _ := strings.Cut(getenv("STY"), ".")
	window := getenv("WINDOW")
	if _, err := strconv.ParseUint(window, 10, 16); err != nil || server != strconv.Itoa(s.owner.PID) {
		return Pane{}, errNotHere
	}
	return Pane{Server: Server{Host: h.name(), Address: server}, ID: window, Label: "screen " + text.Clean(name, 24) + ":" + window}, nil
}

// isScreen allows for the version in the name, as in screen-4.9.1.
func isScreen(p proc.Info) bool {
	name, _, _ := strings.Cut(strings.ToLower(p.Name), "-")
	return name == "screen"
}

func (gnuScreen) views(_ context.Context, sv *Survey, s seat, p Pane) (views []view, _ error) {
	// The session is named by its pid, which stays when it is renamed.
	choose := subprocess.Program{Name: "screen", Args: []string{"-S", p.Address + ".", "-X", "select", p.ID}, Dirs: programDirs(p.owner)}
	if folder := proc.Getenv(s.root.PID)("SCREENDIR"); folder != "" {
		choose.Env = []string{"SCREENDIR=" + folder}
	}
	// Asking for the current window would flash a message at the user.
	alone := terminalsOf(s.owner.PID) == 1
	for _, client := range screenClients(sv.processes(), s.owner) {
		views = append(views, view{
			client: client, showing: known(alone), caller: strings.HasPrefix(os.Getenv("STY"), p.Address+"."),
			show: func(ctx context.Context) error {
				_, err := choose.Output(ctx)
				return err
			},
		})
	}
	if len(views) == 0 {
		return nil, fmt.Errorf("no terminal is attached to %s; open it with: screen -r %s", p.Label, p.Address)
	}
	return views, nil
}

// screenClients returns the clients whose terminal the server has open. Where the system
// hides that, they are the one that started the server, or all if it is the only server.
func screenClients(processes []proc.Info, server proc.Info) (clients []int) {
	files, _ := filepath.Glob("/proc/" + strconv.Itoa(server.PID) + "/fd/*")
	for i := range files {
		files[i], _ = os.Readlink(files[i])
	}
	screens := slices.DeleteFunc(slices.Clone(processes), func(p proc.Info) bool { return !isScreen(p) || !SharesHome(p.PID) })
	only := !slices.ContainsFunc(screens, func(p proc.Info) bool { return p.Foreground == 0 && p.PID != server.PID })
	for _, p := range screens {
		if p.Foreground != 0 && (slices.Contains(files, proc.TTY(p.PID)) || len(files) == 0 && (only || p.PID == server.Parent)) {
			clients = append(clients, p.PID)
		}
	}
	return clients
}
