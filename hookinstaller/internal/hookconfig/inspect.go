package hookconfig

import (
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/subprocess"
	"agentlight/internal/text/saved"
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
	Rejected    bool // the agent takes the entries themselves for broken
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
	In []string `json:"in"` // files, patterns of files, or registry keys
	// If holds the settings, by path, each with its values. Any one is enough, and a list matches by any element.
	If     map[string][]any `json:"if"`
	What   string           `json:"what"` // FILE and KEY stand for the place and the setting
	Fix    string           `json:"fix"`
	Partly bool             `json:"partly"` // the hooks still run in some projects or programs
}

// keyIn returns the first of the settings that is set in a place.
func (o offSwitch) keyIn(place string) (key string, found bool) {
	document := gjson.Parse(policyAt(place))
	for _, path := range slices.Sorted(maps.Keys(o.If)) {
		if slices.ContainsFunc(document.Get(path).Array(), func(r gjson.Result) bool { return r.Type != gjson.JSON && slices.Contains(o.If[path], r.Value()) }) {
			return strings.ReplaceAll(path, `\`, ""), true
		}
	}
	return "", false
}

// policyAt returns the settings in a file or a registry key as JSON, or "" if they cannot be read.
func policyAt(place string) string {
	if strings.HasPrefix(place, registryPrefix) {
		return registryPolicy(place)
	}
	file, _ := files.ReadUserFile(place)
	switch extension := filepath.Ext(place); {
	case !file.Exists:
		return ""
	case extension == ".plist":
		ctx, cancel := context.WithTimeout(context.Background(), versionWait)
		defer cancel()
		file.Data, _ = subprocess.Brief(ctx, "plutil", "-convert", "json", "-o", "-", place).Output()
	case extension == ".toml":
		document, _ := tomlValues(file.Data)
		file.Data, _ = json.Marshal(document)
	default:
		file.Data, _ = saved.Text(file.Data) // a bad byte in another setting hides no switch
	}
	return settings(file.Data).Raw
}

// registryPrefix begins HKLM and HKCU.
const registryPrefix = "HK"

// places resolves one name of an offSwitch.
func (e Env) places(name, configFolder string) []string {
	if strings.HasPrefix(name, registryPrefix) {
		return []string{name}
	}
	path := e.expand(name, configFolder)
	folder, pattern, wild := strings.Cut(filepath.ToSlash(path), "/*")
	if !wild {
		return []string{path}
	}
	found, _ := fs.Glob(os.DirFS(folder), "*"+pattern)
	for i := range found {
		found[i] = filepath.Join(folder, found[i])
	}
	return found
}

// reviews holds, by agent, the check of a step in which the user approves hooks.
var reviews = map[string]func(Site) Health{}

// Inspect looks for whatever keeps installed hooks from running.
func (d Dialect) Inspect(s Site) (h Health) {
	if review := reviews[d.Name]; review != nil {
		h = review(s)
	} else if tables, ok := d.Format.(tomlTables); ok {
		h = tables.inspect(s)
	}
	seen := map[string]bool{}
	for _, o := range d.Install.Switches {
		for _, name := range o.In {
			for _, place := range s.Env.places(name, d.folderOf(s.Config)) {
				key, found := o.keyIn(place)
				if !found || seen[place+key] {
					continue
				}
				seen[place+key], h.SwitchedOff = true, h.SwitchedOff || !o.Partly
				what := strings.NewReplacer("FILE", paths.Short(place), "KEY", key).Replace(o.What)
				h.Problems = append(h.Problems, Problem{Broken: !o.Partly, What: what, Fix: o.Fix})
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
