package status

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"agentlight/internal/pane"
	"agentlight/internal/proc/procid"
)

// Session is one row of the list. Names from outside are already cleaned of
// control characters, except in Cwd and Pane, which are exact.
type Session struct {
	ID        string `json:"id"`
	Agent     string `json:"agent"`
	AgentName string `json:"agent_name"` // for people: "Claude Code"
	State     State  `json:"state"`
	Light     Light  `json:"light"` // Off once a stopped session was seen
	Kind      Kind   `json:"kind,omitempty"`
	Cause     Cause  `json:"cause,omitempty"`
	Tool      string `json:"tool,omitempty"`
	// Name is what every surface shows first. No two rows have the same.
	Name    string `json:"name"`
	Repo    string `json:"repo,omitempty"`   // the git repository's name, also in a worktree
	Branch  string `json:"branch,omitempty"` // or the start of the commit, if none is checked out
	Project string `json:"project"`
	Alias   string `json:"alias,omitempty"`
	Cwd     string `json:"cwd"`
	Host    string `json:"host,omitempty"` // empty on this machine
	PID     int    `json:"pid,omitempty"`
	// Since is when the request opened, the turn stopped, or the running turn began.
	Since    time.Time `json:"since"`
	ResetsAt time.Time `json:"resets_at,omitzero"`
	Source   Source    `json:"source"`
	Why      string    `json:"why"`
	Rule     string    `json:"rule,omitempty"` // the screen rule behind the state
	// Unsure means that the state may be stale and nothing can tell. Why then says what is missing.
	Unsure bool `json:"unsure,omitempty"`
	// Sources lists every source that agrees on a request or a stop.
	Sources []Source `json:"sources,omitempty"`
	// Episode names the open request, or the stop. It is empty in other states.
	Episode string `json:"episode,omitempty"`
	// RanSeconds is the length of the turn that stopped, where its start is known.
	RanSeconds   int       `json:"ran_seconds,omitempty"`
	Seen         bool      `json:"seen,omitempty"`
	LookedAt     time.Time `json:"looked_at,omitzero"` // the user's last look, in any state
	SnoozedUntil time.Time `json:"snoozed_until,omitzero"`
	NoticedAt    time.Time `json:"noticed_at,omitzero"` // the agent's last notification of a kind that we do not know
	// ContextPercent is how full the context window is, and Model the model's name, where they are known.
	ContextPercent *int     `json:"context_percent,omitempty"`
	Model          string   `json:"model,omitempty"`
	Headless       bool     `json:"headless,omitempty"`
	Pane           pane.IDs `json:"pane,omitempty"`
	// Process is the terminal program. It is zero when that is not known for sure.
	Process procid.ID `json:"-"`
}

// Compare orders sessions most urgent first, then sure before unsure, then longest in their state first.
func Compare(a, b Session) int {
	return cmp.Or(cmp.Compare(a.urgency(), b.urgency()), compareDoubt(a, b), a.Since.Compare(b.Since), cmp.Compare(a.ID, b.ID))
}

func compareDoubt(a, b Session) int { return cmp.Compare(a.DoubtMark(), b.DoubtMark()) }

// urgency puts a seen stop after everything that drives the light.
func (s Session) urgency() int {
	rank := slices.Index(States, s.State)
	if s.Light == Off {
		rank += len(States)
	}
	return rank
}

// ID makes a session id: the agent's name and a hash of the whole key, which
// is the agent's own id for the session.
func ID(agent, key string) string { return agent + "-" + Hash(key) }

// Hash returns eight hex digits of 64-bit FNV-1a, folded.
func Hash(s string) string {
	sum := uint64(14695981039346656037)
	for i := range len(s) {
		sum = (sum ^ uint64(s[i])) * 1099511628211
	}
	return strconv.FormatUint(1<<32|(sum>>32^sum&0xffffffff), 16)[1:]
}
