package panel

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentlight/internal/status"
)

const (
	// A request that takes another's place within swapWithin takes no raw key
	// for readFor: one that was meant for the first must not approve it unread.
	swapWithin, readFor = time.Second, 500 * time.Millisecond
	lookEvery           = 2 * time.Second
	typingPause         = time.Second
)

// agents is the state of the first tab.
type agents struct {
	status.Snapshot
	// chosen is the selected session as last seen. The selection stays with it
	// when rows move, and does not pass to a neighbour when it leaves.
	chosen      status.Session
	top         int  // the first row in view
	answering   bool // every key goes to the chosen session
	settledAt   time.Time
	unreadUntil time.Time
	// typingUntil is when keys count as commands again, after answering was cut short.
	typingUntil time.Time

	previews map[string]preview
	looking  bool
	lookedAt time.Time
}

// preview is a session's location, its task's title and one line of its request or its pane. It lives only in memory.
type preview struct {
	of                    moment
	location, title, line string
}

// moment tells one state of a session from the next.
type moment struct {
	state   status.State
	episode string
}

func momentOf(s status.Session) moment { return moment{s.State, s.Episode} }

type previewsMsg map[string]preview

func (a *agents) index() int {
	return slices.IndexFunc(a.Sessions, func(s status.Session) bool { return s.ID == a.chosen.ID })
}

func (a *agents) update(snapshot status.Snapshot, now time.Time) {
	listed := a.Sessions
	a.Snapshot = snapshot
	a.Sessions = snapshot.ByAttention()
	i := a.index()
	if i < 0 {
		if a.answering {
			a.typingUntil = now.Add(typingPause)
		}
		a.answering = false
		if a.chosen.ID == "" {
			a.move(0)
		} else if at := slices.IndexFunc(a.Sessions, func(s status.Session) bool { return succeeds(s, a.chosen, listed) }); at >= 0 {
			a.choose(a.Sessions[at].ID)
		}
		return
	}
	before, after := a.chosen, a.Sessions[i]
	a.chosen = after
	if momentOf(before) == momentOf(after) {
		return
	}
	if after.Light == status.Stopped || after.Light == status.Off {
		a.settledAt = time.Time{} // the next request belongs to another turn
	} else if before.Light == status.Waiting {
		a.settledAt = now
	}
	if after.Light == status.Waiting && now.Sub(a.settledAt) < swapWithin {
		a.unreadUntil = now.Add(readFor)
	}
	if before.Light != after.Light {
		// The end of a request is the user's own doing; any other change may come in mid-word.
		if a.answering && before.Light != status.Waiting {
			a.typingUntil = now.Add(typingPause)
		}
		a.answering = false
	}
}

// succeeds reports whether a row that was not listed before stands for the same program as one that has
// left. So it is when an agent's first hook replaces the row that its screen made.
func succeeds(row, left status.Session, listed []status.Session) bool {
	for name, id := range left.Pane { // a hook knows more of them than a screen does
		if row.Pane[name] != id {
			return false
		}
	}
	return row.Agent == left.Agent && row.Cwd == left.Cwd && row.Host == left.Host && len(left.Pane) > 0 &&
		!slices.ContainsFunc(listed, func(s status.Session) bool { return s.ID == row.ID })
}

func (a *agents) move(by int) {
	if len(a.Sessions) == 0 {
		return
	}
	to := 0
	if i := a.index(); i >= 0 {
		to = min(max(i+by, 0), len(a.Sessions)-1)
	}
	a.choose(a.Sessions[to].ID)
}

func (a *agents) choose(id string) {
	for _, s := range a.Sessions {
		if s.ID == id && id != a.chosen.ID {
			a.chosen, a.answering, a.settledAt, a.unreadUntil = s, false, time.Time{}, time.Time{}
		}
	}
}

// nextWaiting selects the waiting session after the chosen one, wrapping round.
func (a *agents) nextWaiting() bool {
	from := a.index()
	for step := range a.Sessions {
		if s := a.Sessions[(from+1+step)%len(a.Sessions)]; s.Light == status.Waiting {
			a.choose(s.ID)
			return true
		}
	}
	return false
}

// look reads the panes of the rows in view: once for each state, and again and
// again while the agent works or waits.
func (m *model) look() tea.Cmd {
	a := &m.agents
	if m.tab != agentsTab || a.looking {
		return nil
	}
	due := m.now().Sub(a.lookedAt).Abs() >= lookEvery
	var rows []status.Session
	for _, s := range a.inView(m.height) {
		known, ok := a.previews[s.ID]
		// A turn's last message and its title can come just after its end.
		changing := s.Light == status.Waiting || s.Light == status.Working || m.now().Sub(s.Since) < 2*lookEvery
		if !ok || known.of != momentOf(s) || due && s.Host == "" && changing {
			rows = append(rows, s)
		}
	}
	if len(rows) == 0 {
		return nil
	}
	a.looking = true
	if due {
		a.lookedAt = m.now()
	}
	return func() tea.Msg {
		previews := previewsMsg{}
		for _, s := range rows {
			found := preview{of: momentOf(s), location: m.store.Location(s)}
			scope := status.AskedOrPane
			if s.State == status.Idle {
				scope = status.Asked
			}
			if s.Host == "" {
				card, _ := m.store.Card(m.ctx, s.Query(scope)) // without one the row shows Why
				found.title, found.line = card.Title, card.Line
			}
			previews[s.ID] = found
		}
		return previews
	}
}

// inView returns at least the rows that fit on the screen.
func (a *agents) inView(height int) []status.Session {
	top := min(a.top, len(a.Sessions))
	return a.Sessions[top:min(top+height, len(a.Sessions))]
}

// saw takes in new previews and forgets those of sessions that left.
func (a *agents) saw(fresh previewsMsg) {
	for _, s := range a.Sessions {
		if _, ok := fresh[s.ID]; !ok {
			if old, ok := a.previews[s.ID]; ok {
				fresh[s.ID] = old
			}
		}
	}
	a.previews, a.looking = fresh, false
}
