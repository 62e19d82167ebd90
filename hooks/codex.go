package hooks

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentlight/internal/proc"
)

func init() { extrasByAgent["codex"] = extras{refine: refineCodex, findTerminals: codexTerminals} }

// refineCodex knows a shell call by its command alone: a request adds a
// description to its call's input, and trims the command.
//
// A server's thread that keeps no rollout is an errand of its client, such as writing a title. Only a request gives it a row.
func refineCodex(e *event, p payload, in Invocation) {
	if slices.Contains(p, field{"transcript_path", "null"}) && e.asks == "" && hasWord(in.Processes.Args(in.caller("").PID), "app-server") {
		e.joinsOnly = true
	}
	if command := p.get("tool_input").Get("command"); command.Exists() {
		e.input = mix(0, strings.TrimSpace(plain(command)))
	}
}

// launchWindow is how soon after its start a TUI opens its first thread, time
// for a start-up dialog included.
const launchWindow = 2 * time.Minute

// codexTerminals narrows the TUIs down by when each was started.
func codexTerminals(d definition, e event, in Invocation) terminals {
	found := d.terminals(e, in, "app-server", "mcp-server", "exec", "e", "--no-daemon", "sandbox", "--sandbox-policy-cwd")
	previous, opened := threadTimes(e.home, e.session, in.Now)
	var fitting, launched []proc.ID
	for _, id := range found.fitting {
		// File times lag the clock by up to a scheduler tick.
		started := in.Processes.StartedAt(id).Add(-20 * time.Millisecond)
		if started.After(opened) && !hasWord(in.Processes.Args(id.PID), "resume") {
			continue
		}
		fitting = append(fitting, id)
		if started.After(previous) && opened.Sub(started) < launchWindow {
			launched = append(launched, id)
		}
	}
	found.fitting = fitting
	// The first thread to open after a TUI's start is that TUI's own, unless another started too.
	if len(launched) == 1 && !opened.Equal(in.Now) {
		found.fitting = launched
	}
	return found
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
