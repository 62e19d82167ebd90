package agentlogs

import (
	"context"
	"errors"
	"strings"
	"time"

	"agentlight/hooks"
	"agentlight/internal/stall"
	"agentlight/internal/status"
)

// Pending is a request as an agent's daemon holds it.
type Pending struct {
	// Input is what the daemon will act on, as JSON, if that says more than the hook did. It is content.
	Input string
	// Grant is what status.AllowSession would allow, if the request takes that.
	Grant status.FactKind
	// Reply sends an answer that the request's card takes, and returns once the agent has taken it.
	Reply func(ctx context.Context, answer hooks.Answer) error
}

// ErrNotSent is Reply's error when the agent is known to have got nothing.
var ErrNotSent = errors.New("the agent did not take the message, so the request is still open")

// WholeCall returns a request's input with all that its hook left out, and reports whether that could be found.
func (s Signals) WholeCall(r hooks.Record, q hooks.Request, input string, mayReadLogs bool) (_ string, whole bool) {
	if s.wholeCall == nil || !s.partlyTold(q) {
		return input, true
	} else if !mayReadLogs {
		return input, false
	}
	full, err := stall.Do(r.Log, func() (string, error) {
		if full, found := s.wholeCall(r, q, input); found {
			return full, nil
		}
		return "", errors.New("the log does not have it")
	})
	if err != nil {
		return input, false
	}
	return full, true
}

// Plan is one that an agent proposed as its turn ended. It is content, so no Reader keeps it.
type Plan struct {
	Markdown string
	At       time.Time // when that turn ended
}

var errNoPlan = errors.New("the last turn did not end in a plan")

// EndsTurnsInPlans is true for an agent whose plans only its log tells.
func (s Signals) EndsTurnsInPlans() bool { return s.closingPlan != nil }

// ClosingPlan reads the plan in which the session's last turn ended. It fails if another turn has begun, or the log does not answer.
func (s Signals) ClosingPlan(r hooks.Record) (Plan, error) {
	if s.closingPlan == nil || r.Log == "" {
		return Plan{}, errNoPlan
	}
	plan, err := stall.Do(r.Log, func() (Plan, error) { return s.closingPlan(r) })
	if err == nil && strings.TrimSpace(plan.Markdown) == "" {
		err = errNoPlan
	}
	return plan, err
}
