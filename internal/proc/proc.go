// Package proc reads the process table, and waits for processes to end, without
// starting one.
package proc

import (
	"errors"
	"iter"
	"os"
	"slices"
	"strings"

	"agentlight/internal/proc/procid"
)

// ErrGone means that no such process runs. A zombie counts as gone.
var ErrGone = errors.New("no such process")

// ID names one process for good.
type ID = procid.ID

// UnknownNamespace is the Namespace of a process that has ended, or of any in a sandbox with no /proc.
const UnknownNamespace = "unknown"

// Info describes a running process.
type Info struct {
	ID
	Parent int
	Name   string // the program's short name, without ".exe" or what Nix adds
	// Group is its process group, and Foreground the group that leads its
	// terminal. Foreground is 0 without a terminal; on Windows both are.
	Group, Foreground int
	Stopped           bool // by Ctrl-Z or another signal; never on Windows
}

// Self returns this process.
func Self() ID {
	if info, err := Stat(os.Getpid()); err == nil {
		return info.ID
	}
	return ID{PID: os.Getpid()}
}

// Alive reports whether that very process still runs. One that we may not
// inspect counts as running.
func Alive(id ID) bool { return AliveIn(System, id) }

// AliveIn is Alive for the given table.
func AliveIn(table Table, id ID) bool {
	info, err := table.Stat(id.PID)
	if err != nil {
		return !errors.Is(err, ErrGone)
	}
	return id.Start == 0 || id.Start == info.Start
}

const maxDepth = 64

// Lineage returns the process and then its ancestors, nearest first.
func Lineage(pid int) []Info {
	info, err := Stat(pid)
	if err != nil {
		return nil
	}
	return slices.AppendSeq([]Info{info}, Ancestors(System, pid))
}

// Ancestors yields the processes above pid, nearest first.
func Ancestors(table Table, pid int) iter.Seq[Info] {
	return func(yield func(Info) bool) {
		child, err := table.Stat(pid)
		for depth := 1; err == nil && child.Parent > 0 && depth < maxDepth; depth++ {
			parent, err := table.Stat(child.Parent)
			// Windows keeps a dead parent's pid, which a younger process may now have.
			if err != nil || parent.Start > child.Start || !yield(parent) {
				return
			}
			child = parent
		}
	}
}

// Descendants returns the processes below pid, each after its parent.
func Descendants(pid int) []Info {
	children := childLister()
	found := children(pid)
	for i := 0; i < len(found) && len(found) < 4096; i++ {
		found = append(found, children(found[i].PID)...)
	}
	return found
}

// Children returns the processes directly below pid.
func Children(pid int) []Info { return childLister()(pid) }

// tableLister answers from one reading of the whole table.
func tableLister() func(int) []Info {
	byParent := map[int][]Info{}
	for _, info := range All() {
		if info.Parent != info.PID {
			byParent[info.Parent] = append(byParent[info.Parent], info)
		}
	}
	return func(pid int) []Info { return byParent[pid] }
}

// Getenv returns a look-up in the environment with which the process started.
// Every value is empty if that cannot be read.
func Getenv(pid int) func(string) string {
	entries := environ(pid)
	return func(name string) string {
		for _, entry := range entries {
			if key, value, _ := strings.Cut(entry, "="); key == name {
				return value
			}
		}
		return ""
	}
}

// EnvHidden reports whether a process runs and Getenv cannot tell its variables, which
// are then unknown, not unset. macOS hides those of Apple's own programs, shells included.
func EnvHidden(pid int) bool {
	// A process that ends or changes its program meanwhile also has none for a moment.
	args := Args(pid)
	return len(args) > 0 && !slices.ContainsFunc(environ(pid), func(entry string) bool { return strings.Contains(entry, "=") }) &&
		slices.Equal(args, Args(pid))
}

// Inherited is Getenv, but turns to the descendants of a process whose environment is
// hidden. It reports false if none of them tells either.
func Inherited(table Table, pid int) (getenv func(string) string, known bool) {
	if !table.EnvHidden(pid) {
		return table.Getenv(pid), true
	}
	for _, below := range table.Descendants(pid) {
		getenv := table.Getenv(below.PID)
		if getenv("PATH") != "" { // it may have ended since it was listed
			return getenv, true
		}
	}
	return table.Getenv(pid), false
}

var shells = []string{
	"sh", "bash", "dash", "ash", "zsh", "fish", "ksh", "mksh", "csh", "tcsh", "nu", "busybox",
	"cmd", "powershell", "pwsh",
}

// IsShell reports whether a process name is a command shell's.
func IsShell(name string) bool {
	return slices.Contains(shells, strings.ToLower(strings.TrimPrefix(name, "-")))
}
