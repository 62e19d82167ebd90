package focus

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/internal/terminal"
)

// Target returns the process whose pane is the session's, or why none is sure.
func Target(s status.Session) (terminal.Target, error) {
	switch {
	case s.Host != "":
		return terminal.Target{}, fmt.Errorf("it runs on %s, and no key goes to another machine", s.Host)
	case s.Process.PID == 0 && s.Source == status.FromReport:
		return terminal.Target{}, errors.New("it reports its state without a terminal")
	case s.Process.PID == 0:
		return terminal.Target{}, errors.New("its terminal is not known for sure, as when two run in one folder; " +
			"agentlight does not guess")
	}
	return terminal.Target{Process: s.Process, IDs: s.Pane, Folder: s.Cwd}, nil
}

// ErrWaiting refuses a prompt that would land in a dialog.
var ErrWaiting = errors.New("it is waiting for a decision, and a prompt would land in that dialog; answer it first")

// Unchanged checks a fresh snapshot against the session as the user saw it.
func Unchanged(saw status.Session, fresh status.Snapshot) error {
	i := slices.IndexFunc(fresh.Sessions, func(s status.Session) bool { return s.ID == saw.ID })
	if i < 0 && slices.ContainsFunc(fresh.Sessions, func(s status.Session) bool { return s.Process == saw.Process }) {
		// As after /clear, or when an agent's first hook names a row that only its screen had shown.
		return errors.New("its agent has just begun a new session; try again")
	} else if i < 0 {
		return errors.New("its agent has gone")
	}
	switch now := fresh.Sessions[i]; {
	case now.Process != saw.Process:
		return errors.New("another process has taken its place")
	case slices.ContainsFunc(fresh.Sessions, func(s status.Session) bool { return s.ID != saw.ID && asksIn(s, saw) }):
		return errors.New("another session in the same program is waiting for a decision")
	case now.State.Light() == status.Working && saw.State.Light() == status.Working:
		// Thinking and executing alternate many times in a turn.
	case now.State == status.Idle && saw.State == status.Done:
		// It was only seen.
	case now.State != saw.State:
		return fmt.Errorf("its state has changed from %s to %s", saw.State, now.State)
	case now.Episode != saw.Episode && now.State == status.AwaitingInput:
		return errors.New("it now asks for something else")
	case now.Episode != saw.Episode:
		return errors.New("it has run another turn")
	}
	return nil
}

// NoDialog checks only that the session's program waits for no decision.
func NoDialog(saw status.Session, fresh status.Snapshot) error {
	if slices.ContainsFunc(fresh.Sessions, func(s status.Session) bool { return asksIn(s, saw) }) {
		return errors.New("it has begun to wait for a decision")
	}
	return nil
}

// asksIn reports whether s waits in the other's program. One program can hold several sessions.
func asksIn(s, other status.Session) bool {
	return s.State == status.AwaitingInput && s.Process == other.Process
}

// Cursor remembers the episode that the last jump without a name went to, and
// where the last jump of any kind started.
type Cursor struct {
	Version int             `json:"version"`
	Session string          `json:"session"`
	Episode string          `json:"episode"`
	From    *terminal.Place `json:"from,omitempty"`
	// Told holds a hash of each minor lack that a notification has named.
	Told []string `json:"told,omitempty"`
}

// Next returns the session after the cursor's, wrapping round, among those with the first of
// the lights that any has. Once the cursor's episode is over, it starts again with the most
// urgent. Sessions without a sure pane are passed over while there are others.
func Next(sessions []status.Session, last Cursor, lights ...status.Light) (status.Session, bool) {
	sorted := slices.SortedFunc(slices.Values(sessions), status.Compare)
	for _, needsPane := range []bool{true, false} {
		for _, light := range lights {
			round := slices.DeleteFunc(slices.Clone(sorted), func(s status.Session) bool {
				_, err := Target(s)
				return s.Light != light || needsPane && err != nil
			})
			if len(round) > 0 {
				at := slices.IndexFunc(round, func(s status.Session) bool { return s.ID == last.Session && s.Episode == last.Episode })
				return round[(at+1)%len(round)], true
			}
		}
	}
	return status.Session{}, false
}

const (
	labelLife  = 5 * time.Second
	labelLimit = time.Second
)

// Labels says where processes run. It keeps its answers for a few seconds, so a
// list can ask on every redraw. The zero value is ready for any goroutine.
type Labels struct {
	mu     sync.Mutex
	since  time.Time
	survey terminal.Survey
	known  map[proc.ID]string
}

// Of returns the label of the target's pane, or "".
func (l *Labels) Of(t terminal.Target) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.since) > labelLife {
		l.since, l.survey, l.known = time.Now(), terminal.Survey{}, map[proc.ID]string{}
	}
	label, ok := l.known[t.Process]
	if !ok {
		ctx, cancel := context.WithTimeout(context.Background(), labelLimit)
		defer cancel()
		label = l.survey.Label(ctx, t)
		l.known[t.Process] = label
	}
	return label
}
