package statusd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"agentlight/internal/retry"
	"agentlight/internal/status"
	"agentlight/statusd/internal/callers"
	"agentlight/statusd/internal/gate"
	"agentlight/statusd/internal/requests"
)

const (
	// steadyFor is how long a card must have been the same before it takes a yes.
	steadyFor = 500 * time.Millisecond
	// deafDialog is how long a new dialog may ignore keys, so that a person's typing cannot approve it.
	deafDialog = time.Second
	// mostRemembered bounds how many shown cards are kept track of.
	mostRemembered = 1024
)

var errCardChanged = errors.New("it now asks for something else than was shown; read it again")

// answer sends one answer to the request that the caller was shown, and to no other.
func (c *core) answer(ctx context.Context, who callers.Identity, a status.Action) error {
	row, err := c.store.row(a.Session)
	if err != nil {
		return fmt.Errorf("nothing was sent: %w", err)
	}
	route, err := c.deliver(ctx, who.Caller, row, a)
	if err == nil || errors.Is(err, status.ErrUnconfirmed) {
		why := fmt.Sprintf("you answered %s in %s, and it went by %s", a.Episode, placeOf(who.Role), route)
		if err != nil {
			why += "; the agent was not seen to take it"
		}
		c.store.record(Decision{Time: time.Now(), Session: row.ID, Topic: "answer", Outcome: a.Word(), Why: why})
	}
	switch {
	case errors.Is(err, status.ErrUnconfirmed):
		return fmt.Errorf("%s: %w; look at it before you answer again", row.Name, err)
	case err != nil:
		return fmt.Errorf("nothing was sent to %s: %w", row.Name, err)
	}
	return nil
}

// placeOf says for the log where an answer was given.
func placeOf(role gate.Role) string {
	if place, named := map[gate.Role]string{gate.PopIn: "the list", gate.Script: "agentlight answer", gate.Machine: "agentlight on another machine"}[role]; named {
		return place
	}
	return gate.Caller{Role: role}.String()
}

func (c *core) deliver(ctx context.Context, caller gate.Caller, row status.Session, a status.Action) (status.Route, error) {
	p, err := c.answerable(ctx, caller, row, a)
	if err != nil {
		return "", err
	}
	if wait := time.Until(c.steady.since(caller.Role, p.Card).Add(pauseBefore(p.Route, a.Answer))); wait > 0 {
		a.Digest = p.Digest
		retry.Sleep(ctx, wait)
		if row, err = c.store.row(row.ID); err == nil {
			p, err = c.answerable(ctx, caller, row, a)
		}
		if err != nil {
			return "", err
		}
	}
	if p.far != nil {
		if err := errors.Join(gate.Check(caller, gate.ActOnHost, c.switches()), requests.InTime(ctx)); err != nil {
			return "", err
		}
		return p.Route, p.far.Answer(ctx, p.farAnswer, a)
	} else if p.Route == status.ByKeys {
		return p.Route, c.answerByKeys(ctx, row, p, a)
	}
	if err := gate.Check(caller, gate.AnswerByID, c.switches()); err != nil {
		return "", err
	}
	return p.Route, c.desk.Answer(ctx, a, nil)
}

func pauseBefore(route status.Route, answer string) time.Duration {
	switch {
	case route == status.ByKeys:
		return deafDialog
	case answer == status.Deny:
		return 0
	}
	return steadyFor
}

// answerable returns the caller's card as it is now, if that is the one which the action names and it takes the answer.
func (c *core) answerable(ctx context.Context, caller gate.Caller, row status.Session, a status.Action) (presented, error) {
	if row.State != status.AwaitingInput {
		return presented{}, requests.ErrClosed
	}
	p := c.present(ctx, caller, row, status.Asked, 0)
	switch {
	case p.Episode != a.Episode && (!p.held || status.RequestOf(p.Episode) != status.RequestOf(a.Episode)):
		return p, fmt.Errorf("%w, or its dialog shows another now", requests.ErrClosed)
	case a.Digest != p.Digest && (a.Digest != "" || caller.Role != gate.Script), a.Digest == "" && a.Answer != status.Deny && c.peeks.outdated(p):
		return p, errCardChanged
	case p.Route == "":
		return p, errors.New(cmp.Or(p.NoRoute, "it offers no way to answer"))
	}
	return p, p.Takes(a)
}

// peeks remembers what scripts last read of each session. A script's answer names only
// the episode, which stays the same when a file or a link changes under the request.
type peeks struct {
	mu        sync.Mutex
	bySession map[string]peek
}

type peek struct {
	episode, textHash string
	source            status.Source
}

func peekOf(p presented) peek {
	return peek{status.RequestOf(p.Episode), status.Hash(p.Text), p.Source}
}

func (s *peeks) saw(p presented) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.bySession == nil || len(s.bySession) > mostRemembered {
		s.bySession = map[string]peek{}
	}
	s.bySession[p.Session] = peekOf(p)
}

// outdated lets a card pass that only has a better source now, since that words the same request in its own way.
func (s *peeks) outdated(p presented) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	read, now := s.bySession[p.Session], peekOf(p)
	return (p.held || p.far != nil) && read.episode == now.episode && read.source == now.source && read.textHash != now.textHash
}

// steadiness remembers since when each kind of caller has been given the same card of a session.
type steadiness struct {
	mu    sync.Mutex
	cards map[viewer]sighting
}

type viewer struct {
	role    gate.Role
	session string
}

type sighting struct {
	digest string
	since  time.Time
}

func (s *steadiness) saw(role gate.Role, card status.Card) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cards == nil || len(s.cards) > mostRemembered { // forgetting only makes an answer wait again
		s.cards = map[viewer]sighting{}
	}
	if v := (viewer{role, card.Session}); s.cards[v].digest != card.Digest {
		s.cards[v] = sighting{card.Digest, time.Now()}
	}
}

func (s *steadiness) since(role gate.Role, card status.Card) time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	if seen := s.cards[viewer{role, card.Session}]; seen.digest == card.Digest {
		return seen.since
	}
	return time.Now()
}
