package sessions

import (
	"container/heap"
	"iter"
	"time"
)

// schedule is a heap of the entries that time alone may change, soonest first.
type schedule []*entry

// set moves the entry to due, or takes it out if due is zero.
func (s *schedule) set(e *entry, due time.Time) {
	if e.slot != 0 {
		heap.Remove(s, e.slot-1)
	}
	if e.due = due; !due.IsZero() {
		heap.Push(s, e)
	}
}

func (s *schedule) first() time.Time {
	if len(*s) == 0 {
		return time.Time{}
	}
	return (*s)[0].due
}

// until takes out the entries that are due by now.
func (s *schedule) until(now time.Time) iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for len(*s) > 0 && !s.first().After(now) {
			e := (*s)[0]
			if s.set(e, time.Time{}); !yield(e) {
				return
			}
		}
	}
}

func (s *schedule) Len() int           { return len(*s) }
func (s *schedule) Less(i, j int) bool { return (*s)[i].due.Before((*s)[j].due) }

func (s *schedule) Swap(i, j int) {
	list := *s
	list[i], list[j] = list[j], list[i]
	list[i].slot, list[j].slot = i+1, j+1
}

func (s *schedule) Push(x any) {
	e, _ := x.(*entry)
	*s = append(*s, e)
	e.slot = len(*s)
}

func (s *schedule) Pop() any {
	last := len(*s) - 1
	e := (*s)[last]
	(*s)[last], *s, e.slot = nil, (*s)[:last], 0
	return e
}
