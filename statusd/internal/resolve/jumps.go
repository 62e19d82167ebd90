package resolve

import (
	"reflect"
	"slices"
	"time"

	"agentlight/hooks"
	"agentlight/statusd/internal/evidence"
)

// A verdict rests on the order of times from several sources, and setting the
// clock mixes that order up. So a session that has lived through a jump is
// resolved on the clock that it began with: later times are moved onto that
// clock, and the result's times are moved back. Its episodes keep their names.

const (
	maxJumps = 8
	// aheadBy is how far in the future a time must be to show that the clock was set back.
	aheadBy = 5 * time.Second
)

// Jumped returns e.Jumps with one more, if the clock was just set forward by the
// given amount, or else if the evidence shows that it was set back.
func Jumped(e Evidence, forward time.Duration, now time.Time) ([]evidence.Jump, bool) {
	var known []hooks.Millis
	for _, jump := range e.Jumps {
		known = append(known, jump.Ahead...)
	}
	if forward == 0 && !slices.ContainsFunc(ownTimes(e), func(t time.Time) bool {
		return t.Sub(now) > aheadBy && !slices.Contains(known, hooks.MillisOf(t))
	}) {
		return e.Jumps, false
	}
	// An event that woke us within the last second is on the new clock already.
	jump := evidence.Jump{At: hooks.MillisOf(now.Add(-time.Second)), Back: hooks.Millis(-forward.Milliseconds()), Ahead: known}
	retime(e, func(t time.Time, deadline bool) time.Time {
		if !deadline && t.After(now) {
			jump.Ahead = append(jump.Ahead, hooks.MillisOf(t))
			if forward == 0 {
				jump.Back = max(jump.Back, hooks.MillisOf(t)-jump.At)
			}
		}
		return t
	})
	slices.Sort(jump.Ahead)
	jump.Ahead = slices.Compact(jump.Ahead)
	jump.Ahead = jump.Ahead[max(len(jump.Ahead)-256, 0):]
	return slices.Concat(e.Jumps[max(len(e.Jumps)+1-maxJumps, 0):], []evidence.Jump{jump}), true
}

// ownTimes are the latest times that this machine's clock has surely given.
func ownTimes(e Evidence) []time.Time {
	times := []time.Time{e.Mark.LookedAt.Time(), e.Logs.Current.Since}
	if r := e.Record; r != nil {
		times = append(times, r.Updated.Time(), r.Turn.Opened.Time(), r.Turn.Active.Time(), r.Turn.Closed.Time())
	}
	if e.Remote != nil {
		times = append(times, e.Remote.Since)
	}
	for _, o := range e.Observations {
		times = append(times, o.Since)
	}
	return times
}

func resolveAcrossJumps(e Evidence, o Options, now time.Time) Result {
	jumps, answers := e.Jumps, e.Answers
	onOldClock := func(t time.Time, deadline bool) time.Time {
		since, at := jumps, hooks.MillisOf(t)
		for len(since) > 0 && !deadline && (at <= since[len(since)-1].At || slices.Contains(since[len(since)-1].Ahead, at)) {
			since = since[:len(since)-1]
		}
		return t.Add(setBack(since))
	}
	e = retime(e, onOldClock)
	e.Jumps, e.Answers = nil, answers // those are on the old clock already
	result := Resolve(e, retime(o, onOldClock), now.Add(setBack(jumps)))
	answers = result.Answers
	result = retime(result, func(t time.Time, _ bool) time.Time { return t.Add(-setBack(jumps)) })
	result.Answers = answers
	return result
}

func setBack(jumps []evidence.Jump) (total time.Duration) {
	for _, jump := range jumps {
		total += time.Duration(jump.Back) * time.Millisecond
	}
	return total
}

// deadlines are the fields that name a time to come, which means today's clock.
var deadlines = []string{"ResetsAt", "SnoozedUntil"}

// retime returns a deep copy in which every time that is set has been moved.
// It goes by reflection, so that no source's field can be forgotten.
func retime[T any](value T, move func(t time.Time, deadline bool) time.Time) T {
	retimeValue(reflect.ValueOf(&value).Elem(), false, move)
	return value
}

func retimeValue(v reflect.Value, deadline bool, move func(time.Time, bool) time.Time) {
	copyOf := func(item reflect.Value) reflect.Value {
		fresh := reflect.New(item.Type()).Elem()
		fresh.Set(item)
		retimeValue(fresh, deadline, move)
		return fresh
	}
	switch {
	case !v.CanSet() || v.IsZero() || v.Type() == reflect.TypeFor[evidence.Jump]():
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(move(v.Interface().(time.Time), deadline)))
	case v.Type() == reflect.TypeFor[hooks.Millis]():
		v.SetInt(int64(hooks.MillisOf(move(hooks.Millis(v.Int()).Time(), deadline))))
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			retimeValue(v.Field(i), slices.Contains(deadlines, v.Type().Field(i).Name), move)
		}
	case v.Kind() == reflect.Pointer:
		v.Set(copyOf(v.Elem()).Addr())
	case v.Kind() == reflect.Slice:
		fresh := reflect.MakeSlice(v.Type(), 0, v.Len())
		for _, item := range v.Seq2() {
			fresh = reflect.Append(fresh, copyOf(item))
		}
		v.Set(fresh)
	case v.Kind() == reflect.Map:
		fresh := reflect.MakeMap(v.Type())
		for key, item := range v.Seq2() {
			fresh.SetMapIndex(key, copyOf(item))
		}
		v.Set(fresh)
	}
}
