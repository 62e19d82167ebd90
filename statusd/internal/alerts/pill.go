package alerts

import (
	"maps"
	"slices"
	"time"

	"agentlight/internal/status"
)

const (
	maxOnPill = 64
	// pillPatience is how long past its hold a pill may stay before it counts as
	// gone: the pointer may be parked on it, or the pop-in may hang.
	pillPatience = time.Minute
)

// PillEnd says how a pill left the screen.
type PillEnd int

// The ways to leave.
const (
	PillTimedOut  PillEnd = iota // or a click on it jumped
	PillDismissed                // by a right click
	PillFailed                   // it could not be shown
)

// pill is what the pop-in shows: the sessions announced within one hold.
type pill struct {
	tracks  []*track      // oldest first
	serial  int           // goes up with each announcement
	ends    time.Duration // at the latest
	changed bool
}

// Pill returns the pill's sessions, most urgent first, if they changed since the
// last call. Its serial goes up whenever the pill should appear, or hold anew.
func (p *Policy) Pill() (sessions []status.Session, serial int, changed bool) {
	changed, p.pill.changed = p.pill.changed, false
	if changed {
		for _, t := range byUrgency(slices.Values(p.pill.tracks)) {
			sessions = append(sessions, t.session)
		}
	}
	return sessions, p.pill.serial, changed
}

// PillLeft tells that the pill with that serial has left the screen.
func (p *Policy) PillLeft(now Clock, serial int, how PillEnd) []Ruling {
	p.now = now
	if serial == p.pill.serial {
		p.endPill(how)
	}
	return p.Tick(now)
}

// rank orders what competes for the pill: work, then stops, then requests.
func rank(t *track) int {
	return slices.Index([]status.Light{status.Working, status.Stopped, status.Waiting}, t.session.Light)
}

// outranked reports whether the pill is kept for something more urgent than t.
// An open request keeps it even while no pill is up, unless the user silenced that request.
func (p *Policy) outranked(t *track) bool {
	if p.requests[t] {
		return false
	}
	for request := range p.requests {
		if p.silenced(request.session) == "" {
			return true
		}
	}
	return slices.ContainsFunc(p.pill.tracks, func(shown *track) bool { return rank(shown) > rank(t) })
}

// announceOnPill shows t beside others of its rank, and in place of the less urgent.
func (p *Policy) announceOnPill(t *track, why string) {
	for _, shown := range slices.Clone(p.pill.tracks) {
		if rank(shown) < rank(t) || shown.open == nil {
			p.takeOffPill(shown)
		}
	}
	p.putOnPill(t, why)
}

// sumUp shows every open request and unseen stop on one pill.
func (p *Policy) sumUp() {
	for _, t := range byUrgency(maps.Values(p.tracks)) {
		if t.open == nil || t.session.Light == status.Off || len(p.pill.tracks) == maxOnPill {
			continue
		}
		switch p.objection(&alert{track: t, channel: PopIn, cause: whyReturned, began: p.now, due: p.now.Up}) {
		case "":
			p.unqueue(t.pending[PopIn])
			p.putOnPill(t, whyReturned)
		case whyDisturb:
			t.open.held = true
		}
	}
}

// putOnPill makes the pill the one means by which the desktop tells of t.
func (p *Policy) putOnPill(t *track, why string) {
	p.takeOffPill(t)
	if len(p.pill.tracks) == maxOnPill {
		p.release(p.pill.tracks[0], PillTimedOut)
	}
	t.onPill = true
	p.pill = pill{append(p.pill.tracks, t), p.pill.serial + 1, p.now.Up + p.world.Settings.Popin.Hold + pillPatience, true}
	p.withdraw(t, whyOnPill, Desktop)
	p.decide(t, PopIn, Announce, why)
	if waiting := t.pending[Desktop]; waiting != nil {
		p.unqueue(waiting)
		if p.requests[t] {
			p.say(t, Desktop, Delay, whyOnPill)
		} else {
			p.decide(t, Desktop, Skip, whyOnPill)
		}
	}
}

func (p *Policy) takeOffPill(t *track) {
	if t.onPill {
		t.onPill, p.pill.changed = false, true
		p.pill.tracks = slices.DeleteFunc(p.pill.tracks, func(shown *track) bool { return shown == t })
	}
}

func (p *Policy) endPill(how PillEnd) {
	for _, t := range slices.Clone(p.pill.tracks) {
		p.release(t, how)
	}
}

// release takes t off the pill, and hands it to a notification if it needs one.
func (p *Policy) release(t *track, how PillEnd) {
	p.takeOffPill(t)
	switch {
	case how == PillFailed:
		p.schedule(t, Desktop).cause = whyStandIn
	case !p.requests[t]:
	case how == PillDismissed:
		p.decide(t, Desktop, Skip, whyDismissed)
	default:
		// Its second of delay also lets a jump from the pill arrive first.
		p.schedule(t, Desktop).cause = whyPillLeft
	}
}
