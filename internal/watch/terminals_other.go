//go:build !linux

package watch

// uses hears nothing: only Linux reports a terminal's use to a bystander.
type uses struct{ input bool }

func (uses) next(string, func()) bool { return false }

func (uses) close() {}
