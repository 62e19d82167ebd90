package resolve

import (
	"reflect"
	"slices"
	"time"
)

// A verdict rests on the order of times from several sources, and setting the
// clock mixes that order up. So a session that ran while the clock was set is
// resolved on the clock that it began with: later times are moved onto that
// clock, and the result's times are moved back. Its episodes keep their names.

// ClockChange is one setting of the clock, in milliseconds. It is stored in this form.
// A time was taken before the change if it is at most At, or is one of Ahead.
type ClockChange struct {
	At   int64 `json:"at"`
	Back int64 `json:"back"` // how far; negative if the clock was set forward
	// Ahead lists the times from before the change that lay in the future after it.
	Ahead []int64 `json:"ahead,omitempty"`
}

func (c ClockChange) cameAfter(t time.Time) bool {
	return t.UnixMilli() <= c.At || slices.Contains(c.Ahead, t.UnixMilli())
}

const (
	maxClockChanges = 8
	maxAhead        = 256
	// aheadBy is how far in the future a time must be to show that the clock was set back.
	aheadBy = 5 * time.Second
)

// NoteClockChange returns e.ClockChanges with one more, if the clock was just set forward
// by the given amount, or else if the evidence shows that it was set back.
func NoteClockChange(e Evidence, forward time.Duration, now time.Time) (changes []ClockChange, added bool) {
	var known []int64
	for _, change := range e.ClockChanges {
		known = append(known, change.Ahead...)
	}
	if forward == 0 && !slices.ContainsFunc(localTimes(e), func(t time.Time) bool {
		return t.Sub(now) > aheadBy && !slices.Contains(known, t.UnixMilli())
	}) {
		return e.ClockChanges, false
	}
	// An event that woke us within the last second is on the new clock already.
	change := ClockChange{At: now.Add(-time.Second).UnixMilli(), Back: -forward.Milliseconds(), Ahead: known}
	retime(e, func(t time.Time, deadline bool) time.Time {
		if !deadline && t.After(now) {
			change.Ahead = append(change.Ahead, t.UnixMilli())
			if forward == 0 {
				change.Back = max(change.Back, t.UnixMilli()-change.At)
			}
		}
		return t
	})
	slices.Sort(change.Ahead)
	change.Ahead = slices.Compact(change.Ahead)
	change.Ahead = change.Ahead[max(len(change.Ahead)-maxAhead, 0):]
	return slices.Concat(e.ClockChanges[max(len(e.ClockChanges)+1-maxClockChanges, 0):], []ClockChange{change}), true
}

// localTimes are the latest times that surely come from this machine's clock.
func localTimes(e Evidence) []time.Time {
	times := []time.Time{e.Mark.LookedAt, e.Logs.Current.Since}
	if r := e.Record; r != nil {
		times = append(times, r.Updated, r.Turn.Opened, r.Turn.Active, r.Turn.Closed)
	}
	if e.Remote != nil {
		times = append(times, e.Remote.Since)
	}
	for _, o := range e.Observations {
		times = append(times, o.Since)
	}
	return times
}

func resolveOnFirstClock(e Evidence, o Options, now time.Time) Result {
	changes, answers := e.ClockChanges, e.Answers
	onFirstClock := func(t time.Time, deadline bool) time.Time {
		earlier := changes // those before t was taken
		for len(earlier) > 0 && !deadline && earlier[len(earlier)-1].cameAfter(t) {
			earlier = earlier[:len(earlier)-1]
		}
		return t.Add(setBack(earlier))
	}
	e.ClockChanges = nil
	e = retime(e, onFirstClock)
	e.Answers = answers // those are on the first clock already
	result := Resolve(e, retime(o, onFirstClock), now.Add(setBack(changes)))
	answers = result.Answers
	result = retime(result, func(t time.Time, _ bool) time.Time { return t.Add(-setBack(changes)) })
	result.Answers = answers
	return result
}

func setBack(changes []ClockChange) (total time.Duration) {
	for _, change := range changes {
		total += time.Duration(change.Back) * time.Millisecond
	}
	return total
}

// deadlines are the fields that name a time to come, which is always meant by the clock as it is now.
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
	case !v.CanSet() || v.IsZero():
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(move(v.Interface().(time.Time), deadline)))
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
