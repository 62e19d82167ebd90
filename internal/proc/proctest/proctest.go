// Package proctest is a process table for tests to fill.
package proctest

import (
	"maps"
	"slices"
	"time"

	"agentlight/internal/proc"
)

// Process is one made-up process.
type Process struct {
	Parent  int
	Name    string
	Args    []string
	Cwd     string
	Env     map[string]string
	Started time.Time

	Input      time.Time // when its terminal was last read from
	Namespace  string
	Foreground int // the group that leads its terminal, if it has one
	Stopped    bool
	EnvHidden  bool
}

// Table is a proc.Table, by pid. A process's start is its Started in milliseconds.
type Table map[int]Process

// ID names the process with this pid.
func (t Table) ID(pid int) proc.ID { return proc.ID{PID: pid, Start: t[pid].Started.UnixMilli()} }

// Stat describes one process.
func (t Table) Stat(pid int) (proc.Info, error) {
	p, ok := t[pid]
	if !ok {
		return proc.Info{}, proc.ErrGone
	}
	return proc.Info{ID: t.ID(pid), Parent: p.Parent, Name: p.Name, Foreground: p.Foreground, Stopped: p.Stopped}, nil
}

// All lists the processes by pid.
func (t Table) All() []proc.Info {
	var infos []proc.Info
	for _, pid := range slices.Sorted(maps.Keys(t)) {
		info, _ := t.Stat(pid)
		infos = append(infos, info)
	}
	return infos
}

// Children lists the processes directly below pid.
func (t Table) Children(pid int) []proc.Info {
	return slices.DeleteFunc(t.All(), func(info proc.Info) bool { return info.Parent != pid })
}

// Descendants lists the processes below pid, each after its parent.
func (t Table) Descendants(pid int) []proc.Info {
	found := t.Children(pid)
	for i := 0; i < len(found); i++ {
		found = append(found, t.Children(found[i].PID)...)
	}
	return found
}

// Args returns the command line.
func (t Table) Args(pid int) []string { return t[pid].Args }

// Namespace names the pid namespace.
func (t Table) Namespace(pid int) string { return t[pid].Namespace }

// Cwd returns the working directory.
func (t Table) Cwd(pid int) string { return t[pid].Cwd }

// Getenv looks into the environment.
func (t Table) Getenv(pid int) func(string) string {
	return func(name string) string { return t[pid].Env[name] }
}

// EnvHidden reports whether the environment cannot be read.
func (t Table) EnvHidden(pid int) bool { return t[pid].EnvHidden }

// StartedAt returns the start time.
func (Table) StartedAt(id proc.ID) time.Time { return time.UnixMilli(id.Start) }

// LastInput returns when its terminal was last read from.
func (t Table) LastInput(pid int) time.Time { return t[pid].Input }
