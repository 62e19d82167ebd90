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

// goalGap is how long Codex or Kimi may take to start the next turn of a goal.
const goalGap = 3 * time.Second

// codexLog is what the rollout has said.
type codexLog struct {
	end            resolve.End
	began, chained time.Time // see resolve.Logs
	pursuing       bool      // a goal is active
	replied        bool      // the model has answered in this turn
	planned        bool      // with a plan, which Codex then asks whether to implement
	reviewed       bool
	spent          bool      // a window of the usage limit is used up
	resetsAt       time.Time // of the spent window that resets last
	results        []result  // of the latest calls; a failed or declined one has no hook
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

// hold is how long a finish is not yet believed.
func (l *codexLog) hold() time.Duration {
	switch {
	case l.began.After(l.end.At):
		return resolve.StopHookLimit
	case l.pursuing:
		return goalGap
	}
	return 0
}

func (l *codexLog) reset() { *l = codexLog{} }

func (l *codexLog) take(line gjson.Result, written time.Time) bool {
	payload := line.Get("payload")
	switch line.Get("type").Str {
	case "turn_context":
		reviewer := payload.Get("approvals_reviewer").Str
		l.reviewed = reviewer == "auto_review" || reviewer == "guardian_subagent"
	case "response_item":
		l.replied = l.replied || payload.Get("role").Str == "assistant" || payload.Get("type").Str != "message"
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
	case "task_started":
		if !l.pursuing {
			l.chained = time.Time{}
		} else if l.chained.IsZero() || at.Sub(l.end.At) > goalGap {
			l.chained = at
		}
		l.began, l.replied, l.planned = at, false, false
		l.spent = l.spent && l.resetsAt.After(at)
	case "thread_goal_updated":
		l.pursuing = payload.Get("goal.status").Str == "active"
	case "thread_goal_cleared":
		l.pursuing = false
	case "item_completed":
		l.planned = l.planned || payload.Get("item.type").Str == "Plan"
	case "turn_aborted":
		l.end = resolve.End{State: status.Idle, At: at}
	case "task_complete":
		l.end = l.ending(payload, at)
	case "token_count":
		if payload.Get("rate_limits").IsObject() {
			l.readLimits(payload.Get("rate_limits"))
		}
	}
}

func (l *codexLog) ending(payload gjson.Result, at time.Time) resolve.End {
	end := resolve.End{State: status.Done, At: at}
	silent := payload.Get("last_agent_message").Raw == "null"
	switch failure := payload.Get("error"); {
	case failure.IsObject():
		kind := failure.Get("codex_error_info").Raw
		end.State, end.Cause = hooks.Failure(kind), hooks.CauseOf(kind)
	case l.planned:
		end.Asks = status.Question
	case silent && l.spent: // 0.142 names no error at a usage limit
		end.State = status.Limited
	case silent && !l.replied && !l.began.IsZero(): // a hook refused the prompt
		end.State = status.Idle
	}
	return end
}

func (l *codexLog) readLimits(limits gjson.Result) {
	l.spent, l.resetsAt = false, time.Time{}
	for _, name := range []string{"primary", "secondary"} {
		window := limits.Get(name)
		if window.Get("used_percent").Float() < 100 {
			continue
		}
		l.spent = true
		if resets := hooks.Millis(window.Get("resets_at").Int() * 1000).Time(); resets.After(l.resetsAt) {
			l.resetsAt = resets
		}
	}
}
