package terminal

import (
	"errors"
	"maps"
	"runtime"
	"slices"
	"strings"

	"agentlight/internal/editors"
	"agentlight/internal/pane"
	"agentlight/internal/proc"
)

// The reasons why a process has no pane.
var (
	ErrGone       = errors.New("its process has ended")
	ErrNoTerminal = errors.New("it does not run in a terminal")
)

// Target is a process whose pane is wanted.
type Target struct {
	Process proc.ID
	// IDs are used only if the process's own environment cannot be read.
	IDs    pane.IDs
	Folder string // its project, which tells an editor's windows apart
}

// A seat is a process's place in the process tree. Variables are inherited and
// go stale, so this is what decides which host holds it.
type seat struct {
	tty string
	// root is the outermost process on that terminal; owner made the terminal.
	root, owner proc.Info
	// windowPIDs may own the window, nearest first.
	windowPIDs []int
	// inApp is set if it has no terminal and no known editor. Only windowPIDs can then tell where it shows.
	inApp      bool
	foreground bool
	ids        pane.IDs
	folder     string
}

func (t Target) seat() (seat, error) {
	line := proc.Lineage(t.Process.PID)
	if len(line) == 0 || t.Process.Start != 0 && line[0].Start != t.Process.Start {
		return seat{}, ErrGone
	}
	s, err := seatIn(line, proc.TTY)
	if runtime.GOOS == "windows" {
		s, err = consoleSeatIn(line), nil
	}
	if err != nil {
		return s, err
	}
	s.foreground = s.tty == "" || line[0].Group == line[0].Foreground
	s.ids = pane.IDs{}
	if own := pane.FromEnv(proc.Getenv(line[0].PID)); own != nil {
		maps.Copy(s.ids, own)
	} else {
		maps.Copy(s.ids, t.IDs)
	}
	// The root has its variables from the host itself.
	if SharesHome(s.root.PID) {
		maps.Copy(s.ids, pane.FromEnv(proc.Getenv(s.root.PID)))
	}
	return s, nil
}

// seatIn reads a lineage, which starts with the process itself.
func seatIn(line []proc.Info, ttyOf func(pid int) string) (seat, error) {
	tty, top := ttyOf(line[0].PID), 0
	for top+1 < len(line) && (tty == "" || ttyOf(line[top+1].PID) == tty) {
		top++
	}
	// An editor's own agent has no terminal, or the one that the editor was started from.
	if i := slices.IndexFunc(line[:top+1], func(p proc.Info) bool { return editors.Named(p.Name) != nil }); i >= 0 {
		return seat{root: line[0], owner: line[i], windowPIDs: family(line[i:])}, nil
	}
	if tty == "" {
		return seat{root: line[0], inApp: true, windowPIDs: possibleApps(line, ttyOf)}, nil
	}
	if top+1 == len(line) {
		return seat{}, ErrNoTerminal
	}
	return seat{tty: tty, root: line[top], owner: line[top+1], windowPIDs: family(line[top+1:])}, nil
}

// family returns the first process and the ancestors that are the same program,
// such as "code" above "code" and "ptyxis" above "ptyxis-agent".
func family(line []proc.Info) []int {
	pids := []int{line[0].PID}
	for _, p := range line[1:] {
		if p.Name == "" || !strings.HasPrefix(line[0].Name, p.Name) && p.Name != "Electron" {
			break
		}
		pids = append(pids, p.PID)
	}
	return pids
}

var consoleOwners = []string{"windowsterminal", "wezterm-gui", "alacritty", "mintty", "agentlight"}

// consoleSeatIn is seatIn for Windows, where a console has no name. The classic
// console's window counts as that of the first program in it.
func consoleSeatIn(line []proc.Info) seat {
	s := seat{root: line[0], windowPIDs: []int{line[0].PID}}
	for i, p := range line {
		switch {
		case editors.Named(p.Name) != nil, i > 0 && slices.Contains(consoleOwners, p.Name):
			s.owner, s.windowPIDs = p, append(s.windowPIDs, family(line[i:])...)
			return s
		case i == 0:
		case proc.IsShell(p.Name), p.Name == "node", p.Name == line[0].Name:
			s.root, s.windowPIDs = p, append(s.windowPIDs, p.PID)
		default:
			s.windowPIDs = append(s.windowPIDs, possibleApps(line[i:], func(int) string { return "" })...)
			return s
		}
	}
	return s
}

// terminalsOf counts the terminals that a process has made.
func terminalsOf(pid int) int {
	ttys, consoles := map[string]bool{}, 0
	for _, child := range proc.Children(pid) {
		ttys[proc.TTY(child.PID)] = true
		if child.Name == "openconsole" || child.Name == "conhost" {
			consoles++
		}
	}
	delete(ttys, "")
	delete(ttys, proc.TTY(pid))
	return len(ttys) + consoles
}
