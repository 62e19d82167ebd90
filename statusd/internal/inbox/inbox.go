// Package inbox keeps the events that want the user's attention, and a ledger
// of how long each waited. Box is pure; File puts it on disk.
package inbox

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"agentlight/internal/status"
)

const maxKept = 200

// Box is the stored document.
type Box struct {
	Version int       `json:"version"`
	Updated time.Time `json:"updated"`
	LastID  int       `json:"last_id"`
	// Floor dates the newest event that was pushed out while its session still
	// showed it. Nothing that old is taken in, or it would come back as new.
	Floor   time.Time `json:"floor,omitzero"`
	Entries []entry   `json:"entries"` // in order of arrival
	Days    []day     `json:"days,omitempty"`
}

type entry struct {
	ID      int    `json:"id"`
	Session string `json:"session"`
	Agent   string `json:"agent,omitempty"`
	Name    string `json:"name,omitempty"`
	Branch  string `json:"branch,omitempty"`
	Project string `json:"project,omitempty"`
	Host    string `json:"host,omitempty"`
	Episode
	Words
	Sources []status.Source `json:"sources"`

	Open    bool `json:"open,omitempty"`    // the session still shows it
	Looked  bool `json:"looked,omitempty"`  // the user looked, or acknowledged it
	Settled bool `json:"settled,omitempty"` // the session moved on
	Counted bool `json:"counted,omitempty"` // its wait is in the ledger
	// A cleared entry stays, without its words, so that it is known again.
	Cleared bool `json:"cleared,omitempty"`
	// Checked is when Open last changed. A process that lags cannot undo that.
	Checked time.Time `json:"checked"`
}

func (e *entry) unread() bool { return !e.Looked && !e.Settled && !e.Cleared }

func (e *entry) name() string { return "e-" + strconv.Itoa(e.ID) }

// Ref leads from an event back to its session.
type Ref struct {
	Event, Session string
	Episode        Episode
}

func (e *entry) ref() Ref { return Ref{e.name(), e.Session, e.Episode} }

// Find returns the event with the given id, whose "e-" may be left out.
func (b *Box) Find(id string) (Ref, error) {
	e, err := b.find(id)
	if err != nil {
		return Ref{}, err
	}
	return e.ref(), nil
}

func (b *Box) find(id string) (*entry, error) {
	at := slices.IndexFunc(b.Entries, func(e entry) bool { return !e.Cleared && (e.name() == id || e.name() == "e-"+id) })
	if at < 0 {
		return nil, fmt.Errorf("there is no event %q; `agentlight inbox --all` lists them", id)
	}
	return &b.Entries[at], nil
}

// Next returns the oldest unread request of these sessions, or else their newest unread event.
func (b *Box) Next(sessions []status.Session) (Ref, error) {
	next, err := Ref{}, errors.New("no running session has an unread event")
	for _, e := range b.Entries {
		if !e.unread() || !slices.ContainsFunc(sessions, func(s status.Session) bool { return s.ID == e.Session }) {
			continue
		}
		next, err = e.ref(), nil
		if e.Kind.Request() {
			break
		}
	}
	return next, err
}

// Ack marks the named events read. If one is unknown, the caller must not save the box.
func (b *Box) Ack(now time.Time, ids ...string) ([]Ref, error) {
	var refs []Ref
	for _, id := range ids {
		e, err := b.find(id)
		if err != nil {
			return nil, err
		}
		refs = append(refs, b.ack(e, now))
	}
	return refs, nil
}

// AckAll marks every unread event read.
func (b *Box) AckAll(now time.Time) []Ref {
	var refs []Ref
	for i := range b.Entries {
		if e := &b.Entries[i]; e.unread() {
			refs = append(refs, b.ack(e, now))
		}
	}
	return refs
}

func (b *Box) ack(e *entry, now time.Time) Ref {
	e.Looked = true
	b.endWait(e, now, now)
	return e.ref()
}

// Clear removes the read events, or all, and returns how many.
func (b *Box) Clear(now time.Time, all bool) int {
	cleared := 0
	for i := range b.Entries {
		if e := &b.Entries[i]; !e.Cleared && (all || !e.unread()) {
			b.endWait(e, now, now)
			*e = entry{
				ID: e.ID, Session: e.Session, Episode: e.Episode,
				Open: e.Open, Checked: e.Checked, Counted: true, Cleared: true,
			}
			cleared++
		}
	}
	return cleared
}

// trim keeps the newest events. What was cleared goes first, and unread requests last.
func (b *Box) trim(now time.Time) {
	for len(b.Entries) > maxKept {
		at := slices.IndexFunc(b.Entries, func(e entry) bool { return e.Cleared })
		if at < 0 {
			at = max(0, slices.IndexFunc(b.Entries, func(e entry) bool { return !e.unread() || !e.Kind.Request() }))
		}
		e := &b.Entries[at]
		b.endWait(e, now, now)
		if e.Open && e.Since.After(b.Floor) {
			b.Floor = earlier(e.Since, now)
		}
		b.Entries = slices.Delete(b.Entries, at, at+1)
	}
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}
