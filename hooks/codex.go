package hooks

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentlight/internal/files"
	"agentlight/internal/pane"
	"agentlight/internal/proc"
)

func init() { extrasByAgent["codex"] = extras{refine: refineCodex, locate: locateCodex} }

// refineCodex knows a shell call by its command alone: a request adds a
// description to its call's input, and trims the command.
func refineCodex(e *event, p payload, _ Invocation) {
	if command := p.get("tool_input").Get("command"); command.Exists() {
		e.input = mix(0, strings.TrimSpace(plain(command)))
	}
}

// launchWindow is how soon after its start a TUI opens its first thread, time
// for a start-up dialog included.
const launchWindow = 2 * time.Minute

// locateCodex finds the TUI of a session. By default one daemon runs the hooks
// of all terminals with the first one's environment, so neither the hook's
// ancestors nor its variables say which it is.
func locateCodex(r *Record, e event, in Invocation) bool {
	runner := e.runner
	if runner.ID == r.Process && r.Runner == (proc.ID{}) {
		return true
	}
	if runner.ID != r.Runner && !hasWord(in.Processes.Args(runner.PID), "--managed-daemon") {
		r.Runner = proc.ID{}
		r.attach(runner.ID, in, "exec", "e", "review", "mcp-server")
		return true
	}
	r.Runner = runner.ID
	known := append([]proc.ID{r.Process}, r.Candidates...)
	known = slices.DeleteFunc(known, func(id proc.ID) bool { return id == proc.ID{} })
	// Only a start or a prompt proves that some TUI is attached. A turn goes on
	// without one, and its events must not hand the row to a neighbour.
	attached := e.actor == "" && (e.kind == sessionStart || e.kind == prompt)
	alive := func(id proc.ID) bool { return id.AliveIn(in.Processes) }
	held := slices.ContainsFunc(known, alive)
	// A second terminal that resumed the thread keeps it when the first has gone.
	if !held && len(known) > 0 && e.kind == ask {
		if resumed, _, _ := codexTUIs(e, in); len(resumed) > 0 {
			attached = true
		}
	}
	if !attached || e.kind == prompt && held {
		return len(known) > 0
	}
	r.Process, r.Candidates, r.Pane, r.Headless = proc.ID{}, nil, nil, false
	resumed, fitting, all := codexTUIs(e, in)
	if len(resumed) > 0 {
		fitting = resumed
	}
	switch {
	case len(fitting) == 1:
		r.Process, r.Pane = fitting[0], pane.FromEnv(in.Processes.Getenv(fitting[0].PID))
	case len(fitting) > 1:
		r.Candidates = fitting
	case len(all) > 0: // it works in another folder than it was started in
		r.Candidates = all
	default: // a client with no terminal
		r.Candidates = []proc.ID{runner.ID}
	}
	return true
}

// codexTUIs returns the TUIs of the session's config folder: those whose command
// line names the session, those that can have opened it, and all.
func codexTUIs(e event, in Invocation) (resumed, fitting, all []proc.ID) {
	previous, opened := threadTimes(e.home, e.session, in.Now)
	var launched []proc.ID
	for _, p := range in.Processes.All() {
		if !strings.HasPrefix(p.Name, "codex") {
			continue
		}
		args := in.Processes.Args(p.PID)
		if hasWord(args, "app-server", "mcp-server", "exec", "e", "--no-daemon", "sandbox", "--sandbox-policy-cwd") {
			continue
		}
		tui := Invocation{Getenv: in.Processes.Getenv(p.PID)}
		if !usesCodexHome(tui, in.Processes.Cwd(p.PID), e.home) {
			continue
		}
		all = append(all, p.ID)
		if hasWord(args, e.session) {
			resumed = append(resumed, p.ID)
		}
		if p.Stopped { // it cannot have sent a prompt
			continue
		}
		if folder := codexFolder(in.Processes.Cwd(p.PID), args); folder == "" || folder != e.cwd && !files.Same(folder, e.cwd) {
			continue
		}
		// File times lag the clock by up to a scheduler tick.
		started := in.Processes.StartedAt(p.ID).Add(-20 * time.Millisecond)
		if started.After(opened) && !hasWord(args, "resume") {
			continue
		}
		fitting = append(fitting, p.ID)
		if started.After(previous) && opened.Sub(started) < launchWindow {
			launched = append(launched, p.ID)
		}
	}
	// The first thread to open after a TUI's start is that TUI's own, unless another started too.
	if len(launched) == 1 && !opened.Equal(in.Now) {
		fitting = launched
	}
	return resumed[:min(len(resumed), maxOpen)], fitting[:min(len(fitting), maxOpen)], all[:min(len(all), maxOpen)]
}

// usesCodexHome is true also for a TUI whose environment cannot be read.
func usesCodexHome(tui Invocation, cwd, home string) bool {
	d, _ := define("codex")
	folder := d.home().Folder(tui.userHome(), func(name string) string {
		value := tui.Getenv(name)
		if value != "" && !filepath.IsAbs(value) && value[0] != '~' {
			return filepath.Join(cwd, value)
		}
		return value
	})
	return home == "" || !filepath.IsAbs(folder) || folder == home || files.Same(folder, home)
}

// threadTimes reads from Codex's lock files when the thread was opened, and when
// the one before it was. Without its lock, the thread counts as opened now.
func threadTimes(home, session string, now time.Time) (previous, opened time.Time) {
	opened = now
	var others []time.Time
	entries, _ := os.ReadDir(filepath.Join(home, "thread-writer-locks"))
	for _, entry := range entries {
		if info, err := entry.Info(); err != nil || strings.HasPrefix(entry.Name(), ".") {
			continue
		} else if entry.Name() == session+".lock" {
			opened = info.ModTime()
		} else {
			others = append(others, info.ModTime())
		}
	}
	for _, other := range others {
		if other.Before(opened) && other.After(previous) {
			previous = other
		}
	}
	return previous, opened
}

// codexFolder is where a TUI works: its own directory, or the one given with -C.
func codexFolder(cwd string, args []string) string {
	for i, arg := range args {
		dir, ok := strings.CutPrefix(arg, "--cd=")
		if (arg == "-C" || arg == "--cd") && i+1 < len(args) {
			dir, ok = args[i+1], true
		}
		if ok && filepath.IsAbs(dir) {
			return dir
		} else if ok {
			return filepath.Join(cwd, dir)
		}
	}
	return cwd
}
