package agentlogs

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// The reader follows the transcript for cancelled and failed turns, and looks for
// the child process of an approved command.
func init() {
	all = append(all, Signals{Agent: "gemini", NewReader: func(w World) Reader { return &geminiReader{world: w} }})
}

type geminiReader struct {
	world      World
	tail       tail
	log        geminiLog
	approvals  approvals
	settledEnd resolve.End // the last answer of cutShort that can no longer change
}

func (g *geminiReader) Watch(r hooks.Record) []string {
	if r.Log == "" {
		return nil
	}
	return []string{r.Log}
}

func (g *geminiReader) Read(r hooks.Record, now time.Time) Summary {
	var seen Summary
	if r.Log != "" {
		seen.Problem = problem(r, r.Log, g.tail.follow(r.Log, &g.log), now)
	}
	switch turn := r.Turn; {
	case !g.log.end.At.Before(turn.Active.Time()):
		seen.End = g.log.end
	case turn.Open() && g.log.blocked.After(turn.Active.Time()) && g.log.spoke.Before(turn.Active.Time()) && len(r.Calls) == 0:
		// A hook refused the prompt, so it never reached the model.
		seen.End = resolve.End{State: status.Idle, At: g.log.blocked}
	case turn.Outcome == status.Done && g.log.blocked.After(turn.Closed.Time()):
		seen.Began = g.log.blocked // a hook refused the stop, and the turn goes on
	case turn.Compacting && g.log.noted.After(turn.Active.Time()):
		seen.End = resolve.End{State: status.Idle, At: g.log.noted}
	case turn.Outcome == status.Error && g.log.replied.After(turn.Active.Time()) && !turn.Opened.Time().IsZero():
		// The hook took an empty reply for a failure, but the model did answer.
		seen.End = resolve.End{State: status.Done, At: turn.Closed.Time()}
	}
	const shell = "run_shell_command"
	g.approvals.look(g.world.Processes, r, r.Process, shell, func(q hooks.Request, c child) bool {
		// The child may be a hook, which has this variable, or a command that needed no approval.
		isCommand := c.getenv("GEMINI_SESSION_ID") == ""
		if c.blind {
			isCommand = strings.Contains(c.args, "shopt -u promptvars") // Gemini puts this before a command, and before no hook
		}
		return isCommand &&
			!slices.ContainsFunc(r.Calls, func(call hooks.Call) bool { return call.Tool == shell && !slices.Contains(q.Calls, call.ID) })
	}, &seen)
	g.readSteps(r, now, &seen)
	return seen
}

// geminiLog is what the transcript has said.
type geminiLog struct {
	steps   geminiSteps
	end     resolve.End
	noted   time.Time // the last line from the program itself
	replied time.Time // the last line from the model that calls no tool
	spoke   time.Time // the last line from the user or the model
	blocked time.Time // when a hook last refused something
	called  bool      // the last line was a call, so a user line is its result
}

func (l *geminiLog) reset() { *l = geminiLog{} }

func (l *geminiLog) take(line gjson.Result, written time.Time) bool {
	l.steps.take(line, written)
	at := func() time.Time { return timeOf(line.Get("timestamp"), written) }
	switch line.Get("type").Str {
	case "info":
		l.noted, l.called = at(), false
		if strings.HasPrefix(line.Get("content").Str, "Request cancelled") {
			l.end = resolve.End{State: status.Idle, At: l.noted}
		}
	case "warning":
		if content := line.Get("content").Str; strings.HasPrefix(content, "Agent execution blocked") {
			l.blocked = at()
		} else if strings.HasPrefix(content, "Agent execution stopped") {
			l.end = resolve.End{State: status.Idle, At: at()}
		}
	case "error":
		l.noted = at()
		if strings.Contains(line.Get("content").Str, "API Error") {
			l.end = resolve.End{State: hooks.Failure(line.Get("content").Str), Cause: hooks.CauseOf(line.Get("content").Str), At: l.noted}
		}
	case "gemini":
		l.spoke, l.called = at(), line.Get("toolCalls").Exists()
		if !l.called {
			l.replied = at()
		}
	case "user":
		// Where lines have no time, only their order tells that a new prompt has come.
		if !l.called && !line.Get("timestamp").Exists() {
			l.end = resolve.End{}
		}
		l.spoke, l.called = at(), false
	default:
		return false
	}
	return true
}
