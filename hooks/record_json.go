package hooks

import (
	"agentlight/internal/proc"
)

// The record's JSON is read and written by hand: encoding/json's reflection
// over the types is slow in a process that runs once. One list of fields serves
// both directions, and a test holds it to the struct tags.

func (r *Record) fields(c *codec) {
	number(c, "version", &r.Version)
	word(c, "agent", &r.Agent)
	word(c, "session", &r.Session)
	word(c, "place", &r.Place)
	word(c, "cwd", &r.Cwd)
	word(c, "log", &r.Log)
	word(c, "home", &r.Home)
	number(c, "salt", &r.Salt)
	object(c, "process", &r.Process, processFields)
	objects(c, "candidates", &r.Candidates, processFields)
	object(c, "runner", &r.Runner, processFields)
	word(c, "namespace", &r.Namespace)
	c.pane("pane", &r.Pane)
	c.flag("headless", &r.Headless)
	c.flag("lapses", &r.Lapses)
	number(c, "started", &r.Started)
	number(c, "updated", &r.Updated)
	c.flag("ended", &r.Ended)
	object(c, "context", &r.Context, (*Context).fields)
	word(c, "name", &r.Name)
	object(c, "turn", &r.Turn, (*Turn).fields)
	objects(c, "calls", &r.Calls, (*Call).fields)
	objects(c, "requests", &r.Requests, (*Request).fields)
	objects(c, "finished", &r.Finished, (*Call).fields)
	objects(c, "unclaimed", &r.Unclaimed, (*Request).fields)
	number(c, "answered", &r.Answered)
	objects(c, "past", &r.Past, (*Request).fields)
	c.words("subagents", &r.Subagents)
	c.words("awaited", &r.Awaited)
	number(c, "rested", &r.Rested)
	number(c, "handback", &r.Handback)
	number(c, "noticed", &r.Noticed)
	object(c, "report", &r.Report, (*Report).fields)
}

func processFields(p *proc.ID, c *codec) {
	number(c, "pid", &p.PID)
	number(c, "start", &p.Start)
}

func (t *Turn) fields(c *codec) {
	number(c, "opened", &t.Opened)
	number(c, "active", &t.Active)
	number(c, "closed", &t.Closed)
	word(c, "outcome", &t.Outcome)
	word(c, "cause", &t.Cause)
	number(c, "resets_at", &t.ResetsAt)
	word(c, "id", &t.ID)
	word(c, "after", &t.After)
	c.flag("compacting", &t.Compacting)
	c.flag("refused", &t.Refused)
	number(c, "limited", &t.Limited)
	number(c, "retried", &t.Retried)
	number(c, "resumed", &t.Resumed)
}

func (call *Call) fields(c *codec) {
	word(c, "id", &call.ID)
	word(c, "tool", &call.Tool)
	word(c, "digest", &call.Digest)
	word(c, "actor", &call.Actor)
	c.flag("elsewhere", &call.Elsewhere)
	c.flag("delegates", &call.Delegates)
	c.flag("asked", &call.Asked)
	number(c, "ended", &call.Ended)
}

func (q *Request) fields(c *codec) {
	word(c, "id", &q.ID)
	number(c, "at", &q.At)
	word(c, "kind", &q.Kind)
	word(c, "tool", &q.Tool)
	word(c, "digest", &q.Digest)
	word(c, "wording", &q.Wording)
	word(c, "actor", &q.Actor)
	c.words("calls", &q.Calls)
	number(c, "left", &q.Left)
	c.flag("dropped", &q.Dropped)
}

func (r *Report) fields(c *codec) {
	word(c, "state", &r.State)
	word(c, "kind", &r.Kind)
	number(c, "since", &r.Since)
	number(c, "resets_at", &r.ResetsAt)
}

func (r *Record) encode() []byte { return encode(r, (*Record).fields) }

func decodeRecord(data []byte) (r Record, ok bool) {
	ok = decode(data, &r, (*Record).fields)
	return r, ok
}
