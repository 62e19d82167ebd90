//go:build e2e && linux

package e2e

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/statusd"
	"agentlight/test/rig"
	"agentlight/tray"
)

// showing is one appearance of the pop-in, which is one process.
type showing struct {
	pid         int
	first, last time.Time // when it was seen running
}

// pillLog follows a tray's showings.
type pillLog struct {
	mu       sync.Mutex
	showings []showing
}

func popIns(p *rig.Process) []int {
	return slices.DeleteFunc(rig.Family(p.PID), func(pid int) bool { return !slices.Contains(proc.Args(pid), tray.PopInCommand) })
}

func watchPills(t *testing.T, p *rig.Process) *pillLog {
	l := new(pillLog)
	go func() {
		for t.Context().Err() == nil {
			now := time.Now()
			for _, pid := range popIns(p) {
				l.saw(pid, now)
			}
			time.Sleep(100 * time.Millisecond)
		}
	}()
	return l
}

func (l *pillLog) saw(pid int, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if n := len(l.showings); n > 0 && l.showings[n-1].pid == pid {
		l.showings[n-1].last = now
	} else {
		l.showings = append(l.showings, showing{pid, now, now})
	}
}

func (l *pillLog) count() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.showings)
}

// take returns the showings so far, and forgets them.
func (l *pillLog) take() (showings []showing) {
	l.mu.Lock()
	defer l.mu.Unlock()
	showings, l.showings = l.showings, nil
	return showings
}

// putOnPill lists when the daemon put a request or a stop of the session on the pill.
func putOnPill(w *rig.World, session string) (times []time.Time) {
	for _, d := range statusd.Open(w.Dirs).Decisions() {
		if d.Session == session && d.Topic == "popin" && d.Outcome == "shown" && d.Why != "the light changed" {
			times = append(times, d.Time)
		}
	}
	return times
}

func onPillSince(w *rig.World, s status.Session) bool {
	// The hook may date a request a little later than the source that first told of it.
	return slices.ContainsFunc(putOnPill(w, s.ID), func(at time.Time) bool { return at.After(s.Since.Add(-time.Second)) })
}

// shownTwice returns the notifications that were sent during the very showing
// that last announced their session.
func shownTwice(w *rig.World, showings []showing, notes []notification) (twice []string) {
	for _, s := range w.Status().Sessions {
		for _, at := range putOnPill(w, s.ID) {
			carrier := slices.IndexFunc(showings, func(one showing) bool { return one.last.After(at) })
			for _, note := range notes {
				about := strings.HasPrefix(note.words, s.Name+" needs") || strings.HasPrefix(note.words, s.Name+" finished") || strings.HasPrefix(note.words, s.Name+" stopped")
				if about && carrier >= 0 && note.at.After(at) && note.at.After(showings[carrier].first) && note.at.Before(showings[carrier].last) {
					twice = append(twice, note.words)
				}
			}
		}
	}
	return twice
}
