package agentlogs

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/internal/pane"
	"agentlight/internal/proc"
	"agentlight/internal/status"
)

// claude reads sessions/<pid>.json, which Claude Code keeps with or without hooks.
func claude() Signals {
	return Signals{
		Agent: "claude", NewReader: func(w World) Reader { return &claudeReader{world: w} },
		HomeVariable: "CLAUDE_CONFIG_DIR", HomeName: ".claude",
		Index: func(home string) string { return folder(home, "sessions") }, Find: findClaude,
	}
}

type claudeReader struct {
	world World
	last  Reading
}

func claudeFile(r hooks.Record) string {
	return filepath.Join(r.Home, "sessions", strconv.Itoa(r.Process.PID)+".json")
}

func (c *claudeReader) Watch(r hooks.Record) []string {
	switch {
	case r.Home == "":
		return nil
	case r.Turn.Outcome == status.Limited:
		return []string{claudeFile(r), folder(c.world.Records.QuotaFolder())}
	}
	return []string{claudeFile(r)}
}

func (c *claudeReader) Read(r hooks.Record, now time.Time) Reading {
	if r.Home == "" {
		return Reading{}
	}
	var reading Reading
	file, err := readObject(claudeFile(r))
	if err == nil && file.Get("sessionId").Str == r.Session {
		reading, err = claudeStatus(file)
	} else if errors.Is(err, errChanged) && c.last.Problem == nil {
		reading = c.last // once: it may be in the middle of a slow rewrite
	}
	reading.Problem = problem(r, claudeFile(r), err, now)
	if menu := !reading.Answered.IsZero(); menu && c.last.Level.State == status.Idle {
		reading.Level = c.last.Level // what lies behind the user's menu
	}
	if c.last.Level.State == status.AwaitingInput && reading.Level.State == status.Thinking {
		reading.Answered = reading.Level.Since
	} else if reading.Level == c.last.Level && reading.Answered.IsZero() {
		reading.Answered = c.last.Answered
	}
	if r.Turn.Outcome == status.Limited {
		for _, quota := range c.world.Records.Quotas() {
			if quota.Home == r.Home && quota.UsedPercent >= 100 && quota.ResetsAt.After(reading.ResetsAt) {
				reading.ResetsAt = quota.ResetsAt
			}
		}
	}
	c.last = reading
	return reading
}

func claudeStatus(file gjson.Result) (Reading, error) {
	// The file is also rewritten with its status unchanged, so its mtime will not do.
	level := Level{Since: hooks.Millis(file.Get("statusUpdatedAt").Int()).Time()}
	switch file.Get("status").Str {
	case "":
		return Reading{}, nil // not set in the first moments
	case "busy":
		level.State = status.Thinking
	case "idle", "shell":
		level.State = status.Idle
	case "waiting":
		switch file.Get("waitingFor").Str {
		case "permission prompt":
			level.State, level.Kind = status.AwaitingInput, status.Permission
		case "input needed":
			level.State, level.Kind = status.AwaitingInput, status.Question
		case "dialog open": // the user's own menu
			return Reading{Answered: level.Since}, nil
		default:
			return Reading{}, nil
		}
	}
	if level.State == "" || level.Since.IsZero() {
		return Reading{}, errChanged
	}
	return Reading{Level: level}, nil
}

func findClaude(w World, home string) []hooks.Record {
	var found []hooks.Record
	entries, _ := os.ReadDir(filepath.Join(home, "sessions"))
	for _, entry := range entries {
		number, isJSON := strings.CutSuffix(entry.Name(), ".json")
		pid, err := strconv.Atoi(number)
		if !isJSON || err != nil {
			continue
		}
		info, err := w.Processes.Stat(pid)
		if err != nil {
			continue // the file survives kill -9
		}
		file, err := readObject(filepath.Join(home, "sessions", entry.Name()))
		started := hooks.Millis(file.Get("startedAt").Int())
		if session := file.Get("sessionId").Str; err == nil && session != "" && wroteClaudeFile(w, info.ID, file, started) {
			found = append(found, hooks.Record{
				Agent: "claude", Session: session, Cwd: file.Get("cwd").Str, Home: home, Started: started,
				Process: info.ID, Pane: pane.FromEnv(w.Processes.Getenv(pid)),
				Headless: strings.HasPrefix(file.Get("entrypoint").Str, "sdk"),
			})
		}
	}
	return found
}

// wroteClaudeFile checks against pid reuse. procStart is the kernel's own
// figure on Linux; elsewhere the file must be younger than the process.
func wroteClaudeFile(w World, id proc.ID, file gjson.Result, started hooks.Millis) bool {
	if ticks, err := strconv.ParseInt(file.Get("procStart").Str, 10, 40); err == nil {
		return ticks == id.Start
	}
	return !started.Time().Before(w.Processes.StartedAt(id).Add(-time.Second))
}
