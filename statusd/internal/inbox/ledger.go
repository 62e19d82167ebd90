package inbox

import (
	"maps"
	"slices"
	"time"
)

const (
	week = 7
	// maxCounted keeps a night's wait from drowning the totals, in seconds.
	maxCounted = 3600
)

// day sums up the waits that began on one local date, in seconds.
type day struct {
	Date    string `json:"date"`
	Total   int    `json:"total"`
	Waits   int    `json:"waits"`
	Longest int    `json:"longest"`
	// Lengths counts the waits of each length, for the median. Only today needs it.
	Lengths map[int]int `json:"lengths,omitempty"`
}

// Ledger tells how long agents waited for the user. All but Week and
// WaitingNow are of today, and waits that still run count as far as they got.
type Ledger struct {
	Version        int         `json:"version"`
	TodaySeconds   int         `json:"today_seconds"`
	Waits          int         `json:"waits"`
	MedianSeconds  int         `json:"median_seconds"`
	LongestSeconds int         `json:"longest_seconds"`
	WaitingNow     int         `json:"waiting_now"`
	Week           []LedgerDay `json:"week"` // seven days, today last
}

// LedgerDay is one bar of the week.
type LedgerDay struct {
	Date    string `json:"date"`
	Seconds int    `json:"seconds"`
	Waits   int    `json:"waits"`
}

// date names the day that is so many days before now, by noon, which every day has.
func date(now time.Time, back int) string {
	return time.Date(now.Year(), now.Month(), now.Day()-back, 12, 0, 0, 0, now.Location()).Format(time.DateOnly)
}

func (e *entry) waiting() bool { return !e.Counted && e.Kind != Info }

// endWait books the entry's wait, once. One under a second was no person's doing.
func (b *Box) endWait(e *entry, end, now time.Time) {
	if !e.waiting() {
		return
	}
	e.Counted = true
	seconds := int(end.Sub(e.Since) / time.Second)
	began, today, first := date(e.Since.In(now.Location()), 0), date(now, 0), date(now, week-1)
	if seconds < 1 || began < first || began > today {
		return
	}
	b.Days = slices.DeleteFunc(b.Days, func(d day) bool { return d.Date < first || d.Date > date(now, -week) })
	at := slices.IndexFunc(b.Days, func(d day) bool { return d.Date == began })
	if at < 0 {
		at, b.Days = len(b.Days), append(b.Days, day{Date: began})
	}
	b.Days[at].add(seconds)
	for i := range b.Days {
		if b.Days[i].Date < today {
			b.Days[i].Lengths = nil
		}
	}
}

func (d *day) add(seconds int) {
	d.Total, d.Waits, d.Longest = d.Total+min(seconds, maxCounted), d.Waits+1, max(d.Longest, seconds)
	if seconds > maxCounted {
		seconds -= seconds % 60
	}
	if d.Lengths == nil {
		d.Lengths = map[int]int{}
	}
	d.Lengths[seconds]++
}

func (d *day) median() int {
	lengths := slices.Sorted(maps.Keys(d.Lengths))
	nth := func(n int) int {
		for _, length := range lengths {
			n -= d.Lengths[length]
			if n < 0 {
				return length
			}
		}
		return 0
	}
	return (nth((d.Waits-1)/2) + nth(d.Waits/2)) / 2
}

// Ledger sums up the week that ends with now's local date.
func (b *Box) Ledger(now time.Time) Ledger {
	ledger := Ledger{Version: 1}
	running := Box{Days: slices.Clone(b.Days)}
	for i := range running.Days {
		running.Days[i].Lengths = maps.Clone(running.Days[i].Lengths)
	}
	for _, e := range b.Entries {
		if e.waiting() {
			ledger.WaitingNow++
			running.endWait(&e, now, now)
		}
	}
	var d day
	for back := week - 1; back >= 0; back-- {
		d = day{Date: date(now, back)}
		if at := slices.IndexFunc(running.Days, func(kept day) bool { return kept.Date == d.Date }); at >= 0 {
			d = running.Days[at]
		}
		ledger.Week = append(ledger.Week, LedgerDay{d.Date, d.Total, d.Waits})
	}
	ledger.TodaySeconds, ledger.Waits, ledger.MedianSeconds, ledger.LongestSeconds = d.Total, d.Waits, d.median(), d.Longest
	return ledger
}
