package agentlogs

import (
	"bytes"
	"cmp"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/internal/editors"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/stall"
	"agentlight/internal/status"
)

// The reader follows the rollout for failed turns, the lock files for /new, and the
// daemon's thread status or a new child process for the moment of approval.
func init() {
	all = append(all, Signals{
		Agent: "codex", NewReader: func(w World) Reader { return &codexReader{world: w} }, Feed: feedCodex, Attend: attendCodex, title: codexTitle,
		StartTurn: startCodexTurn, link: codexLink, wholeCall: codexCall, partlyTold: func(q hooks.Request) bool { return q.Tool == "Bash" },
		closingPlan: codexPlan,
	})
}

// codexTitle looks at the end of the index, which gains a line whenever a thread is named.
func codexTitle(r hooks.Record) (title string) {
	const end = 256 << 10
	f, info, err := openRegular(filepath.Join(r.Home, "session_index.jsonl"))
	if err != nil {
		return ""
	}
	defer func() { _ = f.Close() }()
	data, _ := io.ReadAll(io.NewSectionReader(f, max(info.Size()-end, 0), end))
	for line := range bytes.Lines(data) {
		if gjson.GetBytes(line, "id").Str == r.Session {
			title = gjson.GetBytes(line, "thread_name").Str
		}
	}
	return title
}

type codexReader struct {
	world     World
	tail      tail
	log       codexLog
	approvals approvals
	newerLock string // the last lock that left examined; isOwnLock caches the answer
	isOwnLock bool
}

func codexLocks(r hooks.Record) string { return folder(r.Home, "thread-writer-locks") }

func (c *codexReader) Watch(r hooks.Record) []string {
	var files []string
	if r.Log != "" {
		files = append(files, r.Log)
	}
	if r.Home != "" {
		files = append(files, codexLocks(r))
	}
	return files
}

func (c *codexReader) Read(r hooks.Record, now time.Time) Summary {
	var seen Summary
	if r.Log != "" {
		seen.Problem = problem(r, r.Log, c.tail.follow(r.Log, &c.log), now)
	}
	seen.End, seen.Unattended, seen.ResetsAt = c.log.end, c.log.reviewed, c.log.resetsAt
	seen.Began, seen.Chained, seen.Hold = c.log.began, c.log.chained, c.log.hold()
	if r.Turn.Compacting && seen.End.State == status.Done {
		seen.End.State = status.Idle
	}
	for _, q := range r.Requests {
		if at, ok := c.log.resultOf(q.Calls); ok {
			c.approvals.noteResult(q.ID, at)
		}
	}
	// One daemon runs the commands of all sessions; each is told its thread.
	c.approvals.look(c.world.Processes, r, cmp.Or(r.Runner, r.Process), "Bash",
		func(q hooks.Request, command child) bool {
			if command.blind {
				return c.isOnlyExplanation(r, command)
			}
			return command.getenv("CODEX_THREAD_ID") == cmp.Or(q.Actor, r.Session)
		}, &seen)
	seen.Poll = seen.Poll && !seen.Unattended
	seen.Left = c.left(r, max(r.Updated, hooks.MillisOf(seen.End.At)).Time())
	return seen
}

// isOnlyExplanation reports whether nothing but the record's one request can have led to a new child of its runner.
func (c *codexReader) isOnlyExplanation(r hooks.Record, command child) bool {
	if len(r.Requests) != 1 || strings.Contains(command.args, paths.HookName()) {
		return false
	}
	runner := cmp.Or(r.Runner, r.Process)
	records, _ := os.ReadDir(filepath.Dir(c.world.Records.Path(r.Agent)))
	return !slices.ContainsFunc(records, func(file os.DirEntry) bool {
		id, _ := strings.CutSuffix(file.Name(), ".json")
		if !strings.HasPrefix(id, r.Agent) {
			return false
		}
		other, err := c.world.Records.Read(id)
		return err == nil && other.Session != r.Session && cmp.Or(other.Runner, other.Process) == runner && other.Turn.Open()
	})
}

// left reports a /new: a thread was opened after this one's last event, and
// there is no other Codex that could have opened it.
func (c *codexReader) left(r hooks.Record, last time.Time) bool {
	// The server of an app or an extension holds all its threads at once.
	if r.Home == "" || r.Process == (proc.ID{}) || isCodexServer(c.world, r) {
		return false
	}
	entries, _ := os.ReadDir(stall.Reach(codexLocks(r)))
	for _, entry := range entries {
		thread, isLock := strings.CutSuffix(entry.Name(), ".lock")
		info, err := entry.Info()
		if !isLock || err != nil || thread == r.Session || strings.HasPrefix(thread, ".") || thread == "" || !info.ModTime().After(last) {
			continue
		}
		// Its hooks may have told whose it is.
		if other, err := c.world.Records.Read(status.ID(r.Agent, thread)); err == nil {
			if other.Process == r.Process {
				return true
			}
			continue
		}
		if thread != c.newerLock {
			own, _ := c.world.Processes.Stat(r.Process.PID)
			c.newerLock, c.isOwnLock = thread, !slices.ContainsFunc(c.world.Processes.All(), func(p proc.Info) bool {
				return (strings.HasPrefix(p.Name, "codex") || p.Name == own.Name) && p.ID != r.Process && p.ID != r.Runner && p.Parent != r.Runner.PID
			})
		}
		if c.isOwnLock {
			return true
		}
	}
	return false
}

func isCodexServer(w World, r hooks.Record) bool {
	return slices.Contains(w.Processes.Args(r.Process.PID), "app-server")
}

func codexLink(w World, r hooks.Record, host editors.ChatHost) string {
	switch {
	case !isCodexServer(w, r):
	case host.Scheme != "":
		return host.Scheme + "://openai.chatgpt/local/" + url.PathEscape(r.Session)
	case slices.Contains(host.Programs, "codex"):
		return "codex://threads/" + url.PathEscape(r.Session)
	}
	return ""
}
