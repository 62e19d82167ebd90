package agentlogs

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/internal/editors"
	"agentlight/internal/pane"
	"agentlight/internal/proc"
	"agentlight/internal/stall"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// The reader follows sessions/<pid>.json, which Claude Code keeps with or without hooks.
func init() {
	all = append(all, Signals{
		Agent: "claude", NewReader: func(w World) Reader { return &claudeReader{world: w} },
		Index: func(home string) string { return folder(home, "sessions") }, Find: findClaude, isViewer: isClaudeViewer,
		title: claudeTitle, link: claudeLink,
	})
}

type claudeReader struct {
	world World
	file  followedObject
	last  Summary
	// restedAt is when the work that was under way at a Stop came to its end.
	restedAt time.Time
	// viewer is the `claude agents` that opened the session while this reader watched.
	viewer proc.ID
	// starting is since when the program has been without a status file, once that is sure.
	starting time.Time
}

// teammateLag is how long Claude Code may take to start the turn that follows a teammate's end. It polls for that once a second.
const teammateLag = 2500 * time.Millisecond

// interruptLag is how long the hook of an interrupt may trail the status file.
const interruptLag = 300 * time.Millisecond

func claudeFile(r hooks.Record) string {
	return filepath.Join(r.Home, "sessions", strconv.Itoa(cmp.Or(r.Process, r.Unseen).PID)+".json")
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

func (c *claudeReader) Read(r hooks.Record, now time.Time) Summary {
	if r.Home == "" {
		return Summary{}
	}
	if r.Session == startingSession(r.Process) {
		return c.readStart(r, now)
	}
	var seen Summary
	file, err := c.file.read(claudeFile(r), "@this", now)
	if err == nil && file.Get("sessionId").Str == r.Session {
		seen, err = claudeStatus(file)
		if file.Get("nameSource").Str == "user" {
			seen.Name = strings.Clone(file.Get("name").Str)
		}
		if r.Turn.Closed != 0 && r.Handback > r.Turn.Closed {
			seen.Hold = teammateLag
		}
		// A turn that went on after its Stop, as a goal's does, may now have been interrupted. A command
		// such as /rename also dates the idle status anew, but its work began after the Stop.
		closed := r.Turn.Closed.Time()
		if was := c.last.Current; was.State == status.Thinking && !was.Since.After(closed) && seen.Current.State == status.Idle {
			c.restedAt = seen.Current.Since
		}
		if wentOn := c.restedAt.Sub(closed); r.Turn.Outcome == status.Done && wentOn > time.Second {
			seen.Hold = max(seen.Hold, wentOn+interruptLag)
		}
		if file.Get("kind").Str == "bg" {
			c.findClients(r, file, &seen)
		}
	}
	seen.readAgain(c.file.doubtedUntil)
	seen.Problem = problem(r, claudeFile(r), err, now)
	if menu := !seen.Answered.IsZero(); menu && c.last.Current.State == status.Idle {
		seen.Current = c.last.Current // a menu that the user opened does not change the state
	}
	if c.last.Current.State == status.AwaitingInput && seen.Current.State == status.Thinking {
		seen.Answered = seen.Current.Since
	} else if seen.Current == c.last.Current && seen.Answered.IsZero() {
		seen.Answered = c.last.Answered
	}
	if r.Turn.Outcome == status.Limited {
		for _, quota := range c.world.Records.Quotas() {
			if quota.Home == r.Home && quota.UsedPercent >= 100 && quota.ResetsAt.After(seen.ResetsAt) {
				seen.ResetsAt = quota.ResetsAt
			}
		}
	}
	c.last = seen
	return seen
}

// claudeTitle leaves out a derived name, which is only the folder's and a number.
func claudeTitle(r hooks.Record) string {
	file, _ := readObject(claudeFile(r))
	if file.Get("sessionId").Str != r.Session || file.Get("nameSource").Str == "derived" {
		return ""
	}
	return file.Get("name").Str
}

func claudeStatus(file gjson.Result) (Summary, error) {
	// The file is also rewritten with its status unchanged, so its mtime will not do.
	current := resolve.OwnStatus{Since: hooks.Millis(file.Get("statusUpdatedAt").Int()).Time()}
	switch file.Get("status").Str {
	case "":
		return Summary{}, nil // not set in the first moments
	case "busy":
		current.State = status.Thinking
	case "idle", "shell":
		current.State = status.Idle
	case "waiting":
		switch file.Get("waitingFor").Str {
		case "permission prompt":
			current.State, current.Kind = status.AwaitingInput, status.Permission
		case "input needed":
			current.State, current.Kind = status.AwaitingInput, status.Question
		case "dialog open": // the user's own menu
			return Summary{Logs: resolve.Logs{Answered: current.Since}}, nil
		default:
			return Summary{}, nil
		}
	}
	if current.State == "" || current.Since.IsZero() {
		return Summary{}, errChanged
	}
	return Summary{Logs: resolve.Logs{Current: current}}, nil
}

func findClaude(w World, home string) []hooks.Record {
	var found []hooks.Record
	entries, _ := os.ReadDir(stall.Reach(filepath.Join(home, "sessions")))
	for _, entry := range entries {
		number, isJSON := strings.CutSuffix(entry.Name(), ".json")
		pid, err := strconv.Atoi(number)
		if !isJSON || err != nil {
			found = append(found, startingClaude(w, home, entry)...)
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
				Headless: strings.HasPrefix(file.Get("entrypoint").Str, "sdk") && !hooks.ClaudeAsksItsClient(w.Processes.Args(pid)),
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

// claudeLink is the extension's. The app has none.
func claudeLink(_ World, r hooks.Record, host editors.ChatHost) string {
	if host.Scheme == "" {
		return ""
	}
	return host.Scheme + "://anthropic.claude-code/open?session=" + url.QueryEscape(r.Session)
}
