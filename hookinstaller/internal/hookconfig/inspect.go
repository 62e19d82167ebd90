package hookconfig

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agentlight/internal/paths"
)

// Site is a config with our entries in it.
type Site struct {
	Env     Env
	Config  string
	Data    []byte
	Entries []Entry
}

// Health is what Inspect found.
type Health struct {
	Trusted     *bool // nil if the agent has no review step
	SwitchedOff bool
	Problems    []Problem
}

// Problem is one thing to tell the user, with the step that mends it.
type Problem struct {
	Broken    bool // our hooks do not run
	What, Fix string
}

func (h *Health) off(what, fix string) {
	h.SwitchedOff = true
	h.Problems = append(h.Problems, Problem{Broken: true, What: what, Fix: fix})
}

// offSwitch is a setting of the agent's that keeps hooks from running.
type offSwitch struct {
	In []string `json:"in"` // files
	// If holds the settings, by path. Any one is enough, and a list matches by any element.
	If   map[string]any `json:"if"`
	What string         `json:"what"` // FILE stands for the file
	Fix  string         `json:"fix"`
}

func (o offSwitch) isOnIn(file string) bool {
	document := settingsAt(file)
	for path, want := range o.If {
		if slices.ContainsFunc(document.Get(path).Array(), func(r gjson.Result) bool { return r.Value() == want }) {
			return true
		}
	}
	return false
}

// reviews holds, by agent, the check of a step in which the user approves hooks.
var reviews = map[string]func(Site) Health{}

// Inspect looks for whatever keeps installed hooks from running.
func (d Dialect) Inspect(s Site) (h Health) {
	if review := reviews[d.Name]; review != nil {
		h = review(s)
	}
	for _, o := range d.Install.Switches {
		for _, name := range o.In {
			if file := s.Env.expand(name, d.folderOf(s.Config)); o.isOnIn(file) {
				h.off(strings.ReplaceAll(o.What, "FILE", paths.Short(file)), o.Fix)
			}
		}
	}
	// Comments are blank in Raw, so any // left is inside a string.
	if slices.Contains(d.Install.Syntax, "comments-in-strings") && strings.Contains(settings(s.Data).Raw, "//") {
		h.Problems = append(h.Problems, Problem{
			What: "a string in " + paths.Short(s.Config) + " holds //, which is reported to make " + d.Programs[0] + " ignore the whole file",
			Fix:  `write it as \/\/`,
		})
	}
	return h
}

// Parting says what removing these entries costs the user, if anything.
func (d Dialect) Parting(entries []Entry) string {
	if slices.ContainsFunc(entries, func(e Entry) bool { return e.Shifts }) {
		return d.Install.Shifted
	}
	return ""
}
