//go:build !linux

package watch

// writes hears nothing: only Linux reports a terminal's output to a bystander.
type writes struct{}

func (writes) next(string, func()) bool { return false }

func (writes) close() {}
