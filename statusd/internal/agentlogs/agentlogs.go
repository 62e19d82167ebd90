// Package agentlogs reads agents' own status files and logs, for the moments that
// hooks miss. None of these formats is promised, so a reader that finds nothing
// it knows says nothing, and the hooks stand alone. Only types, ids, times and
// figures are kept.
package agentlogs

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"agentlight/hooks"
	"agentlight/internal/editors"
	"agentlight/internal/proc"
	"agentlight/internal/stall"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// Summary is what an agent's own files say of one session, and when to read them again.
type Summary struct {
	resolve.Logs
	// Poll asks to be read again soon, since the awaited signal has no event.
	Poll bool
	// Again is when the passing of time alone may change what the files mean. It is zero for never.
	Again time.Time
	// Problem tells doctor of a signal that is missing or has changed.
	Problem error
}

// Lasting is what still holds of a summary when its files can no longer be read: what has
// happened, but not how things stand.
func (o Summary) Lasting() Summary {
	o.Current, o.Hold, o.Unattended = resolve.OwnStatus{}, 0, false
	o.Retry, o.Subagents, o.SeesAnswers = resolve.Retry{}, nil, false
	return Summary{Logs: o.Logs}
}

func (o *Summary) readAgain(t time.Time) {
	if !t.IsZero() && (o.Again.IsZero() || t.Before(o.Again)) {
		o.Again = t
	}
}

// wait keeps the start of a request that is known only by the time of a file's last write.
type wait struct {
	since time.Time
	hook  hooks.Millis
}

// observe takes a zero since for no request. A hook in between makes it a new one.
func (w *wait) observe(since time.Time, kind status.Kind, lastHook hooks.Millis) resolve.OwnStatus {
	if since.IsZero() || w.since.IsZero() || w.hook != lastHook {
		*w = wait{since, lastHook}
	}
	if since.IsZero() {
		return resolve.OwnStatus{}
	}
	return resolve.OwnStatus{State: status.AwaitingInput, Kind: kind, Since: w.since}
}

// attached lists the processes that run "PROGRAM attach", with the arguments that follow that word.
func attached(table proc.Table, program string, fits func(args []string) bool) []proc.ID {
	var clients []proc.ID
	for _, p := range table.All() {
		args := table.Args(p.PID)
		i := slices.Index(args, "attach")
		if i > 0 && strings.Contains(strings.Join(args[:i], " "), program) && fits(args[i+1:]) {
			clients = append(clients, p.ID)
		}
	}
	return clients
}

// Reader follows one session. Its methods may block for good, as on a lost mount.
type Reader interface {
	// Watch lists the files whose change calls for a new Read. A folder ends in a separator.
	Watch(r hooks.Record) []string
	Read(r hooks.Record, now time.Time) Summary
}

// World is what readers may look at besides the agents' files.
type World struct {
	Processes proc.Table
	Records   hooks.Store
	// Settings is the folder in which editors keep their data.
	Settings string
}

// Signals is all that one agent offers. Any field may be missing.
type Signals struct {
	Agent     string
	NewReader func(World) Reader

	// Index is the file or folder in a config folder that lists running
	// sessions, and Find reads it. It makes records for sessions without hooks.
	Index func(home string) string
	Find  func(w World, home string) []hooks.Record

	// isViewer knows the command line of a program that only lists and opens sessions which run elsewhere.
	isViewer func(args []string) bool

	// title reads the agent's own title for a session. It is content, so no Reader keeps it.
	title func(r hooks.Record) string

	// wholeCall finds all that a request asks in the agent's log, for a request whose hook tells only a part.
	wholeCall  func(r hooks.Record, q hooks.Request, input string) (string, bool)
	partlyTold func(q hooks.Request) bool

	// closingPlan finds the plan in which the last turn ended, for an agent that then asks about it without a hook.
	closingPlan func(r hooks.Record) (Plan, error)

	// Attend joins an open request on the agent's daemon, until that request or ctx
	// ends. It calls offer if the request can be answered there.
	Attend func(ctx context.Context, r hooks.Record, q hooks.Request, offer func(Pending)) error

	// StartTurn gives a session at rest its next prompt, through the agent's daemon. If that got nothing, it returns ErrNotSent.
	StartTurn func(ctx context.Context, r hooks.Record, prompt string) error

	// link opens a session's chat in the editor or app that runs it. It is empty if there is none.
	link func(w World, r hooks.Record, host editors.ChatHost) string

	// Feed follows the daemon that runs a config folder's sessions, until that
	// or ctx ends. An empty status withdraws a session, and
	// one for no session says only that the daemon has answered.
	Feed func(ctx context.Context, home string, tell func(session string, current resolve.OwnStatus)) error
}

// IsViewer is true for a process that is no session, but shows those that run elsewhere.
func (s Signals) IsViewer(processes proc.Table, pid int) bool {
	return s.isViewer != nil && s.isViewer(processes.Args(pid))
}

// HasTitle is true for an agent that keeps titles in its files.
func (s Signals) HasTitle() bool { return s.title != nil }

// Title is the agent's own title for a session, which is content. It is empty if there is none, or its file does not answer.
func (s Signals) Title(r hooks.Record) (title string) {
	if s.title != nil && r.Home != "" {
		title, _ = stall.Do(r.Home, func() (string, error) { return s.title(r), nil })
	}
	return title
}

// Link opens a session's chat in the editor or app that runs it. It is empty if there is none, or its files do not answer.
func (s Signals) Link(w World, r hooks.Record, host editors.ChatHost) (link string) {
	if s.link != nil {
		link, _ = stall.Do(PathOf(r), func() (string, error) { return s.link(w, r, host), nil })
	}
	return link
}

// PathOf names the files of a session, for package stall.
func PathOf(r hooks.Record) string { return cmp.Or(r.Log, r.Home, "a file of "+r.ID()) }

// All lists the agents whose files can be read.
func All() []Signals { return all }

// all is filled by the agents' own files.
var all []Signals

// For returns an agent's signals, which are empty if it has none.
func For(agent string) Signals {
	for _, signals := range All() {
		if signals.Agent == agent {
			return signals
		}
	}
	return Signals{}
}
