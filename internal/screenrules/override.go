package screenrules

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/stall"
	"agentlight/internal/text"
)

const maxOverrides = 100

// listOverrides returns the rule files in a folder, and a stamp that changes
// when they do. Hidden files are editors' leftovers.
func listOverrides(folder string) (files []fs.FileInfo, stamp string, err error) {
	entries, err := stall.Do(folder, func() ([]fs.DirEntry, error) { return os.ReadDir(folder) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil, "", nil
	} else if err != nil {
		return nil, err.Error(), fileError(folder, err)
	}
	var all strings.Builder
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || !strings.EqualFold(filepath.Ext(entry.Name()), ".json") {
			continue
		}
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
			fmt.Fprintln(&all, info.Name(), info.Size(), info.Mode(), info.ModTime().UnixNano())
		}
	}
	if len(files) > maxOverrides {
		files, err = files[:maxOverrides], fmt.Errorf("%s: only the first %d rule files are read", paths.Short(folder), maxOverrides)
	}
	return files, all.String(), err
}

func (c *contents) readOverrides(folder string) {
	files, stamp, err := listOverrides(folder)
	c.stamp = stamp
	if err != nil {
		c.warnings = append(c.warnings, err)
	}
	// claude.json goes before claude-code.json.
	slices.SortStableFunc(files, func(a, b fs.FileInfo) int { return cmp.Compare(len(a.Name()), len(b.Name())) })
	for _, file := range files {
		path := filepath.Join(folder, file.Name())
		if err := c.override(path); err != nil {
			outcome := "the file is ignored"
			if agent := find(c.agents, stem(path)); agent != nil && agent.Override == "" {
				outcome = "the bundled rules stay"
			}
			c.warnings = append(c.warnings, fmt.Errorf("%w; %s", err, outcome))
		}
	}
}

func (c *contents) override(path string) error {
	rules, err := readOverride(path, c.agents)
	if err != nil {
		return err
	}
	agent := find(c.agents, stem(path))
	if agent == nil {
		name := strings.ToLower(stem(path))
		agent = &Agent{Name: name, kind: rules.Kind, identity: identity{DisplayName: name, ProcessNames: []string{name}}}
		c.agents = append(c.agents, agent)
	} else if agent.Override != "" {
		return fmt.Errorf("%s: %s already holds this agent's rules", paths.Short(path), filepath.Base(agent.Override))
	}
	// korTTY's files do not name their process, so what a file leaves out stays.
	own := rules.identity
	agent.DisplayName = cmp.Or(text.Clean(own.DisplayName, maxName), agent.DisplayName)
	if len(own.ProcessNames) > 0 {
		agent.ProcessNames = own.ProcessNames
	}
	if len(own.ScriptPaths) > 0 {
		agent.ScriptPaths = own.ScriptPaths
	}
	bundled := agent.rules
	agent.Override, agent.rules = path, sync.OnceValues(func() (*Rules, error) { return rules.completedBy(bundled) })
	return nil
}

// completedBy gives a user's rules the bundled dialogs and input line, where they have none of their own.
func (r *Rules) completedBy(bundled func() (*Rules, error)) (*Rules, error) {
	if bundled == nil {
		return r, nil
	}
	other, err := bundled()
	if err != nil {
		return nil, err
	}
	if r.dialogs == nil {
		r.dialogs = other.dialogs
	}
	r.input, r.sideBar = cmp.Or(r.input, other.input), cmp.Or(r.sideBar, other.sideBar)
	return r, nil
}

func readOverride(path string, agents []*Agent) (*Rules, error) {
	switch info, err := os.Lstat(path); {
	case err != nil:
		return nil, fileError(path, err)
	case info.Mode()&fs.ModeSymlink != 0:
		return nil, fmt.Errorf("%s: it is a symlink, which is not followed; copy the file instead", paths.Short(path))
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: it is not a regular file", paths.Short(path))
	}
	return readRules(path, func(r *Rules) string { return misnamed(stem(path), r.Kind, agents) })
}

func readRules(path string, wrongKind func(*Rules) string) (*Rules, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return parse(paths.Short(path), data, wrongKind)
}

// misnamed says why a file of that name cannot hold that kind, or returns "".
func misnamed(name, kind string, agents []*Agent) string {
	expected := strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
	if agent := find(agents, name); agent != nil {
		if agent.answersTo(kind) {
			return ""
		}
		expected = agent.kind
	} else if fileName(kind) == fileName(name) {
		return ""
	}
	return fmt.Sprintf("wrong kind %s for this file's name; use %s, or rename the file to %s.json", kind, expected, nameFor(kind, agents))
}

func nameFor(kind string, agents []*Agent) string {
	if agent := find(agents, kind); agent != nil {
		return agent.Name
	}
	return fileName(kind)
}

func stem(path string) string {
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

// Check reads a rule file as it would be read in the overrides' folder, and
// returns the agent that it is for. A draft elsewhere may have any name but
// another agent's, if its kind is known or it says which process it is for.
func (l *Library) Check(path string) (agent string, rules *Rules, err error) {
	agents := l.Agents()
	if files.Same(filepath.Dir(path), l.folder) {
		rules, err = readOverride(path, agents)
	} else {
		rules, err = readRules(path, func(r *Rules) string {
			named := find(agents, r.Kind) != nil || len(r.identity.ProcessNames)+len(r.identity.ScriptPaths) > 0
			if named && find(agents, stem(path)) == nil {
				return ""
			}
			return misnamed(stem(path), r.Kind, agents)
		})
	}
	if err != nil {
		return "", nil, err
	}
	return nameFor(rules.Kind, agents), rules, nil
}
