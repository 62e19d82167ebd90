package hooks

import "slices"

// This file is for an agent that does not wait for its tool hooks, so that they land in any order, and
// after events that followed them. A call's id pairs its start with its end, and the time at which
// each hook started orders the rest. A process can also start late, so that time is no proof within
// toolHookLag. There the record keeps the doubt, in Unclaimed and Turn.Resumed, for the agent's status to settle.

const (
	// toolHookLag is how late a tool's hook is expected to start at worst.
	toolHookLag Millis = 1500
	// togetherWithin is how far apart hooks start that the agent launched at one moment.
	// It is less than the 350 ms for which Claude Code takes no answer, so two dialogs in a row are further apart.
	togetherWithin Millis = 300
)

// namedCall is one of the calls that a batch's end lists.
type namedCall struct {
	id, tool string
	input    uint64
}

// applyUnordered reports whether the event names its call or input, and so was taken in here.
func (r *Record) applyUnordered(e event, now Millis) bool {
	switch {
	case !e.unordered:
		return false
	case e.kind == toolStart && e.call != "":
		r.startUnordered(e, now)
	case e.kind == toolEnd && e.call != "":
		if r.Turn.Active == 0 { // the hooks were installed in mid-turn
			r.work(e, now)
		} else if r.Turn.Resumed != 0 && e.actor == "" {
			r.Turn.Resumed = max(r.Turn.Resumed, now)
		}
		r.endUnordered(r.callOf(e), now)
	case e.kind == batchEnd && len(e.batch) > 0:
		for _, named := range e.batch {
			e.call, e.tool, e.input = named.id, named.tool, named.input
			r.endUnordered(r.callOf(e), now)
		}
		// A dialog that names no input may have opened before its call was known.
		r.Requests = slices.DeleteFunc(r.Requests, func(q Request) bool {
			return q.Actor == e.actor && q.Digest == "" && len(q.Calls) == 0 && !precedes(now, q.At)
		})
	case e.kind == ask && e.input != 0:
		r.askUnordered(e, now)
	default:
		return false
	}
	return true
}

// precedes is false for times so far apart that the clock must have been set back.
func precedes(a, b Millis) bool { return a < b && b-a < Millis(longestDelay.Milliseconds()) }

func (r *Record) startUnordered(e event, now Millis) {
	call := r.callOf(e)
	// Some gateways number the calls of each reply anew, so an id that ended a while ago names another call.
	r.Finished = slices.DeleteFunc(r.Finished, func(done Call) bool { return done.is(call) && now-done.Ended > toolHookLag })
	if i := slices.IndexFunc(r.Finished, call.is); i >= 0 {
		r.endUnordered(call, r.Finished[i].Ended) // only the start may have the input that the request names
		return
	}
	if r.hasCall(call.ID) || r.startedBeforeEnd(e, now) {
		return
	}
	r.noteSubagent(e)
	switch turn := &r.Turn; {
	case turn.Open(): // Active stays, or an interrupt that only the status shows would seem to be older
	case e.actor == "" && turn.Closed != 0 && near(now, turn.Closed, Millis(longestDelay.Milliseconds())):
		turn.Resumed = max(turn.Resumed, now)
	default:
		r.work(e, now)
	}
	r.Calls = appendCapped(r.Calls, call)
	awaitsCall := func(q Request) bool { return q.Digest == call.Digest && q.Left == 0 && near(now, q.At, toolHookLag) }
	if i := slices.IndexFunc(r.Unclaimed, awaitsCall); i >= 0 {
		r.Requests = appendCapped(r.Requests, r.Unclaimed[i])
		r.Unclaimed = slices.Delete(r.Unclaimed, i, i+1)
	}
	for i, q := range r.Requests {
		if q.Digest != "" && q.Digest == call.Digest && (len(q.Calls) == 0 || now-q.At <= togetherWithin) {
			r.pair(&r.Requests[i])
		}
	}
}

// startedBeforeEnd reports whether a call belongs to a turn or a subagent that has ended since.
func (r *Record) startedBeforeEnd(e event, now Millis) bool {
	if e.actor != "" { // one that lives is listed again at its next tool
		return !slices.Contains(r.Subagents, e.actor) && (near(now, r.Handback, toolHookLag) || near(now, r.Turn.Closed, toolHookLag))
	}
	ofTurnBefore := e.turn != "" && e.turn == r.Turn.After && near(now, r.Turn.Opened, toolHookLag)
	return ofTurnBefore || r.late(e, now) || precedes(now, r.Turn.Closed)
}

// pair gives a request the open calls with its input. A call asks once, so one that has asked is left out.
func (r *Record) pair(q *Request) {
	for i, c := range r.Calls {
		if c.Digest == q.Digest && !c.Asked {
			r.Calls[i].Asked, q.Calls = true, append(q.Calls, c.ID)
		}
	}
}

func (r *Record) askUnordered(e event, now Millis) {
	q := r.newRequest(e, now)
	q.ID = q.ownID()
	same := func(other Request) bool { return other.Digest == q.Digest && other.Kind == q.Kind && other.Left == 0 }
	if slices.ContainsFunc(r.Dialogs(), func(other Request) bool { return same(other) && near(now, other.At, togetherWithin) }) {
		return
	}
	// An older request for the same input has been answered, though the end of its call may not have landed.
	r.Requests = slices.DeleteFunc(r.Requests, same)
	r.Unclaimed = slices.DeleteFunc(r.Unclaimed, func(other Request) bool { return other.Actor == q.Actor && other.Left != 0 || same(other) })
	hasCall := slices.ContainsFunc(r.Calls, func(c Call) bool { return c.Digest == q.Digest })
	if r.askedByFinishedCall(e, now) || r.late(e, now) && !hasCall {
		r.Unclaimed = appendCapped(r.Unclaimed, q)
		return
	}
	r.noteSubagent(e)
	if r.Turn.Resumed == 0 {
		r.work(e, now)
	}
	r.pair(&q)
	r.Requests = appendCapped(r.Requests, q)
}

// endUnordered ends a call, whether or not its start has landed.
func (r *Record) endUnordered(c Call, now Millis) {
	if i := slices.IndexFunc(r.Calls, c.is); i >= 0 {
		started := r.Calls[i]
		r.Calls = slices.Delete(r.Calls, i, i+1)
		r.settleBy(started, now)
	}
	r.settleBy(c, now) // its input may have changed, as when an answer is written into it
}

// settleBy ends the requests that an ended call made. It does so once, though the batch's end names the call again.
func (r *Record) settleBy(c Call, now Millis) {
	if slices.ContainsFunc(r.Finished, func(done Call) bool { return done.is(c) && done.Digest == c.Digest }) {
		return
	}
	r.finish(c, now)
	r.Unclaimed = slices.DeleteFunc(r.Unclaimed, func(q Request) bool { return q.Digest == c.Digest && now-q.At > toolHookLag })
	r.Requests = slices.DeleteFunc(r.Requests, func(q Request) bool {
		listed := slices.Contains(q.Calls, c.ID)
		switch {
		case !listed && (q.Digest == "" || q.Digest != c.Digest), slices.ContainsFunc(q.Calls, r.hasCall):
			return false
		case q.Digest == "" || !precedes(now, q.At+toolHookLag):
			return true
		case c.Asked && !listed: // it made an earlier request for the same input
			return false
		}
		// So soon, this may be the end of an earlier call with the same input. If it came before
		// the request, it surely is, and the start of the request's own call will open it again.
		if q.Calls = nil; now >= q.At {
			q.Left = now
		}
		r.Unclaimed = appendCapped(r.Unclaimed, q)
		return true
	})
}

// Dialogs lists the requests that are open, and then those that are open only if the agent's status says so.
func (r Record) Dialogs() []Request { return slices.Concat(r.Requests, r.Unclaimed) }
