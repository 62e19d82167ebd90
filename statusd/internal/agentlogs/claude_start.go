package agentlogs

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentlight/hooks"
	"agentlight/internal/pane"
	"agentlight/internal/proc"
	"agentlight/internal/stall"
)

// Claude Code writes sessions/PID.HASH.key as it starts, and PID.json only once it is past the
// dialogs of its start, which come before any hook. The key is a secret, and is never opened.

// startingSession stands in for the session's id. It gives the row the id that the program's screen would.
func startingSession(process proc.ID) string {
	return strconv.Itoa(process.PID) + " " + strconv.FormatInt(process.Start, 10)
}

// startingClaude returns a record if the entry is the key of a program in a terminal that has no status file.
func startingClaude(w World, home string, entry fs.DirEntry) []hooks.Record {
	number, _, _ := strings.Cut(entry.Name(), ".")
	pid, err := strconv.Atoi(number)
	if err != nil || filepath.Ext(entry.Name()) != ".key" {
		return nil
	}
	info, err := w.Processes.Stat(pid)
	if err != nil || info.Foreground == 0 || exists(filepath.Join(home, "sessions", number+".json")) {
		return nil
	}
	key, err := entry.Info()
	// A key survives kill -9, and its pid may be another program's by now.
	if err != nil || key.ModTime().Before(w.Processes.StartedAt(info.ID).Add(-time.Second)) ||
		slices.ContainsFunc(w.Processes.Args(pid), func(arg string) bool { return arg == "-p" || arg == "--print" }) {
		return nil
	}
	return []hooks.Record{{
		Agent: "claude", Session: startingSession(info.ID), Cwd: w.Processes.Cwd(pid), Home: home,
		Started: hooks.MillisOf(key.ModTime()), Process: info.ID, Pane: pane.FromEnv(w.Processes.Getenv(pid)),
	}}
}

// readStart first waits until the folder is quiet: a program that exits also deletes its status file before its key.
func (c *claudeReader) readStart(r hooks.Record, now time.Time) (seen Summary) {
	const exitTakes = 500 * time.Millisecond
	if c.starting.IsZero() {
		dir, err := os.Stat(stall.Reach(filepath.Join(r.Home, "sessions")))
		if err == nil && now.Sub(dir.ModTime()).Abs() < exitTakes {
			seen.Starting, seen.Again = now, dir.ModTime().Add(exitTakes)
			return seen
		}
		c.starting = r.Started.Time()
	}
	seen.Starting = c.starting
	return seen
}
