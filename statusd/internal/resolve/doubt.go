package resolve

import (
	"time"

	"agentlight/internal/status"
)

const (
	// signalLag is how long a key waits for the signal that would make doubt needless, such as the end of a quick tool.
	signalLag = 2 * time.Second
	// doubtAfter is how long a blind state is believed where no key can be noticed.
	doubtAfter = 45 * time.Second
)

// doubt marks a blind verdict as unsure once the user may have ended its state: after a key in the
// session's terminal, or after a while if it has none. While it waits for a key, it returns since when.
func (v *verdict) doubt(e Evidence, c *clock) (awaitsKeyAfter time.Time) {
	if v.blind == "" {
		return time.Time{}
	}
	known := v.since // when the state was last known to hold
	if v.state.Light() == status.Working && e.Record != nil {
		known = latest(known, e.Record.Updated)
	}
	switch {
	case !e.HasTerminal:
		v.unsure = c.passed(known, doubtAfter)
	case e.Typed.After(known):
		v.unsure = c.waited(e.Typed, signalLag)
	default:
		return known
	}
	if v.unsure {
		v.why = v.blind
	}
	return time.Time{}
}

// unlessDialogShows drops a reason for doubt while the screen shows a dialog, since its going will show too.
func (f facts) unlessDialogShows(why string) string {
	if f.screen.State == status.AwaitingInput {
		return ""
	}
	return why
}
