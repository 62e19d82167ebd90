package screenrules

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"agentlight/internal/paths"
)

// Agent is one agent that has rules.
type Agent struct {
	Name string // as on the command line: "claude"
	identity
	Override string // the user's file, if one is in effect
	Bundled  bool   // agentlight has rules of its own for it

	kind  string
	rules func() (*Rules, error)
}

// Rules compiles the agent's rules on first use.
func (a *Agent) Rules() (*Rules, error) { return a.rules() }

// answersTo accepts the agent's name and its kind, in any case. korTTY names
// its files after the kind: claude-code.json holds CLAUDE_CODE.
func (a *Agent) answersTo(name string) bool {
	return fileName(name) == fileName(a.Name) || fileName(name) == fileName(a.kind)
}

func fileName(kind string) string { return strings.ToLower(strings.ReplaceAll(kind, "_", "-")) }

// Library is the bundled rules and the user's overrides at one moment. It reads
// nothing until it is asked, and is safe for any goroutine.
type Library struct {
	bundled fs.FS
	folder  string
	load    func() contents
}

type contents struct {
	agents   []*Agent
	warnings []error
	stamp    string
}

// Open returns the rules in bundled, as AGENT/screen.json, each replaced by its override in folder.
func Open(bundled fs.FS, folder string) *Library {
	l := &Library{bundled: bundled, folder: folder}
	l.load = sync.OnceValue(func() contents {
		c := l.readBundled()
		c.readOverrides(folder)
		slices.SortFunc(c.agents, func(a, b *Agent) int { return cmp.Compare(a.Name, b.Name) })
		return c
	})
	return l
}

// Refresh returns l, or a new Library if the overrides have changed.
func (l *Library) Refresh() *Library {
	if _, stamp, _ := listOverrides(l.folder); stamp == l.load().stamp {
		return l
	}
	return Open(l.bundled, l.folder)
}

// Agents lists the agents by name.
func (l *Library) Agents() []*Agent { return l.load().agents }

// Warnings says, for each override that is not in effect, where and why.
func (l *Library) Warnings() []error { return l.load().warnings }

// Find returns the agent of that name.
func (l *Library) Find(name string) (*Agent, error) {
	if agent := find(l.Agents(), name); agent != nil {
		return agent, nil
	}
	var names []string
	for _, agent := range l.Agents() {
		names = append(names, agent.Name)
	}
	return nil, fmt.Errorf("there are no screen rules for %q; the agents are %s", name, strings.Join(names, ", "))
}

func find(agents []*Agent, name string) *Agent {
	if i := slices.IndexFunc(agents, func(a *Agent) bool { return a.answersTo(name) }); i >= 0 {
		return agents[i]
	}
	return nil
}

// Rules returns the rules in effect for the agent of that name.
func (l *Library) Rules(name string) (*Rules, error) {
	agent, err := l.Find(name)
	if err != nil {
		return nil, err
	}
	return agent.Rules()
}

// Evidence returns the line behind the verdict on a screen, or "" if no rule
// matches. It is content: show it, and never store it.
func (l *Library) Evidence(agent string, s Screen) string {
	rules, err := l.Rules(agent)
	if err != nil {
		return ""
	}
	return rules.Judge(s).Line
}

// Export returns the agent's bundled file, or the user's for an agent that has none.
func (l *Library) Export(agent *Agent) ([]byte, error) {
	if agent.Bundled {
		return l.bundledFile(agent.Name)
	}
	data, err := readFile(agent.Override)
	if err != nil {
		return nil, err
	}
	return decode(paths.Short(agent.Override), data)
}

const bundledName = "screen.json"

// bundledFile returns an agent's bundled rules. A file that says it is "like"
// another agent gets that agent's rules, with its own keys laid over them.
func (l *Library) bundledFile(agent string) ([]byte, error) {
	own, err := fs.ReadFile(l.bundled, path.Join(agent, bundledName))
	like := gjson.GetBytes(own, "like").Str
	if like == "" {
		return own, err
	}
	data, err := fs.ReadFile(l.bundled, path.Join(like, bundledName))
	for key, value := range gjson.ParseBytes(own).ForEach {
		if err == nil && key.Str != "like" {
			data, err = sjson.SetRawBytes(data, key.Str, []byte(value.Raw))
		}
	}
	return data, err
}

// readBundled reads only who the agents are; most users run one or two.
func (l *Library) readBundled() contents {
	var c contents
	files, _ := fs.Glob(l.bundled, "*/"+bundledName) // fails only for a bad pattern
	for _, file := range files {
		name := path.Dir(file)
		var head struct {
			identity
			Kind string `json:"kind"`
		}
		data, err := l.bundledFile(name)
		if err == nil {
			err = json.Unmarshal(data, &head)
		}
		if err != nil {
			c.warnings = append(c.warnings, fmt.Errorf("bundled %s: %w", file, err))
			continue
		}
		c.agents = append(c.agents, &Agent{
			Name: name, identity: head.identity, Bundled: true, kind: head.Kind,
			rules: sync.OnceValues(func() (*Rules, error) {
				data, err := l.bundledFile(name)
				if err != nil {
					return nil, err
				}
				return Parse(file, data)
			}),
		})
	}
	return c
}
