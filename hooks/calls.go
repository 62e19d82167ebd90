package hooks

import (
	"cmp"
	"slices"
	"strconv"

	"agentlight/internal/status"
)

// digest pairs a request with its call where the agent gives no id. At 32 bits
// it cannot hold the input, and the salt keeps sessions from being compared.
func (r *Record) digest(e event) string {
	if e.input == 0 {
		return ""
	}
	return status.Hash(strconv.FormatUint(uint64(r.Salt), 36) + " " + e.actor + " " + e.tool + " " +
		strconv.FormatUint(e.input, 36))
}

// wording is the digest of what a request says, where that is all there is to know it by.
func (r *Record) wording(e event) string {
	said := cmp.Or(e.content.detail, e.content.summary)
	if e.input != 0 || e.request != "" || said == "" {
		return ""
	}
	e.input = fingerprint(said)
	return r.digest(e)
}

func (r *Record) callOf(e event) Call {
	digest := r.digest(e)
	return Call{ID: cmp.Or(e.call, digest), Tool: e.tool, Digest: digest, Actor: e.actor, Elsewhere: e.elsewhere, Delegates: e.delegates}
}

func (c Call) is(other Call) bool { return c.ID == other.ID }

func (r *Record) startCall(e event, now Millis) {
	call := r.callOf(e)
	if e.call != "" && r.hasCall(e.call) {
		return
	}
	r.Calls = appendCapped(r.Calls, call)
	// The request's hook may have won the race to the lock.
	for _, q := range r.Unclaimed {
		if q.Digest == call.Digest && now-q.At <= repeatWithin {
			r.Requests, r.Unclaimed = appendCapped(r.Requests, q), nil
		}
	}
	for i, q := range r.Requests {
		if len(q.Calls) == 0 && q.Digest != "" && q.Digest == call.Digest {
			r.Requests[i].Calls = []string{call.ID}
		}
	}
}

func (r *Record) hasCall(id string) bool {
	return slices.ContainsFunc(r.Calls, func(c Call) bool { return c.ID == id })
}

func (r *Record) endCall(e event, now Millis) {
	digest := r.digest(e)
	id := cmp.Or(e.call, digest)
	i := slices.IndexFunc(r.Calls, func(c Call) bool { return c.ID == id })
	if i < 0 && e.call == "" && digest != "" { // the id lay beyond the part of the input that is read
		i = slices.IndexFunc(r.Calls, func(c Call) bool { return c.Digest == digest })
	}
	if i < 0 && e.call == "" { // the input changed on the way, as when an answer is written into it
		i = r.soleCall(e)
	}
	if i >= 0 {
		id = r.Calls[i].ID
		r.finish(r.Calls[i], now)
		r.Calls = slices.Delete(r.Calls, i, i+1)
	}
	r.Requests = slices.DeleteFunc(r.Requests, func(q Request) bool {
		if len(q.Calls) == 0 {
			return digest != "" && q.Digest == digest
		}
		return slices.Contains(q.Calls, id) && !slices.ContainsFunc(q.Calls, r.hasCall)
	})
}

// finish remembers an ended call, for its request or its start, which may still be on the way.
func (r *Record) finish(c Call, now Millis) {
	const usuallyKept = 8
	for len(r.Finished) >= usuallyKept && !near(now, r.Finished[0].Ended, toolHookLag) {
		r.Finished = r.Finished[1:]
	}
	c.Ended = now
	r.Finished = appendCapped(r.Finished, c)
}

// askedByFinishedCall reports whether a request fits an ended call and no open
// one. A request that names neither call nor input fits only for a few seconds.
func (r *Record) askedByFinishedCall(e event, now Millis) bool {
	const vagueFit = 3 * repeatWithin
	digest := r.digest(e)
	exact := e.call != "" || digest != ""
	return !slices.ContainsFunc(r.Calls, func(c Call) bool { return mayHaveAsked(c, e, digest) }) &&
		slices.ContainsFunc(r.Finished, func(c Call) bool {
			return mayHaveAsked(c, e, digest) && (exact || e.asks == status.Permission && e.request == "" && now-c.Ended <= vagueFit)
		})
}

// setAside keeps a request that seems late, in case the same command is about to start again.
func (r *Record) setAside(e event, now Millis) {
	if q := r.newRequest(e, now); q.Digest != "" {
		q.ID = q.ownID()
		r.Unclaimed = []Request{q}
	}
}

func (r *Record) newRequest(e event, now Millis) Request {
	return Request{ID: e.request, At: now, Kind: e.asks, Tool: e.tool, Digest: r.digest(e), Wording: r.wording(e), Actor: e.actor}
}

// ownID is the agent's id for the request, or else one made of what tells it apart.
func (q Request) ownID() string {
	return cmp.Or(q.ID, status.Hash(strconv.FormatInt(int64(q.At), 36)+q.Digest+q.Wording+string(q.Kind)))
}

// soleCall finds the actor's only open call of the event's tool.
func (r *Record) soleCall(e event) int {
	same := func(c Call) bool { return c.Tool == e.tool && c.Actor == e.actor }
	i := slices.IndexFunc(r.Calls, same)
	if i < 0 || slices.ContainsFunc(r.Calls[i+1:], same) {
		return -1
	}
	return i
}

// drop ends the calls and requests of the actors that over picks. A request
// that a surviving call may have made stays.
func (r *Record) drop(over func(actor string) bool) {
	r.Calls = slices.DeleteFunc(r.Calls, func(c Call) bool { return over(c.Actor) })
	r.Unclaimed = slices.DeleteFunc(r.Unclaimed, func(q Request) bool { return over(q.Actor) })
	r.Requests = slices.DeleteFunc(r.Requests, func(q Request) bool {
		return !slices.ContainsFunc(q.Calls, r.hasCall) && (over(q.Actor) || len(q.Calls) > 0 && q.Digest == "")
	})
}

func (r *Record) openRequest(e event, now Millis) {
	q := r.newRequest(e, now)
	// A question's tool has told of this dialog already.
	if q.Kind == status.Question && q.ID == "" && q.Digest == "" && e.call == "" &&
		slices.ContainsFunc(r.Requests, func(open Request) bool { return open.Kind == q.Kind && open.Digest != "" }) {
		return
	}
	var tools []string
	for _, c := range r.Calls {
		if mayHaveAsked(c, e, q.Digest) {
			q.Calls, tools = append(q.Calls, c.ID), append(tools, c.Tool)
		}
	}
	if e.call != "" {
		q.Calls = []string{e.call}
	}
	tools = slices.Compact(tools)
	if q.Tool == "" && len(tools) == 1 {
		q.Tool = tools[0]
	}
	if i := slices.IndexFunc(r.Requests, q.repeats); i >= 0 {
		if q.ID != "" || now-r.Requests[i].At <= repeatWithin {
			return
		}
		r.Requests = slices.Delete(r.Requests, i, i+1) // the same call asks anew
	}
	q.ID = q.ownID()
	r.Requests = appendCapped(r.Requests, q)
}

// mayHaveAsked narrows the open calls by all that the request tells of its own.
func mayHaveAsked(c Call, e event, digest string) bool {
	switch {
	case e.call != "":
		return c.ID == e.call
	case digest != "":
		return c.Digest == digest
	case e.tool != "":
		return c.Tool == e.tool
	}
	return (e.actor == "" || c.Actor == e.actor) && !c.Delegates && !slices.Contains(e.notFrom, c.Tool)
}

// repeats reports whether q is about the same dialog as an older request.
func (q Request) repeats(older Request) bool {
	if q.ID != "" {
		return q.ID == older.ID
	}
	sameCall := q.Digest == older.Digest || len(q.Calls) > 0 && (q.Digest == "" || older.Digest == "")
	// One call may ask twice in other words, but not at the same moment.
	openedTogether := q.Wording != "" && older.Wording != "" && q.Wording != older.Wording && q.At-older.At <= repeatWithin
	return q.Kind == older.Kind && (q.Actor == older.Actor || q.Actor == "" || older.Actor == "") && sameCall && slices.Equal(q.Calls, older.Calls) && !openedTogether
}

// approve settles the request of a call that has now begun. Its input may have
// changed, as when an answer is written into it, and a reminder names no tool.
func (r *Record) approve(e event) {
	digest := r.digest(e)
	i := slices.IndexFunc(r.Requests, func(q Request) bool { return q.Digest == digest })
	if i < 0 {
		i = slices.IndexFunc(r.Requests, func(q Request) bool {
			return q.Actor == e.actor && (q.Digest == "" || q.Kind == status.Question && q.Tool == e.tool)
		})
	}
	if i >= 0 {
		r.Requests = slices.Delete(r.Requests, i, i+1)
	}
}

// remindsOfUnknown reports whether a reminder tells of a dialog that the record lacks.
// One that names no subagent may be about anybody's.
func (r *Record) remindsOfUnknown(e event) bool {
	if e.actor != "" {
		return !slices.ContainsFunc(r.Requests, func(q Request) bool { return q.Actor == e.actor })
	}
	return len(r.Requests) == 0 && (len(r.Calls) > 0 || r.Turn.Closed == 0)
}

// keepPast remembers the requests that were open before e, and are no longer.
func (r *Record) keepPast(before []Request, e event, now Millis) {
	const maxPast = 4
	answered := e.kind == answer || e.kind == toolStart || e.kind == toolEnd || e.kind == batchEnd
	for _, q := range before {
		if !slices.ContainsFunc(r.Requests, func(open Request) bool { return open.ID == q.ID }) {
			past := Request{ID: q.ID, At: q.At, Kind: q.Kind, Tool: q.Tool, Left: now, Dropped: !answered}
			r.Past = append(r.Past[max(len(r.Past)+1-maxPast, 0):], past)
		}
	}
}
