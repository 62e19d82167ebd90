package proc

import "time"

// Table is the process table as a value, so that a recorded one can stand in.
type Table interface {
	Stat(pid int) (Info, error)
	All() []Info
	Children(pid int) []Info
	Descendants(pid int) []Info
	Args(pid int) []string
	Cwd(pid int) string
	Getenv(pid int) func(string) string
	EnvHidden(pid int) bool
	StartedAt(id ID) time.Time
	Namespace(pid int) string
	LastInput(pid int) time.Time
}

// System is this machine's Table.
var System Table = system{}

type system struct{}

func (system) Stat(pid int) (Info, error)         { return Stat(pid) }
func (system) All() []Info                        { return All() }
func (system) Children(pid int) []Info            { return Children(pid) }
func (system) Descendants(pid int) []Info         { return Descendants(pid) }
func (system) Args(pid int) []string              { return Args(pid) }
func (system) Namespace(pid int) string           { return Namespace(pid) }
func (system) Cwd(pid int) string                 { return Cwd(pid) }
func (system) Getenv(pid int) func(string) string { return Getenv(pid) }
func (system) EnvHidden(pid int) bool             { return EnvHidden(pid) }
func (system) StartedAt(id ID) time.Time          { return StartedAt(id) }
func (system) LastInput(pid int) time.Time        { return LastInput(pid) }
