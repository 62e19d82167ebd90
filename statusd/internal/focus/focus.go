// Package focus knows whether the user is looking at a session, and which session
// a jump goes to.
package focus

import (
	"cmp"
	"context"
	"time"

	"agentlight/internal/status"
	"agentlight/internal/terminal"
)

// checkLimit is short because alerts wait for the answer.
const checkLimit = 2 * time.Second

// Looks is what one look at some sessions found.
type Looks struct {
	Looked []status.Session
	// For the others: the files and the desktop on which a change would show.
	inputs, outputs []string
	painters        []terminal.Painter
	windowed        bool
	late            bool // the time ran out, so all of this may be incomplete
}

// Check finds the sessions that the user is looking at now.
func Check(ctx context.Context, sessions ...status.Session) Looks {
	return new(checker).check(ctx, sessions...)
}

// checker makes repeated checks cheaper.
type checker struct{ survey *terminal.Survey }

func (c *checker) check(ctx context.Context, sessions ...status.Session) (f Looks) {
	ctx, cancel := context.WithTimeout(ctx, checkLimit)
	defer cancel()
	c.survey = cmp.Or(c.survey, new(terminal.Survey)).Next()
	for _, session := range sessions {
		target, err := Target(session)
		if err != nil {
			continue
		}
		if look := c.survey.Look(ctx, target); look.Looking {
			f.Looked = append(f.Looked, session)
		} else if !hearsTerminals && c.survey.Behind(ctx, target) {
			f.windowed = true // its terminals would only call for a poll
		} else {
			f.inputs, f.outputs = append(f.inputs, look.Inputs...), append(f.outputs, look.Outputs...)
			f.painters = append(f.painters, look.Painters...)
			f.windowed = f.windowed || look.Windowed
		}
	}
	f.late = ctx.Err() != nil
	return f
}

// unseen reports whether a look at the session would change anything.
func unseen(s status.Session) bool {
	_, err := Target(s)
	return err == nil && (s.Light == status.Stopped || s.Episode != "" && s.State != status.Idle && s.LookedAt.Before(s.Since))
}
