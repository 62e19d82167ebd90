package agentlogs

import (
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// The reader follows the transcript for what sends no hook: the start of a turn that
// a goal, a subagent's end or a schedule began, and the retries after a usage limit.
func init() {
	all = append(all, Signals{Agent: "qwen", NewReader: func(w World) Reader { return &qwenReader{world: w} }})
}

// qwenGoalLag is how long a goal may take between two turns, in which a model checks whether it is met.
const qwenGoalLag = time.Minute

type qwenReader struct {
	world World
	tail  tail
	log   qwenLog
}

func (q *qwenReader) Watch(r hooks.Record) []string {
	if r.Log == "" {
		return nil
	}
	return []string{r.Log}
}

func (q *qwenReader) Read(r hooks.Record, now time.Time) (seen Summary) {
	if r.Log == "" {
		return seen
	}
	seen.Problem = problem(r, r.Log, q.tail.follow(r.Log, &q.log), now)
	seen.Chained, seen.Retry, seen.FailureLag = q.log.goalBegan, q.log.retry, q.failureLag(r)
	// Under the Agent Client Protocol, no hook tells of a refusal or a cancel. Either ends the turn.
	if speaksACP(q.world.Processes, r) {
		seen.End, seen.MissesCancel = q.log.cancelled, true
	}
	if !r.Turn.Open() { // else it is only a notification within the turn
		seen.Began = q.log.began
	}
	if q.log.goalActive && q.log.began.After(r.Started.Time()) {
		seen.Hold = qwenGoalLag
	}
	return seen
}

// failureLag covers the order in which Qwen Code tells of a failure: first that its prompt
// is back, which is all that an interrupt sends, then the error in the transcript, and last the hook for it.
func (q *qwenReader) failureLag(r hooks.Record) time.Duration {
	const untilLogged, untilHook = 250 * time.Millisecond, 2 * time.Second
	endedAtDialog := slices.ContainsFunc(r.Past, func(past hooks.Request) bool { return past.Left >= r.Turn.Closed })
	switch {
	case endedAtDialog:
		return 0
	case q.log.callFailed.After(r.Turn.Active.Time()):
		return untilHook
	}
	return untilLogged
}

// qwenLog is what the transcript has said.
type qwenLog struct {
	began      time.Time   // the last turn that the user did not start
	cancelled  resolve.End // of the last call that was refused or stopped
	goalActive bool
	goalBegan  time.Time // until the user's next prompt
	retry      resolve.Retry
	refusals   int       // in a row
	callFailed time.Time // zero if the model's last call succeeded
}

func (l *qwenLog) reset() { *l = qwenLog{} }

func (l *qwenLog) take(line gjson.Result, written time.Time) bool {
	kind, subtype := line.Get("type").Str, line.Get("subtype").Str
	at := timeOf(line.Get("timestamp"), written)
	switch {
	case kind == "user" && subtype == "":
		l.goalBegan, l.retry, l.refusals = time.Time{}, resolve.Retry{}, 0
	case kind == "user" && (subtype == "goal_runtime" || subtype == "notification" || subtype == "cron"):
		l.began, l.retry, l.refusals = at, resolve.Retry{}, 0
	case kind == "tool_result" && line.Get("toolCallResult.status").Str == "cancelled":
		l.cancelled = resolve.End{State: status.Idle, At: at}
	case subtype == "goal_state":
		active := line.Get("systemPayload.snapshot.goal.status").Str == "active"
		if active && !l.goalActive {
			l.goalBegan = at
		}
		l.goalActive = active
	case subtype == "ui_telemetry":
		l.takeCall(line.Get("systemPayload.uiEvent"), at)
	}
	return kind != ""
}

// takeCall notes how one of the main agent's model calls ended.
func (l *qwenLog) takeCall(event gjson.Result, at time.Time) {
	switch name := event.Get(`event\.name`).Str; {
	case event.Get("subagent_id").Exists():
	case name == "qwen-code.api_error" && event.Get("status_code").Int() == http.StatusTooManyRequests:
		l.callFailed = at
		l.refusals++
		l.retry = l.retry.Refused(at, qwenWait(l.refusals))
	case name == "qwen-code.api_error":
		l.retry, l.refusals, l.callFailed = resolve.Retry{}, 0, at
	case name == "qwen-code.api_response":
		l.retry, l.refusals, l.callFailed = resolve.Retry{}, 0, time.Time{}
	}
}

// qwenWait is the longest that Qwen Code waits after that many refusals in a row, which it does not log.
// It tries in rounds of seven. Both the pauses within a round and those between rounds double, and vary by a third.
func qwenWait(refusals int) time.Duration {
	const round = 7
	wait := min(time.Minute<<min((refusals-1)/round, 3), 5*time.Minute)
	if try := refusals % round; try != 0 {
		wait = min(1500*time.Millisecond<<(try-1), 30*time.Second)
	}
	return wait + wait/3
}
