package hookinstaller

import (
	"slices"
)

// second returns the agent's usual config, if a variable has moved the selected one
// and a program on this machine goes on reading the usual one.
func (in *Installer) second(t target) (target, bool) {
	usual := t.UsualConfig(in.env)
	return target{t.Dialect, usual}, usual != "" && usual != t.config
}

// and adds what happened to the second config.
func (r Result) and(second Result) Result {
	r.Summary += "; " + second.Summary
	r.Changed, r.Diff = r.Changed || second.Changed, r.Diff+second.Diff
	for _, note := range second.Notes {
		if !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
		}
	}
	return r
}
