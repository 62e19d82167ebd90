package web

import (
	"errors"
	"maps"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	// ticketHeader holds "STAMP-RANDOM": the daemon's clock as the page last heard it, and a word that is new for each action.
	ticketHeader = "Agentlight-Ticket"
	ticketLife   = 15 * time.Second
	maxTickets   = 256 // in a minute
)

var (
	errLate     = errors.New("nothing was sent: it took too long to arrive; look again, and then send it again")
	errRepeated = errors.New("it may have arrived before, so it was dropped; look at the agent before you send it again")
	errTooFast  = errors.New("nothing was sent: too many actions came at once")
)

// tickets keeps an action from being done late or twice. A phone's network can hold one back for
// minutes, and browsers and proxies send a request again by themselves when a connection breaks.
type tickets struct {
	since time.Time // an earlier server's tickets are not known here

	mu      sync.Mutex
	punched map[string]time.Time
}

func (t *tickets) punch(ticket string, now time.Time) error {
	stamp, _, _ := strings.Cut(ticket, "-")
	millis, _ := strconv.ParseInt(stamp, 10, 64) // none is as old as can be
	issued := time.UnixMilli(millis)
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.punched, func(_ string, at time.Time) bool { return now.Sub(at) > time.Minute })
	switch _, seen := t.punched[ticket]; {
	case seen, millis > 0 && millis < t.since.UnixMilli():
		return errRepeated
	case now.Sub(issued).Abs() > ticketLife:
		return errLate
	case len(t.punched) >= maxTickets:
		return errTooFast
	case t.punched == nil:
		t.punched = map[string]time.Time{}
	}
	t.punched[ticket] = now
	return nil
}
