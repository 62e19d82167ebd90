package resolve

import (
	"cmp"
	"time"

	"agentlight/internal/pane"
	"agentlight/internal/proc/procid"
	"agentlight/internal/status"
)

// Evidence is all that is known of one row.
type Evidence struct {
	ID string
	// Record is nil for a program that only a terminal has seen.
	Record       *Record
	Logs         Logs
	Observations []Observation
	// Remote is the row as another machine resolved it. Only marks apply to it.
	Remote     *status.Session
	Repository Repository // of Folder
	Mark       Mark

	// Gone is true once the session's process has ended, and RunnerGone once the one that ran its tools has.
	Gone, RunnerGone bool
	// MayBeGone is true once one of several terminals has closed, any of which may have been the session's.
	MayBeGone bool
	// Suspended is true while Process is stopped, as by Ctrl-Z.
	Suspended   bool
	HasTerminal bool // of Process
	// ClientPane is the pane of Logs.Client.
	ClientPane pane.IDs
	StopHook   StopHook
	// Origin is nil until it has been looked up. See Result.NeedsOrigin.
	Origin *Origin

	// ChildWorks is true while a run that this session started, and that has no row of its own, is in a turn.
	ChildWorks bool
	// ChildStarted is the start of the last such run that still lives, and may not have sent a hook yet.
	ChildStarted time.Time
	// Typed is the time of a key in the terminal of Process, or zero. See Result.AwaitsKeyAfter.
	Typed time.Time

	// AnnouncedUntil: an earlier row for this terminal already announced everything up to this time.
	AnnouncedUntil time.Time
	// HeldUntil is the last time at which Result.Held was true.
	HeldUntil    time.Time
	Answers      map[string]Answer // from the last Result
	Open         []string          // likewise
	ClockChanges []ClockChange     // oldest first
}

// Over is true if the session has ended, and no terminal shows its program any more.
func (e Evidence) Over() bool {
	r := e.Record
	return e.Remote == nil && (r != nil && e.Gone || (r == nil || r.Ended) && len(e.Observations) == 0)
}

// Folder is where a session of this machine works.
func (e Evidence) Folder() (folder string) {
	if e.Record != nil {
		folder = e.Record.Cwd
	}
	for _, o := range e.Observations {
		folder = cmp.Or(folder, o.Cwd)
	}
	return folder
}

// Process is the terminal program that takes the session's keys. It is zero if that is not known for sure.
func (e Evidence) Process() procid.ID {
	process := e.Logs.Client()
	if e.Record != nil {
		process = cmp.Or(process, e.Record.Process)
	}
	for _, o := range e.Observations {
		process = cmp.Or(process, o.Process)
	}
	return process
}

// Record is what the hooks have said of a session. A time is zero where they have said nothing.
type Record struct {
	Agent, AgentName string
	Session          string // the agent's own id
	Cwd              string
	Name             string // see Logs
	Context          Context
	Process          procid.ID
	// Watched is true if a process is known, or at least suspected, whose end would end the session.
	Watched  bool
	Pane     pane.IDs
	Headless bool
	// Lapses marks an agent that may drop a turn or a session with no event, as editors do.
	Lapses bool
	// TellsAnswers marks an agent that has a hook for the moment at which a request is answered.
	TellsAnswers bool

	Started, Updated time.Time
	Ended            bool

	Turn      Turn
	Tools     []string  // of the calls that have not ended, oldest first
	Requests  []Request // that no hook has seen answered, oldest first
	Doubtful  []Request // that look answered, but the hook which says so may be a late one of an earlier call
	Answered  time.Time // when a hook last saw a request answered
	Past      []Request // the last ones that a hook has ended
	Rested    time.Time // when the agent last came back to its prompt from a turn that no hook opened
	Subagents []string  // the ids of those that run
	Handback  time.Time // when a subagent last ended
	Noticed   time.Time // the last notification of an unknown kind
	Report    Report    // set instead of all that by `agentlight report`
}

func (r Record) reported() bool { return r.Report.State != "" }

// Turn is the latest turn that the hooks saw.
type Turn struct {
	Opened     time.Time // zero if its start was not seen
	Active     time.Time // the last event that proves it was running
	Closed     time.Time
	Outcome    status.State
	Cause      status.Cause
	ResetsAt   time.Time
	Compacting bool // the turn is only a compaction
	Refused    bool // the user denied a request, which ends the turn unless another event follows
	Retry      Retry
	Resumed    time.Time // a tool's hook after Closed: either the turn went on, or the hook was late
}

// Retry is a run of model calls that a usage limit refused, and that the agent tries again by itself.
type Retry struct {
	Since time.Time // zero if there is none
	Next  time.Time // when the next try is due or was made; zero while the agent waits for an unknown time
}

// RetryTakes is how long after its time a try may still be refused. Silence beyond that means that it was accepted.
const RetryTakes = 10 * time.Second

// Refused adds a refusal after which the agent waits for the given time.
func (r Retry) Refused(at time.Time, wait time.Duration) Retry {
	if r.Since.IsZero() || at.Sub(r.Next) > RetryTakes {
		r.Since = at
	}
	r.Next = at.Add(wait)
	return r
}

func (t Turn) open() bool { return !t.Active.IsZero() && t.Closed.IsZero() }

// Request is a dialog that a hook announced.
type Request struct {
	ID, Episode string
	At          time.Time
	Kind        status.Kind
	Tool        string
	Actor       string // the subagent that asks, if one does
	// Left is when a hook ended it. Dropped means that it went with its turn or subagent, and no answer was seen.
	Left    time.Time
	Dropped bool
}

// Report is a state that a script gave outright.
type Report struct {
	State           status.State
	Kind            status.Kind
	Since, ResetsAt time.Time
}

// Logs is what an agent's own files say of one session, in a form common to all agents.
type Logs struct {
	Current OwnStatus
	End     End
	// Began is the last start of a turn in the log, which no hook may have seen. Chained is the
	// start of the first of several turns that the agent ran back to back, as for a goal.
	Began, Chained time.Time
	// Hold is how long after a finish the agent may still go on by itself.
	Hold  time.Duration
	Retry Retry
	// FailureLag is how long after the hook that took the turn for interrupted another may yet say that it failed.
	FailureLag time.Duration
	// Subagents is set if the log knows each subagent by its id, and then replaces what the hooks have counted.
	Subagents *Subagents
	// SeesAnswers means that the files, or a process, will show the answer to each open request.
	SeesAnswers bool
	// MissesCancel means that the running turn can be cancelled with no hook and no line in the files.
	MissesCancel bool
	// MissesRequest means that a call which seems to run may be waiting for the user's approval.
	MissesRequest bool
	// Starting is set for a program that has not got as far as a session. It is when that wait began.
	Starting time.Time
	// Name is the name that the user gave the session. It is never one that a model wrote.
	Name    string
	Context Context
	// Clients are the terminal programs that show a session which runs elsewhere. The first
	// takes its keys if Steered is set. Detached means that none is attached.
	Clients           []procid.ID
	Steered, Detached bool
	// Answered is when the user last answered: no earlier request is still open.
	Answered time.Time
	// Settled holds single requests that are known to be answered, by id.
	Settled map[string]Answer
	// Unattended means that permission requests go to a reviewer that is no person.
	Unattended bool
	// Left means that the user has moved on to another session in the same process.
	Left bool
	// Joined means that the session is a subagent, and its parent's row stands for it.
	Joined bool
	// ResetsAt is the end of the usage limit, should the session have hit it.
	ResetsAt time.Time
}

// Subagents is what a log says of a session's subagents.
type Subagents struct {
	Running  []string
	Handback time.Time // when one last ended
}

// Client is the program that takes the keys for a session which runs elsewhere, or zero.
func (l Logs) Client() procid.ID {
	if !l.Steered || len(l.Clients) == 0 {
		return procid.ID{}
	}
	return l.Clients[0]
}

// OwnStatus is the state that the agent itself gives for a session. State is empty if it gives none.
type OwnStatus struct {
	State status.State
	Kind  status.Kind
	Since time.Time
}

// End is the last end of a turn in the agent's log. State is empty if there is none.
type End struct {
	State status.State
	Cause status.Cause
	At    time.Time
	Asks  status.Kind // set if the turn ended in a dialog
}

// Answer is when and how a request was seen answered.
type Answer struct {
	At     time.Time
	Source status.Source
	// Presumed means that only the end of a turn was seen, and the dialog may still be open.
	Presumed bool
}

// Observation is what one source sees of one program now. It is stored in this form.
type Observation struct {
	Source    status.Source `json:"source"`
	Agent     string        `json:"agent"`
	AgentName string        `json:"agent_name,omitempty"`
	// Session is the id of the row that this is about, if the source knows it.
	// Such an observation never makes a row by itself.
	Session string `json:"session,omitempty"`
	// Process is the program's outermost process. The observation joins the row of
	// the same agent in or below that process, else it is a row of its own, and
	// it ends with the process.
	Process procid.ID `json:"process,omitzero"`
	Cwd     string    `json:"cwd,omitempty"`
	Pane    pane.IDs  `json:"pane,omitempty"`

	State status.State `json:"state"`
	Kind  status.Kind  `json:"kind,omitempty"`
	// Since is when the source first saw this state, or this request.
	Since      time.Time `json:"since"`
	RanSeconds int       `json:"ran_seconds,omitempty"` // how long it worked before it stopped
	Rule       string    `json:"rule,omitempty"`        // empty when no rule matched and State is a fallback
	Why        string    `json:"why,omitempty"`         // a fixed sentence; the source's usual one if empty
	// MovedOn is set if a screen's dialog took the place of one that asked for something else.
	MovedOn bool `json:"moved_on,omitempty"`
	// Moving is true while a screen shows work and keeps changing. Moved is when it last did so, once it no longer does.
	Moving bool      `json:"moving,omitempty"`
	Moved  time.Time `json:"moved,omitzero"`
}

// Repository is what git's files say of a session's folder. It is zero outside any repository.
type Repository struct {
	Name, Branch string
	IsWorktree   bool // the folder is the top of a linked worktree
}

// Mark is what the user has said about a session.
type Mark struct {
	Seen                   string // the episode that was looked at
	Alias                  string
	LookedAt, SnoozedUntil time.Time
	Dismissed              Dismissal
}

// Dismissal is a row as it was when the user hid it.
type Dismissal struct {
	State   status.State
	Episode string
	At      time.Time
}

// StopHookLimit is the longest that agents let a stop hook run, and so the longest that one holds a finish back.
const StopHookLimit = 10 * time.Minute

// ChildStartLimit is how long a run that an agent started may take to send its first hook.
const ChildStartLimit = 15 * time.Second

// StopHook describes the user's own hooks that run beside ours at a stop, and may send the agent back to work.
type StopHook struct {
	Possible bool // one may be about to start
	Running  bool
	Ended    time.Time
}

// Origin says what started a session's process.
type Origin struct {
	BelowAgent bool // it descends from the process of another listed agent
	// InheritsSession is true if its environment names another live session. That outlasts a nohup.
	InheritsSession bool
}

// Options are the settings and conditions that bear on every row.
type Options struct {
	StoppedFor   time.Duration
	HideHeadless bool
	Presence     Presence
}

// Presence says whether the user is there, and may be disturbed. It is stored in this form.
type Presence struct {
	Away         bool `json:"away,omitempty"`
	DoNotDisturb bool `json:"do_not_disturb,omitempty"`
	FullScreen   bool `json:"full_screen,omitempty"`
	// Back is when the user last returned. Stops from before FadedBefore had faded when they left.
	Back        time.Time `json:"back,omitzero"`
	FadedBefore time.Time `json:"faded_before,omitzero"`
}
