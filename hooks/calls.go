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

func (r *Record) startCall(e event) {
	call := Call{Tool: e.tool, Digest: r.digest(e), Actor: e.actor, Delegates: e.delegates}
	call.ID = cmp.Or(e.call, call.Digest)
	if e.call != "" && r.hasCall(e.call) {
		return
	}
	r.Calls = appendCapped(r.Calls, call)
	// The request's hook may have won the race to the lock.
	for i, q := range r.Requests {
		if len(q.Calls) == 0 && q.Digest != "" && q.Digest == call.Digest {
			r.Requests[i].Calls = []string{call.ID}
		}
	}
}

func (r *Record) hasCall(id string) bool {
	return slices.ContainsFunc(r.Calls, func(c Call) bool { return c.ID == id })
}

func (r *Record) endCall(e event) {
	digest := r.digest(e)
	id := cmp.Or(e.call, digest)
	if i := slices.IndexFunc(r.Calls, func(c Call) bool { return c.ID == id }); i >= 0 {
		r.Calls = slices.Delete(r.Calls, i, i+1)
	} else if i := r.soleCall(e); i >= 0 && e.call == "" {
		// The input changed on the way, as when an answer is written into it.
		id = r.Calls[i].ID
		r.Calls = slices.Delete(r.Calls, i, i+1)
	}
	r.Requests = slices.DeleteFunc(r.Requests, func(q Request) bool {
		if len(q.Calls) == 0 {
			return digest != "" && q.Digest == digest
		}
		return slices.Contains(q.Calls, id) && !slices.ContainsFunc(q.Calls, r.hasCall)
	})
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
	r.Requests = slices.DeleteFunc(r.Requests, func(q Request) bool {
		return !slices.ContainsFunc(q.Calls, r.hasCall) && (over(q.Actor) || len(q.Calls) > 0 && q.Digest == "")
	})
}

func (r *Record) openRequest(e event, now Millis) {
	q := Request{ID: e.request, At: now, Kind: e.asks, Tool: e.tool, Digest: r.digest(e), Actor: e.actor}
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
	if q.ID == "" {
		q.ID = status.Hash(strconv.FormatInt(int64(now), 36) + q.Digest + string(q.Kind))
	}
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
	return !c.Delegates && !slices.Contains(e.notFrom, c.Tool)
}

// repeats reports whether q is about the same dialog as an older request.
func (q Request) repeats(older Request) bool {
	if q.ID != "" {
		return q.ID == older.ID
	}
	sameCall := q.Digest == older.Digest || len(q.Calls) > 0 && (q.Digest == "" || older.Digest == "")
	return q.Kind == older.Kind && sameCall && slices.Equal(q.Calls, older.Calls)
}
