package agentlogs

import (
	"cmp"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/internal/stall"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// The reader follows the session's log for the true end of a turn. Kimi sends Stop only once,
// so a turn that the user's stop hook sends back ends with no event. Only the log tells its subagents apart.
func init() {
	all = append(all, Signals{Agent: "kimi", NewReader: func(World) Reader { return &kimiReader{} }})
}

// kimiLogLag is how far the log may be behind the hooks on a busy disk.
const kimiLogLag = 2 * time.Second

type kimiReader struct {
	dir   string // the session's folder, once found
	tail  tail
	log   kimiLog
	state followedObject
}

// findKimiSession looks in each project's folder, since a resumed session stays in its first one.
func findKimiSession(r hooks.Record) string {
	if r.Home == "" || !isPlainName(r.Session) {
		return ""
	}
	sessions := filepath.Join(r.Home, "sessions")
	projects, _ := os.ReadDir(stall.Reach(sessions))
	for _, project := range projects {
		if dir := filepath.Join(sessions, project.Name(), r.Session); exists(dir) {
			return dir
		}
	}
	return ""
}

func (k *kimiReader) Watch(r hooks.Record) []string {
	if k.dir == "" {
		k.dir = findKimiSession(r)
	}
	if k.dir == "" {
		return nil
	}
	return []string{filepath.Join(k.dir, "agents", "main", "wire.jsonl"), filepath.Join(k.dir, "state.json")}
}

func (k *kimiReader) Read(r hooks.Record, now time.Time) (seen Summary) {
	paths := k.Watch(r)
	if paths == nil {
		seen.Problem = problem(r, filepath.Join(r.Home, "sessions", "*", r.Session), os.ErrNotExist, now)
		return seen
	}
	logErr := k.tail.follow(paths[0], &k.log)
	// Any title but the user's own comes from a prompt, and so is not kept.
	state, stateErr := k.state.read(paths[1], `{"name":[@this].#(isCustomTitle==true).title}`, now)
	seen.Name, seen.Again = state.Get("name").Str, k.state.doubtedUntil
	seen.Problem = cmp.Or(problem(r, paths[0], logErr, now), problem(r, paths[1], stateErr, now))
	if logErr == nil {
		k.log.tellOfSubagents(r, &seen)
		seen.Retry = k.log.retry
		if closed := r.Turn.Closed.Time(); !r.Turn.Open() && !closed.IsZero() && k.log.began.After(closed) { // a goal's next turn
			seen.Began = latest(seen.Began, k.log.began)
		}
	}
	switch active := latest(r.Turn.Active.Time(), seen.Began); {
	case k.log.open && logErr == nil:
		seen.Hold = resolve.StopHookLimit
	case r.Turn.Compacting && k.log.gaveUpCompacting.After(active):
		seen.End = resolve.End{State: status.Idle, At: k.log.gaveUpCompacting}
	case r.Turn.Open() && k.log.handback.After(active) && !r.Turn.Compacting && k.log.finish.At.Before(active):
		// A subagent's tool had opened the turn again, since its hook does not say whose it is.
		seen.End = resolve.End{State: cmp.Or(k.log.finish.State, status.Idle), At: k.log.handback}
	case k.log.finish.At.Before(active):
		seen.Hold = kimiLogLag
	case r.Turn.Open() || !seen.Began.IsZero():
		seen.End = k.log.finish
	}
	if k.log.pursuing {
		seen.Hold = max(seen.Hold, goalGap)
	}
	return seen
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// kimiLog is what wire.jsonl has said. A failure is left to its hook, which tells more. The cancel of a goal's turn has none.
type kimiLog struct {
	open, cancelled  bool
	pursuing         bool // a goal is active
	began            time.Time
	finish           resolve.End
	retry            resolve.Retry
	gaveUpCompacting time.Time

	running   map[string]time.Time // the subagents, with their starts
	lastEnded []string
	handback  time.Time
	// brokeOff is when a subagent was last cancelled or failed while the main turn went on.
	brokeOff time.Time
}

func (l *kimiLog) reset() { *l = kimiLog{} }

func (l *kimiLog) take(line gjson.Result, written time.Time) bool {
	at := cmp.Or(hooks.Millis(line.Get("time").Int()).Time(), written)
	switch kind := line.Get("type").Str; kind {
	case "agent.turn.started":
		l.open, l.cancelled, l.finish, l.retry = true, false, resolve.End{}, resolve.Retry{}
		l.began = at
	case "goal.create", "goal.clear":
		l.pursuing = kind == "goal.create"
	case "goal.update":
		if state := line.Get("status"); state.Exists() {
			l.pursuing = state.Str == "active"
		}
	case "turn.cancel":
		l.cancelled = true
	case "turn.ended": // agent.turn.ended comes before the stop hooks have run
		l.open, l.finish, l.retry = false, resolve.End{}, resolve.Retry{}
		switch line.Get("reason").Str {
		case "completed":
			l.finish = resolve.End{State: status.Done, At: at}
		case "cancelled":
			l.finish = resolve.End{State: status.Idle, At: at}
		}
	case "turn.step.retrying":
		if line.Get("statusCode").Int() == http.StatusTooManyRequests {
			l.retry = l.retry.Refused(at, time.Duration(line.Get("delayMs").Int())*time.Millisecond)
		}
	case "full_compaction.cancel":
		l.gaveUpCompacting = at
	case "subagent.started":
		l.startSubagent(strings.Clone(line.Get("subagentId").Str), at)
	case "subagent.completed", "subagent.failed", "subagent.cancelled":
		l.endSubagent(strings.Clone(line.Get("subagentId").Str), at, kind == "subagent.completed")
	case "":
		return false
	}
	return true
}

// maxKimiSubagents bounds those that are remembered, running or ended.
const maxKimiSubagents = 256

func (l *kimiLog) startSubagent(id string, at time.Time) {
	if l.running == nil {
		l.running = map[string]time.Time{}
	}
	if len(l.running) < maxKimiSubagents {
		l.running[id] = at
	}
	l.lastEnded = slices.DeleteFunc(l.lastEnded, func(ended string) bool { return ended == id }) // it was resumed
}

func (l *kimiLog) endSubagent(id string, at time.Time, completed bool) {
	delete(l.running, id)
	l.lastEnded = append(l.lastEnded[max(len(l.lastEnded)+1-maxKimiSubagents, 0):], id)
	if l.open && l.cancelled { // it ends with the turn, and nothing follows
		return
	}
	l.handback = at
	if l.open && !completed {
		l.brokeOff = at
	}
}

func (l *kimiLog) tellOfSubagents(r hooks.Record, seen *Summary) {
	if l.running == nil { // an older release does not log them
		return
	}
	seen.Subagents, seen.Settled = &resolve.Subagents{Handback: l.handback}, map[string]resolve.Answer{}
	for _, id := range slices.Sorted(maps.Keys(l.running)) {
		if l.running[id].After(r.Started.Time()) { // an earlier one ended with its process
			seen.Subagents.Running = append(seen.Subagents.Running, id)
		}
	}
	for _, q := range r.Requests {
		if slices.Contains(l.lastEnded, q.Actor) {
			seen.Settled[q.ID] = resolve.Answer{At: latest(l.handback, q.At.Time()), Source: status.FromSide, Presumed: true}
		}
	}
	// A subagent's Interrupt or StopFailure reads like the main agent's.
	if closed := r.Turn.Closed.Time(); !closed.IsZero() && r.Turn.Outcome != status.Done && l.brokeOff.Sub(closed).Abs() < time.Second {
		seen.Began = closed.Add(time.Millisecond)
	}
}
