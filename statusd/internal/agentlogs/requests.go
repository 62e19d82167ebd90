package agentlogs

import (
	"context"
	"errors"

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
