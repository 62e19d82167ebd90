package hooks

import (
	"cmp"
	"errors"
	"time"

	"agentlight/internal/proc"
)

// Invocation is one run of the hook.
type Invocation struct {
	Agent, Event string
	Payload      string
	Now          time.Time
	Getenv       func(string) string
	Parent       int // the pid that started the hook
	Processes    proc.Table
	Namespace    string // the hook's pid namespace

	named        definition // Agent's, if it has been read
	ownNamespace bool       // Namespace is this process's, and is looked up when needed
	mayWait      bool       // for the user's answer
	noted        func(Note) // gets what is for the daemon's memory, once the record is written; may be nil
}

// longestDelay is how far an event's own time may lie back and be believed.
const longestDelay = 30 * time.Second

// Handle records what the invocation says. Its errors hold no content.
func (s Store) Handle(in Invocation) error {
	p := parsePayload(in.Payload)
	agent, known, err := sender(in, p)
	if !known {
		return err
	}
	if agent.name != in.Agent {
		in.Event = "" // spelled for another agent
	}
	e := agent.decode(cmp.Or(in.Event, p.text("hook_event_name")), p, in)
	switch {
	case e.kind == ignored:
		return nil
	case e.kind == quotas:
		return s.keepQuotas(agent.name, e, in.Now)
	case e.session == "":
		return errors.New("the payload names no session")
	}
	now := MillisOf(in.Now)
	e.runner = in.caller(agent.file.get("process").Get("pid_env").Text())
	if e.actor == e.session {
		if e.session = s.parentOf(agent.name, e); e.session == "" {
			return nil
		}
	}
	var note Note
	change := func(r *Record, isNew, slow bool) bool {
		note = Note{}
		opens := e.actor == "" && (e.kind == sessionStart || e.kind == prompt)
		if isNew && e.joinsOnly || r.Ended && !opens || slow && r.movedOnSince(e, now) {
			return false
		}
		before, namespace := r.Process, in.namespace(*r, e.runner.ID)
		if !agent.findProcess(r, e, p, in) {
			return false
		}
		moved := before != r.Process && before != proc.ID{}
		if moved && e.kind == sessionEnd && (!r.In(namespace) || proc.AliveIn(in.Processes, before)) {
			return false // the session was resumed elsewhere before its old process got to say so
		}
		if r.Ended || moved && e.kind == sessionStart {
			r.forget()
			r.Started = now
		}
		r.Report, r.Namespace = Report{}, namespace
		r.describe(e)
		e := e // this may run again, on a newer record
		if agent.complete != nil {
			agent.complete(r, &e)
		}
		at := now
		if delay := in.Now.Sub(e.at); delay > 0 && delay < longestDelay {
			at = MillisOf(e.at)
		}
		r.apply(e, at)
		note = r.note(e)
		if (note.Episode != "" || note.Closed != 0) && !r.Headless {
			note.reply = agent.replyTo(e, p, in)
		}
		return true
	}
	err = s.update(edit{
		agent: agent.name, session: e.session, place: PlaceOf(e.runner.ID), at: in.Now,
		claim: func(r Record) claim { return in.claim(r, e.runner) }, change: change,
	})
	if note.Session != "" && in.noted != nil {
		in.noted(note)
	}
	return err
}

// describe keeps the first working directory: a `cd` must not rename the row.
func (r *Record) describe(e event) {
	if r.Cwd == "" || e.kind == sessionStart && e.cwd != "" {
		r.Cwd = e.cwd
	}
	if e.actor == "" {
		r.Log, r.Name, r.Context = cmp.Or(e.log, r.Log), cmp.Or(e.name, r.Name), r.Context.after(e)
	}
	r.Home = cmp.Or(e.home, r.Home)
}
