package remote

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/statusd/internal/link"
	"agentlight/statusd/internal/resolve"
)

// callWait is how long a host may take over a card. A command gives this machine's daemon a little more.
const callWait = 4 * time.Second

// ErrStatesOnly means that a remote has no link, and so takes no call.
var ErrStatesOnly = errors.New("sends only its states; for more it must run `agentlight link`, which older releases do not have")

// Failure is a host's own account of a call that failed. Only the host knows how far it got.
type Failure string

func (f Failure) Error() string { return string(f) }

// Links holds the connected hosts, for any goroutine. The zero value has none.
type Links struct {
	byHost sync.Map
	naming sync.Mutex // held while a host's rows get their ids
}

// connection is one link, with the host's own names for its rows.
type connection struct {
	client *link.Client
	mu     sync.Mutex
	rows   map[string]farRow // by our id
	// unsettled is set while the host has said nothing of the last answer or prompt.
	unsettled atomic.Bool
}

// farRow is a session as its host knows it.
type farRow struct {
	seen    status.Action // with no verb
	episode string        // ours for it
}

func (c *connection) row(id string) (farRow, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	far, listed := c.rows[id]
	return far, listed
}

// take lists a host's connection with its newest rows. An id is a short hash, which a host could
// aim at another host's row, so a row whose id is in use there gets another in news.sessions.
func (l *Links) take(host string, c *connection, news hostStatus) {
	l.naming.Lock()
	defer l.naming.Unlock()
	rows := make(map[string]farRow, len(news.rows))
	inUse := func(id string) bool {
		_, used := rows[id]
		for name, value := range l.byHost.Range {
			if other, ok := value.(*connection); ok && !used && name != host {
				_, used = other.row(id)
			}
		}
		return used
	}
	for i := range news.sessions {
		s := &news.sessions[i]
		far := news.rows[s.ID]
		for n := 0; inUse(s.ID); n++ {
			s.ID = status.ID(s.Agent, fmt.Sprint(n, host, s.ID))
		}
		rows[s.ID] = far
	}
	c.mu.Lock()
	c.rows = rows
	c.mu.Unlock()
	l.byHost.Store(host, c)
}

// Session is a remote row that can be called.
type Session struct {
	*connection
	farRow
	here status.Session
}

// Reach finds the link of a remote row.
func (l *Links) Reach(row status.Session) (Session, error) {
	value, _ := l.byHost.Load(row.Host)
	c, connected := value.(*connection)
	if !connected {
		return Session{}, fmt.Errorf("it runs on %s, to which no running daemon is connected", row.Host)
	} else if c.client == nil {
		return Session{}, fmt.Errorf("%s %w", row.Host, ErrStatesOnly)
	}
	far, listed := c.row(row.ID)
	if !listed {
		return Session{}, fmt.Errorf("%s no longer lists it", row.Host)
	}
	return Session{c, far, row}, nil
}

func (s Session) ask(ctx context.Context, scope status.Scope) (status.Card, error) {
	ctx, cancel := context.WithTimeout(ctx, callWait)
	defer cancel()
	card, err := s.client.Card(ctx, status.CardQuery{Session: s.seen.Session, Episode: s.seen.Episode, Scope: scope})
	return card, s.reword(err)
}

// Card fetches the session's card under this machine's names. answer has the host's names for that very card.
func (s Session) Card(ctx context.Context, scope status.Scope) (card status.Card, answer status.Action, err error) {
	sent, err := s.ask(ctx, scope)
	if err != nil {
		return card, answer, err
	}
	// The host, the link's last news and the row may each be a step ahead of the next.
	asks := s.here.State == status.AwaitingInput || s.seen.State == status.AwaitingInput
	if sent.RowEpisode != s.seen.Episode || asks && s.episode != s.here.Episode {
		return card, answer, errors.New("it has moved on since this row was drawn")
	}
	card = cleanCard(s.here.Host, sent)
	if card.Episode = s.here.Episode; sent.Episode != sent.RowEpisode {
		card.Episode = localEpisode(s.here.State, sent.Episode)
	}
	return card, status.Action{Session: s.seen.Session, Episode: sent.Episode, Digest: sent.Digest}, nil
}

// Whereabouts asks which logins show the session. Its texts are only for comparing.
func (s Session) Whereabouts(ctx context.Context) (*status.Whereabouts, error) {
	sent, err := s.ask(ctx, status.Whereabout)
	if err != nil || sent.Whereabouts == nil {
		return new(status.Whereabouts), err
	}
	where := sent.Whereabouts
	where.Logins = few(new(cleaner), where.Logins)
	return where, nil
}

// Answer sends a's answer to the card that Card named in answer. It is sent once or not at all.
func (s Session) Answer(ctx context.Context, answer, a status.Action) error {
	answer.Verb, answer.Answer, answer.Choices, answer.Text = status.DoAnswer, a.Answer, a.Choices, a.Text
	return s.commit(ctx, answer)
}

// Prompt gives the session its next prompt, unless it has changed since the row was seen.
func (s Session) Prompt(ctx context.Context, prompt string) error {
	working := s.seen.State.Light() == status.Working && s.here.State.Light() == status.Working
	// A finish that was looked at here is idle here, and still done on its host.
	onlySeen := s.seen.State == status.Done && s.here.State == status.Idle && resolve.IsFinish(s.here)
	if !onlySeen && (s.episode != s.here.Episode || s.seen.State != s.here.State && !working) {
		return errors.New("its state has changed")
	}
	action := s.seen.WithText(prompt)
	action.Verb = status.DoPrompt
	return s.commit(ctx, action)
}

// Select brings the session's pane to the front in one of its logins.
func (s Session) Select(ctx context.Context, tty string) error {
	ctx, cancel := context.WithTimeout(ctx, callWait)
	defer cancel()
	return s.reword(s.client.Do(ctx, status.Action{Verb: status.DoSelect, Session: s.seen.Session, Text: tty}))
}

func (s Session) commit(ctx context.Context, action status.Action) error {
	s.unsettled.Store(true)
	err := s.client.Do(ctx, action)
	if errors.Is(err, link.ErrOutcomeUnknown) {
		return fmt.Errorf("the outcome is unknown, since the link to %s failed: %w", s.here.Host, status.ErrUnconfirmed)
	}
	s.unsettled.Store(false)
	switch {
	case !errors.Is(err, status.ErrUnconfirmed):
		return s.reword(err)
	case action.Verb == status.DoPrompt: // the host's words say how far the typing got
		return status.Unconfirmed(s.reword(err))
	}
	return status.ErrUnconfirmed
}

func (s Session) reword(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, link.ErrUnreachable), errors.Is(err, link.ErrOutcomeUnknown):
		return fmt.Errorf("%s does not answer", s.here.Host)
	case errors.Is(err, link.ErrTooLong):
		return errors.New(text.Clean(err.Error(), maxMessage))
	}
	return Failure(hostSays(s.here.Host, err.Error()))
}
