// Package hookinstaller puts agentlight's hooks into coding agents' configs and
// takes them out again, changing no byte that is not its own.
package hookinstaller

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentlight/hookinstaller/internal/hookconfig"
	"agentlight/hookinstaller/internal/jsonedit"
	"agentlight/internal/paths"
	"agentlight/internal/stall"
)

// Installer works on the configs that the environment selects. Several may run
// at once, also in different processes.
type Installer struct {
	dirs     paths.Dirs
	env      hookconfig.Env
	findHook func() (string, error)
}

// New returns an installer that keeps the hook and its records in dirs.
func New(dirs paths.Dirs) *Installer {
	return &Installer{dirs: dirs, env: hookconfig.System(), findHook: BundledHook}
}

// Agent is one agent's standing on this machine.
type Agent struct {
	Name      string `json:"agent"`
	Title     string `json:"title"`
	Config    string `json:"config"` // the file that holds, or would hold, our hooks
	Found     bool   `json:"found"`
	Installed bool   `json:"installed"`
	// HasStatusLine says whether Options.StatusLine applies.
	HasStatusLine bool `json:"-"`
	// ReadsStatusLine says whether that option is installed.
	ReadsStatusLine bool `json:"-"`
}

// Agents lists every agent that has hooks. It reads files and starts no process.
func (in *Installer) Agents() []Agent {
	var agents []Agent
	for _, t := range in.selected() {
		agents = append(agents, in.describe(t))
	}
	return agents
}

// Options adjust Install and Uninstall.
type Options struct {
	// DryRun fills in the Result and writes nothing.
	DryRun bool
	// StatusLine also chains the status line of an agent that has one.
	StatusLine bool
}

// Result is what happened to one config.
type Result struct {
	Agent, Title, Config string
	Changed              bool
	Summary              string   // such as "added 12 hooks to ~/.claude/settings.json"
	Notes                []string // what the user must still do or know, as sentences
	Next                 string   // the one of the Notes that says how the agent comes to load new hooks
	Diff                 string   // the change, as a unified diff with the user's values hidden
}

// target is one config of one agent.
type target struct {
	hookconfig.Dialect
	config string
}

// selected lists each agent with the config that the environment points it at.
func (in *Installer) selected() []target {
	var targets []target
	for _, d := range hookconfig.All() {
		targets = append(targets, target{d, d.Config(in.env)})
	}
	return targets
}

// remembered adds the other configs that hooks were installed in.
func (in *Installer) remembered(book *receiptBook) []target {
	var targets []target
	for _, t := range in.selected() {
		targets = append(targets, t)
		for _, r := range book.Installs {
			if r.Agent == t.Name && r.Config != t.config {
				targets = append(targets, target{t.Dialect, r.Config})
			}
		}
	}
	return targets
}

func (in *Installer) target(name string) (target, error) {
	targets := in.selected()
	i := slices.IndexFunc(targets, func(t target) bool { return t.Name == name })
	if i < 0 {
		return target{}, fmt.Errorf("there are no hooks for an agent called %q", name)
	}
	if !filepath.IsAbs(targets[i].config) {
		return targets[i], errors.New("cannot find your home folder; set HOME")
	}
	config := targets[i].config
	_, err := stall.Do(config, func() (fs.FileInfo, error) { return os.Stat(config) })
	if errors.Is(err, stall.ErrStalled) {
		return targets[i], err
	}
	return targets[i], nil
}

func (in *Installer) describe(t target) Agent {
	site, _ := in.site(t) // a config that cannot be read runs no hooks
	found, _ := stall.Do(t.config, func() (bool, error) { return t.Found(in.env), nil })
	return Agent{
		Name: t.Name, Title: t.Title, Config: t.config,
		Found: found, Installed: len(site.Entries) > 0, HasStatusLine: t.HasStatusLine(),
		ReadsStatusLine: slices.ContainsFunc(site.Entries, func(e hookconfig.Entry) bool { return e.Event == hookconfig.StatusLineEvent }),
	}
}

func (in *Installer) site(t target) (hookconfig.Site, error) {
	site := hookconfig.Site{Env: in.env, Config: t.config}
	file, err := t.read()
	if err == nil {
		site.Data = file.Data
		site.Entries, err = t.Format.Entries(file.Data)
	}
	return site, err
}

func (t target) read() (hookconfig.File, error) {
	return stall.Do(t.config, func() (hookconfig.File, error) { return t.Read(t.config) })
}

func (t target) result() Result { return Result{Agent: t.Name, Title: t.Title, Config: t.config} }

// fault words an error as FILE:LINE:COLUMN: CAUSE, or FILE: CAUSE.
func fault(path string, err error) error {
	if errors.Is(err, stall.ErrStalled) { // it names the file already
		return err
	}
	if _, placed := errors.AsType[*jsonedit.Error](err); placed {
		return fmt.Errorf("%s:%w", paths.Short(path), err)
	}
	// The name of a temporary file would only puzzle.
	if cause, ok := errors.AsType[*fs.PathError](err); ok && (cause.Path == path || strings.HasSuffix(cause.Path, ".tmp")) {
		err = cause.Err
	}
	return fmt.Errorf("%s: %w", paths.Short(path), err)
}
