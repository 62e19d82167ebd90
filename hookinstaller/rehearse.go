package hookinstaller

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentlight/hookinstaller/internal/hookconfig"
	"agentlight/hooks"
	"agentlight/internal/desktop"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/subprocess"
)

// Rehearse installs every agent's hooks, runs each agent's first stored line in every shell that may
// get it, and does so again with the hook deleted. It reports once for each shell. The process's home
// must be a scratch one: the hooks stay installed there, and the records in dirs are removed.
// Only ctx bounds the lines' time.
func Rehearse(ctx context.Context, dirs paths.Dirs, report func(step string, err error)) {
	in := New(dirs)
	in.env.Getenv = func(name string) string {
		if name == "PATH" { // so that no real agent is asked for its version
			return ""
		}
		return os.Getenv(name)
	}
	runs, err := in.installForRehearsal(ctx)
	report("install", err)
	var shells []string
	for _, r := range runs {
		if !slices.Contains(shells, r.Name) {
			shells = append(shells, r.Name)
		}
	}
	for _, shell := range shells {
		own := slices.DeleteFunc(slices.Clone(runs), func(r lineRun) bool { return r.Name != shell })
		if !shellWorks(ctx, own[0].Runner) {
			report(shell, desktop.NotAllowed("it is not installed"))
			runs = slices.DeleteFunc(runs, func(r lineRun) bool { return r.Name == shell })
			continue
		}
		report(shell, eachRun(own, func(r lineRun) error { return in.runAndCheckRecord(ctx, r) }))
	}
	err = os.Remove(dirs.Hook())
	if err == nil {
		err = eachRun(runs, func(r lineRun) error { return in.runWithoutHook(ctx, r) })
	}
	report("hook deleted", err)
}

// lineRun is one agent's line in one shell.
type lineRun struct {
	hookconfig.Runner
	target target
	line   string
}

func eachRun(runs []lineRun, try func(lineRun) error) (failures error) {
	for _, r := range runs {
		if err := try(r); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s in %s: %w", r.target.Title, r.Name, err))
		}
	}
	return failures
}

func (in *Installer) installForRehearsal(ctx context.Context) (runs []lineRun, failures error) {
	for _, t := range in.selected() {
		if _, err := in.Install(ctx, t.Name, Options{}); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", t.Title, err))
			continue
		}
		shell, hasLines := t.Shell(in.env)
		site, _ := in.site(t) // the install has parsed it
		i := slices.IndexFunc(site.Entries, func(e hookconfig.Entry) bool { return e.Event == t.Events[0].Event })
		if !hasLines {
			continue
		} else if i < 0 {
			failures = errors.Join(failures, fmt.Errorf("%s has no line for %s", t.Title, t.Events[0].Event))
			continue
		}
		for _, runner := range shell.Runners() {
			runs = append(runs, lineRun{runner, t, site.Entries[i].Command})
		}
	}
	return runs, failures
}

// shellWorks tells a shell from a missing one, and from a stub such as Wine's PowerShell.
func shellWorks(ctx context.Context, r hookconfig.Runner) bool {
	ctx, cancel := context.WithTimeout(ctx, dryRunWait)
	defer cancel()
	words := append(slices.Clone(r.Start), "echo works")
	out, _ := subprocess.Brief(ctx, words[0], words[1:]...).Output()
	return bytes.Contains(out, []byte("works"))
}

func (in *Installer) command(ctx context.Context, r lineRun) *exec.Cmd {
	if r.Shell == hookconfig.NodeCmd { // Node.js quotes the line just so
		return in.withSample(subprocess.Shell(ctx, r.line), r.target, r.line)
	}
	words := r.Words(r.line)
	return in.withSample(subprocess.Brief(ctx, words[0], words[1:]...), r.target, r.line)
}

// runWithoutHook lets a shell complain on stderr, which agents ignore.
func (in *Installer) runWithoutHook(ctx context.Context, r lineRun) error {
	want := r.target.Events[0].Answer
	if r.Shell == hookconfig.Cmd { // its line cannot hold an answer, which may have double quotes
		want = ""
	}
	out, err := in.command(ctx, r).Output()
	return checkAnswer(out, err, want)
}

func (in *Installer) runAndCheckRecord(ctx context.Context, r lineRun) error {
	started := time.Now().Add(-time.Second)
	out, err := in.command(ctx, r).CombinedOutput()
	if err := checkAnswer(out, err, r.target.Events[0].Answer); err != nil {
		return err
	}
	written, _ := os.ReadDir(in.dirs.Sessions())
	if len(written) != 1 {
		return fmt.Errorf("it left %d records", len(written))
	}
	defer func() { _ = os.Remove(filepath.Join(in.dirs.Sessions(), written[0].Name())) }()
	record, err := hooks.NewStore(in.dirs).Read(strings.TrimSuffix(written[0].Name(), ".json"))
	switch caller, at := cmp.Or(record.Runner, record.Process), record.Updated.Time(); {
	case err != nil:
		return err
	case caller != proc.Self():
		return fmt.Errorf("the record names process %d as the agent, not %d", caller.PID, os.Getpid())
	case at.Before(started) || at.After(time.Now().Add(time.Second)):
		return fmt.Errorf("the record's time is off by %v", time.Since(at).Round(time.Second))
	}
	return nil
}
