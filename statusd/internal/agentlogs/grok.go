package agentlogs

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/internal/stall"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// The reader follows events.jsonl, which alone tells of an approval, and the list of open sessions for /new.
func init() {
	all = append(all, Signals{
		Agent: "grok", NewReader: func(World) Reader { return &grokReader{logs: map[string]*grokLog{}} },
		wholeCall: grokCall, partlyTold: func(q hooks.Request) bool { return q.Kind == status.Permission },
	})
}

const (
	grokHookLag        = 250 * time.Millisecond // how long after a dialog opens its hook may run
	grokShortestAnswer = 50 * time.Millisecond  // a shorter wait was for no person
)

type grokReader struct {
	logs map[string]*grokLog // by actor
}

// grokFile is a file of the session, or of a subagent, whose folder is beside its parent's.
func grokFile(r hooks.Record, actor, name string) string {
	if isPlainName(actor) {
		return filepath.Join(filepath.Dir(filepath.Dir(r.Log)), actor, name)
	}
	return filepath.Join(filepath.Dir(r.Log), name)
}

func grokSessions(r hooks.Record) string { return filepath.Join(r.Home, "active_sessions.json") }

// grokActors lists the main agent and the subagents that have asked.
func grokActors(r hooks.Record) []string {
	if r.Log == "" {
		return nil
	}
	actors := []string{""}
	for _, q := range r.Requests {
		if !slices.Contains(actors, q.Actor) {
			actors = append(actors, q.Actor)
		}
	}
	return actors
}

func (g *grokReader) Watch(r hooks.Record) (files []string) {
	if r.Home != "" {
		files = append(files, grokSessions(r))
	}
	for _, actor := range grokActors(r) {
		files = append(files, grokFile(r, actor, "events.jsonl"))
	}
	if r.Log != "" && r.Turn.Compacting && r.Turn.Open() {
		files = append(files, grokCompactions(r))
	}
	return files
}

// grokCompactions gains a file when a compaction is over. One that fails has no hook.
func grokCompactions(r hooks.Record) string { return folder(grokFile(r, "", "compaction_requests")) }

func (g *grokReader) Read(r hooks.Record, now time.Time) (seen Summary) {
	seen.Left = grokLeft(r)
	logs := map[string]*grokLog{}
	for _, actor := range grokActors(r) {
		log, path := cmp.Or(g.logs[actor], &grokLog{}), grokFile(r, actor, "events.jsonl")
		logs[actor] = log
		if err := log.tail.follow(path, log); actor == "" {
			seen.Problem, seen.End = problem(r, path, err, now), log.end
		}
	}
	if r.Log != "" && r.Turn.Compacting && r.Turn.Open() {
		entries, _ := os.ReadDir(stall.Reach(grokCompactions(r)))
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && modified(info).After(seen.End.At) {
				seen.End = resolve.End{State: status.Idle, At: modified(info)}
			}
		}
	}
	g.logs, seen.Settled = logs, map[string]resolve.Answer{}
	for _, q := range r.Requests {
		// One agent has one dialog at a time.
		if log := logs[q.Actor]; log != nil && q.Kind == status.Permission && log.answers(q.At.Time()) {
			seen.Settled[q.ID] = resolve.Answer{At: latest(log.answered, q.At.Time()), Source: status.FromSide}
		}
	}
	return seen
}

// grokLeft reports a /new: the process has opened another session since this one's last event.
func grokLeft(r hooks.Record) bool {
	if r.Home == "" {
		return false
	}
	data, _, _ := readEnd(grokSessions(r), maxStatusFile)
	return slices.ContainsFunc(gjson.ParseBytes(data).Array(), func(open gjson.Result) bool {
		return int(open.Get("pid").Int()) == cmp.Or(r.Process, r.Unseen).PID && open.Get("session_id").Str != r.Session &&
			timeOf(open.Get("opened_at"), time.Time{}).After(r.Updated.Time())
	})
}

// grokCall takes a call's input from the end of the transcript.
func grokCall(r hooks.Record, q hooks.Request, _ string) (input string, found bool) {
	if r.Log == "" || len(q.Calls) != 1 {
		return "", false
	}
	data, _, _ := readEnd(grokFile(r, q.Actor, filepath.Base(r.Log)), maxBacklog)
	for line := range bytes.Lines(data) {
		if !bytes.Contains(line, []byte(q.Calls[0])) || !gjson.ValidBytes(line) {
			continue
		}
		if update := gjson.GetBytes(line, "params.update"); update.Get("sessionUpdate").Str == "tool_call" && update.Get("toolCallId").Str == q.Calls[0] {
			input = update.Get("rawInput").Raw
		}
	}
	return input, input != ""
}

// grokLog is what events.jsonl has said. A finish and a failure are left to their hooks, which tell more.
type grokLog struct {
	tail tail
	// asked and answered are the times of the last dialog that has closed.
	asked, answered time.Time
	// passed is when a call last went through with no dialog, and open counts those that wait for a decision.
	passed time.Time
	open   int
	end    resolve.End
}

// answers reports whether the dialog that a hook told of at this time has closed, or never opened:
// in always-approve mode the hook still fires for a call that a rule would have asked about.
func (l *grokLog) answers(hook time.Time) bool {
	if l.open == 0 && hook.Sub(l.passed).Abs() < grokHookLag {
		return true
	}
	return l.answered.After(hook) || !l.asked.After(hook) && hook.Sub(l.asked) < grokHookLag
}

func (l *grokLog) reset() {
	l.asked, l.answered, l.passed, l.open, l.end = time.Time{}, time.Time{}, time.Time{}, 0, resolve.End{}
}

func (l *grokLog) take(line gjson.Result, written time.Time) bool {
	switch at := timeOf(line.Get("ts"), written); line.Get("type").Str {
	case "permission_requested":
		l.open++
	case "permission_resolved":
		l.open = max(l.open-1, 0)
		// A call that needs no approval is logged too, with next to no wait.
		if wait := time.Duration(line.Get("wait_ms").Int()) * time.Millisecond; wait >= grokShortestAnswer {
			l.asked, l.answered = at.Add(-wait), at
		} else {
			l.passed = at
		}
	case "turn_ended":
		l.open = 0
		if line.Get("outcome").Str == "cancelled" { // Claude Code's entries have no event for it
			l.end = resolve.End{State: status.Idle, At: at}
		}
	case "":
		return false
	}
	return true
}
