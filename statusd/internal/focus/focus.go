// Package focus knows whether the user is looking at a session, and which session
// a jump goes to.
package focus

import (
	"cmp"
	"context"
	"slices"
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

// View is a process on this machine through which a session may be seen.
type View struct {
	Target  terminal.Target
	Showing bool // the session is what that process shows now
}

// Far returns the views of a session on another machine.
type Far func(context.Context, status.Session) []View

// Check finds the sessions that the user is looking at now.
func Check(ctx context.Context, far Far, sessions ...status.Session) Looks {
	return (&checker{far: far}).check(ctx, sessions...)
}

// checker makes repeated checks cheaper.
type checker struct {
	far    Far
	survey *terminal.Survey
}

func (c *checker) check(ctx context.Context, sessions ...status.Session) (f Looks) {
	ctx, cancel := context.WithTimeout(ctx, checkLimit)
	defer cancel()
	c.survey = cmp.Or(c.survey, new(terminal.Survey)).Next()
	// A host that is slow to answer must not use up the time of this machine's sessions.
	for _, session := range slices.SortedStableFunc(slices.Values(sessions), func(a, b status.Session) int { return cmp.Compare(a.Host, b.Host) }) {
		var views []View
		if target, err := Target(session); err == nil {
			views = []View{{target, true}}
		} else if session.Host != "" {
			views = c.far(ctx, session)
		}
		if slices.ContainsFunc(views, func(v View) bool { return c.look(ctx, v, &f) }) {
			f.Looked = append(f.Looked, session)
		}
	}
	f.late = ctx.Err() != nil
	return f
}

// look reports whether the user is looking at a view, and otherwise notes where a change would show.
func (c *checker) look(ctx context.Context, v View, f *Looks) bool {
	switch look := c.survey.Look(ctx, v.Target); {
	case look.Looking && v.Showing:
		return true
	case !hearsTerminals && c.survey.Behind(ctx, v.Target):
		f.windowed = true // its terminals would only call for a poll
	default:
		f.inputs, f.outputs = append(f.inputs, look.Inputs...), append(f.outputs, look.Outputs...)
		f.painters = append(f.painters, look.Painters...)
		f.windowed = f.windowed || look.Windowed
	}
	return false
}

// unseen reports whether a look at the session would change anything.
func unseen(s status.Session) bool {
	_, err := Target(s)
	return (err == nil || s.Host != "") && (s.Light == status.Stopped || s.Episode != "" && s.State != status.Idle && s.LookedAt.Before(s.Since))
}
