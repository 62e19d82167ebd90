package agentlogs

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// copilotLog is what events.jsonl has said.
type copilotLog struct {
	asking    map[string]bool // permission requests without an answer
	asked     time.Time       // when the dialog now shown came up
	answered  time.Time
	compacted time.Time
	closed    time.Time // when the editor let go of the chat
	end       resolve.End
}

func (l *copilotLog) reset() { *l = copilotLog{asking: map[string]bool{}} }

func (l *copilotLog) take(line gjson.Result, written time.Time) bool {
	kind := line.Get("type").Str
	at := func() time.Time { return timeOf(line.Get("timestamp"), written) }
	ends := func(state status.State) {
		if !line.Get("agentId").Exists() { // a subagent's failure is its parent's tool result
			l.end = resolve.End{State: state, At: at()}
			clear(l.asking)
		}
	}
	switch kind {
	case "permission.requested":
		if len(l.asking) == 0 {
			l.asked = at()
		}
		if len(l.asking) < 256 {
			l.asking[strings.Clone(line.Get("data.requestId").Str)] = true
		}
	case "permission.completed":
		delete(l.asking, line.Get("data.requestId").Str)
		l.answered, l.asked = at(), at()
		if line.Get("data.result.kind").Str == "cancelled" { // the abort can trail it by 0.2 s
			ends(status.Idle)
		}
	case "abort":
		ends(status.Idle)
	case "session.error":
		if why := line.Get("data.errorType").Str; why == "rate_limit" || why == "quota" || line.Get("data.statusCode").Int() == 429 {
			ends(status.Limited)
		} else {
			ends(status.Error)
			l.end.Cause = hooks.CauseOf(why)
		}
	case "session.compaction_complete":
		l.compacted = at()
	case "session.shutdown":
		clear(l.asking)
		l.closed = at()
	case "session.start", "session.resume":
		clear(l.asking)
		l.closed = time.Time{}
	}
	return strings.Contains(kind, ".")
}

// settled lists the hooks' permission requests that were made before the last
// answer. The hook names no request, so none is settled while any is open.
func (l *copilotLog) settled(r hooks.Record) map[string]resolve.Answer {
	settled := map[string]resolve.Answer{}
	for _, q := range r.Requests {
		if q.Kind == status.Permission && len(l.asking) == 0 && l.answered.After(q.At.Time()) {
			settled[q.ID] = resolve.Answer{At: l.answered, Source: status.FromSide}
		}
	}
	return settled
}
