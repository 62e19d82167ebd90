package focus

import "time"

// A Cue is a hint that the user may be looking at something else now.
type Cue int

const (
	// moved is a new active window, a key press, or a new stop or request.
	moved Cue = iota
	// redrawn is output or a new title. A busy pane gives it without end.
	redrawn
)

const (
	// settle keeps a window that is only passed through from counting as seen.
	settle = 300 * time.Millisecond
	// shortestGap and longestGap bound the time between two checks while cues keep coming.
	shortestGap = time.Second
	longestGap  = 8 * time.Second
	// quiet is the pause in redrawing after which the gap is short again.
	quiet = 3 * time.Second
	// pollGap is the time between checks where the system gives no cues.
	pollGap = 3 * time.Second
)

// pace decides when a cue leads to a check.
type pace struct {
	last time.Time     // the last check
	gap  time.Duration // it grows while nothing but redrawing goes on
}

// due returns the time of the check that a cue calls for.
func (p *pace) due(cue Cue, now time.Time) time.Time {
	if cue == moved || now.Sub(p.last) > quiet {
		p.gap = shortestGap
	} else {
		p.gap = min(max(2*p.gap, shortestGap), longestGap)
	}
	if at := p.last.Add(p.gap); at.After(now.Add(settle)) {
		return at
	}
	return now.Add(settle)
}
