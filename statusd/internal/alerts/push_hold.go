package alerts

import (
	"maps"
	"slices"

	"agentlight/internal/status"
)

// This file keeps the phone quiet while the user is at the desk, where the pill and the
// notifications reach them. A held push has no timer: news of the user releases it.

// maxDeparted bounds the held stops of headless runs that have ended. They have
// no pane to look at, so a script's runs would else pile up for the whole day.
const maxDeparted = 5

// holdsPush reports whether ntfy and Pushover wait for the user to leave. A request waits only until its reminder is due.
func holdsPush(w World) bool {
	return w.AtDesk && hasPhone(w.Settings.Push) && !w.Settings.Push.IgnoreFocus
}

// mayHaveBeenMissed reports whether old news may be a push that would have been held, had a
// daemon run or the link to its host been up. It is held now: better twice than never.
func mayHaveBeenMissed(w World, s status.Session, replay string) bool {
	return holdsPush(w) && s.Light != status.Off && (replay == whyAtStart || replay == whyReconnect)
}

func (p *Policy) holdPush(t *track) {
	p.withdraw(t, whyAnswered, Push) // the message of the request before this one, which nothing replaces now
	p.held[t] = true
	p.noteOwed(t)
	p.say(t, Push, Delay, whyAtDesk)
	if p.tracks[t.session.ID] != t {
		p.limitDeparted(t)
	}
}

// releasePushes sends what is held and still matters, the most urgent first.
func (p *Policy) releasePushes() {
	held := byUrgency(maps.Keys(p.held))
	clear(p.held)
	p.departed = nil
	for _, t := range held {
		t.open.spared[Push] = false // else a reminder that found the user looking would follow
		p.advance(p.enqueue(&alert{track: t, channel: Push, cause: whyLeftDesk, began: p.now, due: p.now.Up}), false)
	}
}

// dropHeld gives up the session's push, if it is held.
func (p *Policy) dropHeld(t *track, why string) {
	if p.held[t] {
		delete(p.held, t)
		p.forgetOwed(t.session.ID)
		p.say(t, Push, Skip, why)
	}
}

// limitDeparted takes a session that has lost its row, and keeps to maxDeparted.
func (p *Policy) limitDeparted(t *track) {
	if !p.held[t] {
		return
	}
	if p.departed = append(p.departed, t); len(p.departed) > maxDeparted {
		p.dropHeld(p.departed[0], whyCrowded)
		p.departed = slices.Delete(p.departed, 0, 1)
	}
}
