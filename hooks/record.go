package hooks

import (
	"strconv"
	"time"

	"agentlight/internal/pane"
	"agentlight/internal/proc"
	"agentlight/internal/status"
)

const recordVersion = 1

// Record is what the hooks have said of one session. It holds facts, not a
// state: that is for the resolver, which has other evidence too.
type Record struct {
	Version int    `json:"version"`
	Agent   string `json:"agent"`
	Session string `json:"session"` // the agent's own id
	// Place is set if the session's usual id was taken: by the same conversation
	// in another terminal, or by another session with the same hash.
	Place string `json:"place,omitempty"`
	Cwd   string `json:"cwd,omitempty"`
	Log   string `json:"log,omitempty"`  // the agent's own log of the session
	Home  string `json:"home,omitempty"` // the agent's config folder
	Salt  uint32 `json:"salt,omitempty"`

	// Process is the terminal program. If that is unsure, it is one of Candidates.
	Process    proc.ID   `json:"process,omitzero"`
	Candidates []proc.ID `json:"candidates,omitempty"`
	Runner     proc.ID   `json:"runner,omitzero"`     // runs the tools, if Process does not
	Namespace  string    `json:"namespace,omitempty"` // in which those pids hold
	Unseen     proc.ID   `json:"-"`                   // see SeenFrom
	Pane       pane.IDs  `json:"pane,omitempty"`
	Headless   bool      `json:"headless,omitempty"`
	// Lapses marks an agent that may drop a turn or a session without a word.
	Lapses bool `json:"lapses,omitempty"`

	Started Millis `json:"started"`
	Updated Millis `json:"updated"`
	Ended   bool   `json:"ended,omitempty"` // kept for a while, so that late events find it

	Context Context `json:"context,omitzero"`
	Name    string  `json:"name,omitempty"` // one that the user gave it, never one that a model wrote

	Turn     Turn      `json:"turn,omitzero"`
	Calls    []Call    `json:"calls,omitempty"`
	Requests []Request `json:"requests,omitempty"` // oldest first
	// Finished holds the turn's last ended calls, and Unclaimed the requests that
	// seem to be theirs, but may be those of a later call with the same input.
	Finished  []Call    `json:"finished,omitempty"`
	Unclaimed []Request `json:"unclaimed,omitempty"`
	Answered  Millis    `json:"answered,omitempty"` // when a request was last settled
	// Past holds the last requests that have left Requests, so that a dialog on a screen can be matched with its own.
	Past      []Request `json:"past,omitempty"`
	Subagents []string  `json:"subagents,omitempty"`
	Awaited   []string  `json:"awaited,omitempty"`  // the subagents that an open call waits for, and that end with the turn
	Rested    Millis    `json:"rested,omitempty"`   // when the agent last came back to its prompt from a turn that no hook opened
	Handback  Millis    `json:"handback,omitempty"` // when a subagent last ended
	Noticed   Millis    `json:"noticed,omitempty"`  // the last notification of an unknown kind
	Report    Report    `json:"report,omitzero"`    // set instead of all that by `agentlight report`
}

// ID is the session's id in agentlight.
func (r Record) ID() string {
	if r.Place != "" {
		return status.ID(r.Agent, r.Session+"\x00"+r.Place)
	}
	return status.ID(r.Agent, r.Session)
}

// PlaceOf is the Place of a session that the process holds.
func PlaceOf(process proc.ID) string {
	return strconv.Itoa(process.PID) + "-" + strconv.FormatInt(process.Start, 10)
}

// In reports whether the record's pids hold in the given pid namespace.
func (r Record) In(namespace string) bool { return r.Namespace == "" || r.Namespace == namespace }

// SeenFrom returns the record as it holds in a pid namespace. Pids of another
// name nothing there, or a stranger, so they are left out; Process moves to Unseen.
func (r Record) SeenFrom(namespace string) Record {
	if !r.In(namespace) {
		r.Unseen, r.Process, r.Runner, r.Candidates = r.Process, proc.ID{}, proc.ID{}, nil
	}
	return r
}

// Reported tells a script's record from an agent's.
func (r Record) Reported() bool { return r.Report.State != "" }

// Turn is the latest turn.
type Turn struct {
	Opened Millis `json:"opened,omitempty"` // 0 if its start was not seen
	// Active is the last event that proves the turn was running. The end of a
	// tool is not one: it can trail an interrupt.
	Active     Millis       `json:"active,omitempty"`
	Closed     Millis       `json:"closed,omitempty"`
	Outcome    status.State `json:"outcome,omitempty"`
	Cause      status.Cause `json:"cause,omitempty"`
	ResetsAt   Millis       `json:"resets_at,omitempty"`
	ID         string       `json:"id,omitempty"`         // as named by the event that closed it
	After      string       `json:"after,omitempty"`      // the id of the turn before, whose tool hooks may still land
	Compacting bool         `json:"compacting,omitempty"` // the turn is only a compaction
	Refused    bool         `json:"refused,omitempty"`    // a stop now would be a denial's doing
	// Limited is when the agent began to retry after a usage limit, and Retried its last try, or 0 while it waits for the next.
	Limited Millis `json:"limited,omitempty"`
	Retried Millis `json:"retried,omitempty"`
	// Resumed is the last tool hook of a call that was told after Closed. Either the turn went on, or the hook was late.
	Resumed Millis `json:"resumed,omitempty"`
}

// Open reports whether the hooks have begun a turn and not ended it.
func (t Turn) Open() bool { return t.Active != 0 && t.Closed == 0 }

// Call is a tool call that has not ended.
type Call struct {
	ID        string `json:"id"` // the agent's, or else the digest
	Tool      string `json:"tool,omitempty"`
	Digest    string `json:"digest,omitempty"`
	Actor     string `json:"actor,omitempty"`
	Elsewhere bool   `json:"elsewhere,omitempty"` // it names a folder to run in, which its request will not repeat
	Delegates bool   `json:"delegates,omitempty"`
	Asked     bool   `json:"asked,omitempty"` // a request has listed it
	Ended     Millis `json:"ended,omitempty"`
}

// Request is a dialog that no hook has seen settled.
type Request struct {
	ID     string      `json:"id"`
	At     Millis      `json:"at"`
	Kind   status.Kind `json:"kind"`
	Tool   string      `json:"tool,omitempty"`
	Digest string      `json:"digest,omitempty"`
	// Wording is a digest of what the dialog says, for a request that has no Digest. It tells apart those that open together.
	Wording string `json:"wording,omitempty"`
	Actor   string `json:"actor,omitempty"`
	// Calls are those that may have asked. The end of the last one settles it.
	Calls []string `json:"calls,omitempty"`
	// Left is when it went to Record.Past. Dropped means that no answer was seen: it went with its turn or subagent.
	Left    Millis `json:"left,omitempty"`
	Dropped bool   `json:"dropped,omitempty"`
}

// Episode names the request as a row does.
func (q Request) Episode() string { return "request-" + status.Hash(q.ID) }

// Report is a state that a script gave outright.
type Report struct {
	State    status.State `json:"state"`
	Kind     status.Kind  `json:"kind,omitempty"`
	Since    Millis       `json:"since"`
	ResetsAt Millis       `json:"resets_at,omitempty"`
}

// Millis is a time in milliseconds since 1970, and 0 for none.
type Millis int64

// MillisOf converts a time.
func MillisOf(t time.Time) Millis {
	if t.IsZero() {
		return 0
	}
	return Millis(t.UnixMilli())
}

// Time converts m, in UTC. One that JSON could not write counts as none.
func (m Millis) Time() time.Time {
	const year9999 = 253370764800000
	if m <= 0 || m > year9999 {
		return time.Time{}
	}
	return time.UnixMilli(int64(m)).UTC()
}
