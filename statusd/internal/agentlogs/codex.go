package agentlogs

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/internal/status"
)

// The reader follows the rollout for failed turns, the lock files for /new, and the
// daemon's thread status or a new child process for the moment of approval.
func init() {
	all = append(all, Signals{Agent: "codex", NewReader: func(w World) Reader { return &codexReader{world: w} }, Feed: feedCodex})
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

func (c *codexReader) Read(r hooks.Record, now time.Time) Observations {
	var seen Observations
	if r.Log != "" {
		seen.Problem = problem(r, r.Log, c.tail.follow(r.Log, &c.log), now)
	}
	seen.End, seen.Unattended, seen.ResetsAt = c.log.end, c.log.reviewed, c.log.resetsAt
	if r.Turn.Compacting && seen.End.State == status.Done {
		seen.End.State = status.Idle
	}
	for _, q := range r.Requests {
		if at, ok := c.log.resultOf(q.Calls); ok {
			c.approvals.settle(q.ID, Answer{At: at, Source: status.FromSide})
		}
	}
	// One daemon runs the commands of all sessions; each is told its thread.
	c.approvals.look(c.world.Processes, r, cmp.Or(r.Runner, r.Process), "Bash",
		func(q hooks.Request, getenv func(string) string) bool {
			return getenv("CODEX_THREAD_ID") == cmp.Or(q.Actor, r.Session)
		}, &seen)
	seen.Poll = seen.Poll && !seen.Unattended
	seen.Left = c.left(r, max(r.Updated, hooks.MillisOf(seen.End.At)).Time())
	return seen
}

// left reports a /new: a thread was opened after this one's last event, and
// there is no other Codex that could have opened it.
func (c *codexReader) left(r hooks.Record, last time.Time) bool {
	if r.Home == "" || r.Process == (proc.ID{}) {
		return false
	}
	entries, _ := os.ReadDir(codexLocks(r))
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
			c.newerLock, c.isOwnLock = thread, !slices.ContainsFunc(c.world.Processes.All(), func(p proc.Info) bool {
				return strings.HasPrefix(p.Name, "codex") && p.ID != r.Process && p.ID != r.Runner && p.Parent != r.Runner.PID
			})
		}
		if c.isOwnLock {
			return true
		}
	}
	return false
}

// codexLog is what the rollout has said.
type codexLog struct {
	end      End
	reviewed bool
	resetsAt time.Time // of the spent window that resets last
	results  []result  // of the latest calls; a failed or declined one has no hook
}

type result struct {
	call string
	at   time.Time
}

// resultOf returns when the last of the calls got its result, if all have one.
func (l *codexLog) resultOf(calls []string) (at time.Time, ok bool) {
	found := 0
	for _, r := range l.results {
		if slices.Contains(calls, r.call) {
			at, found = r.at, found+1
		}
	}
	return at, found > 0 && found >= len(calls)
}

func (l *codexLog) reset() { *l = codexLog{} }

func (l *codexLog) take(line gjson.Result, written time.Time) bool {
	payload := line.Get("payload")
	switch line.Get("type").Str {
	case "turn_context":
		reviewer := payload.Get("approvals_reviewer").Str
		l.reviewed = reviewer == "auto_review" || reviewer == "guardian_subagent"
	case "response_item":
		if strings.HasSuffix(payload.Get("type").Str, "_call_output") {
			l.results = append(l.results[max(len(l.results)-63, 0):],
				result{call: strings.Clone(payload.Get("call_id").Str), at: timeOf(line.Get("timestamp"), written)})
		}
	case "event_msg":
		l.event(payload, timeOf(line.Get("timestamp"), written))
	default:
		return false
	}
	return true
}

func (l *codexLog) event(payload gjson.Result, at time.Time) {
	switch payload.Get("type").Str {
	case "turn_aborted":
		l.end = End{State: status.Idle, At: at}
	case "task_complete":
		l.end = End{State: status.Done, At: at}
		if failure := payload.Get("error"); failure.IsObject() {
			kind := failure.Get("codex_error_info").Raw
			l.end.State, l.end.Cause = hooks.Failure(kind), hooks.CauseOf(kind)
		}
	case "token_count":
		l.resetsAt = time.Time{}
		for _, name := range []string{"rate_limits.primary", "rate_limits.secondary"} {
			window := payload.Get(name)
			resets := hooks.Millis(window.Get("resets_at").Int() * 1000).Time()
			if window.Get("used_percent").Float() >= 100 && resets.After(l.resetsAt) {
				l.resetsAt = resets
			}
		}
	}
}
