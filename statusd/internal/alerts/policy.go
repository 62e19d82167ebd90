package alerts

import (
	"iter"
	"maps"
	"slices"

	"agentlight/internal/status"
	"agentlight/internal/watch"
	"agentlight/statusd/internal/inbox"
)

// remembered is how many episodes of a session are known again when they come back.
const remembered = 4

// Policy remembers what was announced and what is due. The zero value is ready
// for use. Each call costs the same however many sessions there are.
type Policy struct {
	world    World
	now      Clock
	tracks   map[string]*track
	requests map[*track]bool // the sessions that wait
	held     map[*track]bool // the sessions whose push waits for the user to leave
	departed []*track        // those of them that have no row any more, oldest first
	// outOfSight maps to its host each session that has a message on the phone, and may have no row for now.
	outOfSight  map[string]string
	owed        map[string]owedPush // by session: what is held, or was when the session went out of sight
	owedChanged bool                // since it was saved
	pill        pill
	steady      map[string]bool
	queue       watch.Queue[*alert]
	budgets     [channels]budget
	rulings     []Ruling
}

// track is one session.
type track struct {
	session   status.Session
	recent    []*episode // oldest first
	open      *episode
	pending   [channels]*alert
	live      [channels]bool // announced, and so to be withdrawn
	onPill    bool
	elsewhere bool // the user was not looking when last asked
}

type episode struct {
	inbox.Episode
	decided [channels]bool
	held    bool           // by do-not-disturb
	spared  [channels]bool // because the user seemed to be looking
}

// Observe takes the rows that changed. With first set, they are what was found at start.
func (p *Policy) Observe(now Clock, world World, changes []status.Change, first bool) []Ruling {
	was := p.world
	p.now, p.world, p.steady = now, world, steadyHosts(was.Hosts, world.Hosts)
	if p.tracks == nil {
		p.tracks, p.requests, p.held = map[string]*track{}, map[*track]bool{}, map[*track]bool{}
		p.outOfSight = map[string]string{}
	}
	if p.owed == nil {
		p.owed = map[string]owedPush{}
	}
	for _, change := range changes {
		if change.After.ID == "" {
			p.leave(change.Before.ID)
		} else {
			p.change(change, first)
		}
	}
	p.settleOutOfSight(was.Hosts)
	if !first {
		p.followUser(was)
	}
	return p.Tick(now)
}

// followUser acts on the user's leaving and return, and on the end of do-not-disturb.
func (p *Policy) followUser(was World) {
	if !holdsPush(p.world) {
		p.releasePushes()
	}
	switch {
	case p.world.Away && !was.Away:
		p.endPill(PillTimedOut)
		// The pane that had the focus may have had nobody in front of it.
		for _, t := range byUrgency(maps.Keys(p.requests)) {
			for _, c := range []Channel{Desktop, Push, Webhook, Command} {
				if t.open.spared[c] {
					t.open.spared[c] = false
					p.schedule(t, c)
				}
			}
		}
	case was.Away && !p.world.Away && p.offers(PopIn):
		p.sumUp()
	}
	if was.DoNotDisturb && !p.world.DoNotDisturb {
		for _, t := range byUrgency(maps.Keys(p.requests)) {
			if t.open.held && !t.onPill {
				if p.offers(PopIn) {
					p.schedule(t, PopIn)
				}
				p.schedule(t, Desktop)
			}
			t.open.held = false
		}
	}
}

func byUrgency(tracks iter.Seq[*track]) []*track {
	return slices.SortedFunc(tracks, func(a, b *track) int { return status.Compare(a.session, b.session) })
}

func (p *Policy) change(c status.Change, first bool) {
	s := c.After
	t := p.tracks[s.ID]
	if t == nil {
		t = &track{}
		p.tracks[s.ID] = t
		if c.Before.ID != "" { // a service that starts again is told of only some rows
			p.change(status.Change{After: c.Before}, true)
		}
	}
	before := t.session
	t.session = s
	open := t.open
	began := p.follow(t)
	if s.State == status.AwaitingInput {
		p.requests[t] = true
	} else {
		delete(p.requests, t)
	}
	if t.open != open || s.Light != before.Light || Quiet(s.SnoozedUntil, p.now.Wall) {
		p.takeOffPill(t)
	}
	p.pill.changed = p.pill.changed || t.onPill
	if s.LookedAt.After(before.LookedAt) && t.open != nil && t.open.LookedAt(s) {
		p.withdraw(t, whySeen, Desktop)
		p.takeOffPill(t)
		if !p.requests[t] {
			p.dropHeld(t, whySeen)
		}
	}
	if Quiet(s.SnoozedUntil, p.now.Wall) {
		p.withdraw(t, whySnoozed, Desktop, Push, Webhook)
	}
	lit := s.Light != before.Light && s.Light == status.Working
	if lit || s.LookedAt.After(before.LookedAt) { // a look, a prompt or an answer shows that they have been there since
		t.elsewhere = false
	}
	owed := before.ID == "" && p.takeOwed(t)
	resumed := before.Light == status.Waiting // by the user's own answer
	if !began && (!lit || resumed) {
		if s.Light == status.Off || lit {
			p.cancel(t, whyMovedOn, PopIn)
		}
		return
	}
	replay := p.replay(before, s, first)
	for channel := range channels {
		switch {
		case !p.offers(channel), t.open == nil && channel != PopIn, t.open != nil && t.open.decided[channel]:
		case channel == reminder:
			if p.requests[t] { // also for old news, which would else never be told
				p.schedule(t, reminder)
			}
		case replay == "", channel == Push && (owed || mayHaveBeenMissed(p.world, s, replay)):
			p.schedule(t, channel)
		case t.open == nil || s.Light == status.Off:
			// Sessions at work or long seen would only flood the log at each start.
		default:
			p.decide(t, channel, Skip, replay)
		}
	}
}

// follow brings the track's open episode up to date, and reports whether
// one began or came back.
func (p *Policy) follow(t *track) bool {
	s := t.session
	if t.open != nil && (t.open.Named(s) || t.open.TakenOverBy(s)) {
		t.open.Join(s)
		return false
	}
	if t.open != nil || inbox.HasEpisode(s) {
		p.cancel(t, whyMovedOn, PopIn, Desktop, Push, Webhook, Command, reminder)
		p.dropHeld(t, whyMovedOn)
		// When one request follows another, the old notification stays up: it is
		// still true, and the rate limit may hold back a new one.
		if t.open != nil && (t.open.State != status.AwaitingInput || s.State != status.AwaitingInput) {
			p.withdraw(t, whyAnswered, Desktop, Push, Webhook)
		}
		t.open = nil
	}
	if !inbox.HasEpisode(s) {
		return false
	}
	if at := slices.IndexFunc(t.recent, func(e *episode) bool { return e.Named(s) }); at >= 0 {
		t.open = t.recent[at]
		return true
	}
	t.open = &episode{Episode: inbox.EpisodeOf(s)}
	t.recent = append(t.recent, t.open)
	if len(t.recent) > remembered {
		t.recent = slices.Delete(t.recent, 0, 1)
	}
	return true
}

func (p *Policy) leave(id string) {
	t := p.tracks[id]
	if t == nil {
		return
	}
	delete(p.tracks, id)
	delete(p.requests, t)
	p.takeOffPill(t)
	p.cancel(t, whyLeft, PopIn, reminder)
	// A headless run exits as it finishes, and that is still news.
	if t.session.Headless && t.session.Light == status.Stopped {
		p.limitDeparted(t)
		return
	}
	p.cancel(t, whyLeft, Desktop, Push, Webhook, Command)
	if p.hostIsLost(t.session) {
		delete(p.held, t) // it stays owed
	}
	p.dropHeld(t, whyLeft)
	p.loseSight(t)
	p.withdraw(t, whyLeft, Desktop, Push, Webhook)
}

func (p *Policy) offers(c Channel) bool {
	switch settings := p.world.Settings; c {
	case PopIn:
		return p.world.HasPopIn
	case Push:
		return hasPhone(settings.Push)
	case Webhook:
		return settings.Push.WebhookURL != ""
	case Command:
		return settings.Notify.Command != ""
	case reminder:
		return settings.Notify.RemindAfter > 0
	}
	return true
}

// decide ends the channel's work on the open episode.
func (p *Policy) decide(t *track, c Channel, outcome Outcome, why string) {
	if t.open != nil {
		t.open.decided[c] = true
	}
	if c == Push && !p.held[t] {
		p.forgetOwed(t.session.ID)
	}
	p.say(t, c, outcome, why)
}

// cancel drops what is pending. The episode stays undecided, in case it comes back.
func (p *Policy) cancel(t *track, why string, on ...Channel) {
	for _, c := range on {
		if a := t.pending[c]; a != nil {
			p.unqueue(a)
			if c != reminder {
				p.say(t, c, Skip, why)
			}
		}
	}
}

func (p *Policy) withdraw(t *track, why string, on ...Channel) {
	for _, c := range on {
		if t.live[c] {
			t.live[c] = false
			p.say(t, c, Withdraw, why)
		}
	}
}

func (p *Policy) say(t *track, c Channel, outcome Outcome, why string) {
	p.rulings = append(p.rulings, Ruling{Session: t.session, Channel: c, Outcome: outcome, Why: why})
}
