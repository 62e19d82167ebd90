package hookconfig

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"agentlight/assets/agents"
	"agentlight/hooks"
	"agentlight/internal/files"
	"agentlight/internal/stall"
)

// Dialect is one agent's way with its config, as its agent.json describes it.
type Dialect struct {
	hooks.Agent `json:"-"`
	// Programs are its commands. The first answers --version.
	Programs []string `json:"programs"`
	Like     string   `json:"like"`
	// Sample is a payload of its first event.
	Sample  json.RawMessage `json:"sample"`
	Install install         `json:"install"`
	Format  Format          `json:"-"`
}

// install is the part of agent.json that says where hooks go. docs/development/adding-an-agent.md describes its keys.
type install struct {
	File         string               `json:"file"`
	Scripts      map[string][]string  `json:"scripts"`
	Traces       []string             `json:"traces"`
	Syntax       []string             `json:"syntax"`
	Section      string               `json:"section"`
	Shell        map[string]Shell     `json:"shell"`
	Variants     map[string]form      `json:"variants"`
	Versioned    bool                 `json:"versioned"`
	Own          bool                 `json:"own"`
	OnlyKeys     []string             `json:"only_keys"`
	EntryKeys    map[string]valueRule `json:"entry_keys"`
	StatusLine   *statusLineSource    `json:"status_line"`
	Waits        waitingEntry         `json:"waits"`
	Async        asyncEntries         `json:"async"`
	Switches     []offSwitch          `json:"switches"`
	Next         string               `json:"next"`
	Shifted      string               `json:"shifted"`
	UsualHomeFor []string             `json:"usual_home_for"`
	form
}

// All lists the dialects.
var All = sync.OnceValue(func() []Dialect {
	var all []Dialect
	for _, agent := range hooks.Agents() {
		d, err := load(agent)
		if err != nil { // the files are embedded, and a test loads each
			panic(fmt.Sprintf("%s/agent.json: %v", agent.Name, err))
		}
		all = append(all, d)
	}
	return all
})

func load(agent hooks.Agent) (Dialect, error) {
	d := Dialect{Agent: agent}
	data, err := agents.Definitions.ReadFile(agent.Name + "/agent.json")
	if err == nil {
		err = json.Unmarshal(data, &d)
	}
	if err == nil && d.Like != "" && d.Sample == nil {
		model, _ := load(hooks.Agent{Name: d.Like})
		d.Sample = model.Sample
	}
	d.Install.Section = cmp.Or(d.Install.Section, "hooks")
	file := hookFile{agent: agent, install: d.Install}
	switch source := agents.Plugin(agent.Name, d.Like); {
	case source != "":
		d.Format = plugin{source: source}
	case d.Install.Scripts != nil:
		d.Format = scriptFolder{file}
	case filepath.Ext(d.Install.File) == ".toml":
		d.Format = tomlTables{file}
	case d.Install.StatusLine != nil:
		d.Format = withStatusLine{file}
	default:
		d.Format = file
	}
	return d, err
}

// File is a config as it was read.
type File struct {
	files.UserFile
	Folder string // where a write puts its files
	// Replace writes the config, if it still is what was read.
	Replace func(with files.Content) error
}

// Read reads a config, which need not exist.
func (d Dialect) Read(config string) (File, error) {
	if scripts, ok := d.Format.(scriptFolder); ok {
		return scripts.read(config)
	}
	file, err := files.ReadUserFile(config)
	return File{file, filepath.Dir(file.Target), file.Replace}, err
}

// Config is the file that holds our hooks.
func (d Dialect) Config(e Env) string {
	return filepath.Join(d.Home.Folder(e.Home, e.Getenv), d.Install.File)
}

// folderOf is the reverse of Config.
func (d Dialect) folderOf(config string) string {
	return strings.TrimSuffix(config, filepath.FromSlash(d.Install.File))
}

// Found reports whether the agent seems to be on this machine.
func (d Dialect) Found(e Env) bool {
	traces := d.Install.Traces
	if traces == nil {
		traces = []string{"."}
	}
	return d.traced(e, traces) || d.traced(e, d.Install.UsualHomeFor) || slices.ContainsFunc(d.Programs, func(name string) bool { return e.program(name) != "" })
}

// UsualConfig is Config with no variable set, if a program that ignores the variable is here. Else it is "".
func (d Dialect) UsualConfig(e Env) string {
	if !d.traced(e, d.Install.UsualHomeFor) {
		return ""
	}
	e.Getenv = func(string) string { return "" }
	return d.Config(e)
}

func (d Dialect) traced(e Env, traces []string) bool {
	return slices.ContainsFunc(traces, func(trace string) bool {
		_, err := os.Stat(stall.Reach(e.expand(trace, d.Home.Folder(e.Home, e.Getenv))))
		return err == nil
	})
}
