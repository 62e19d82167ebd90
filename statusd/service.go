package statusd

import (
	"context"
	"errors"
	"fmt"

	"agentlight/internal/status"
	"agentlight/internal/terminal"
	"agentlight/statusd/internal/callers"
	"agentlight/statusd/internal/gate"
	"agentlight/statusd/internal/link"
	"agentlight/statusd/internal/remote"
	"agentlight/statusd/internal/requests"
)

// Service is the one way in for every surface and command. The daemon is one
// implementation, and the files alone are another. Each call passes the gate.
type Service interface {
	// Watch calls show at once and after each change, until ctx ends.
	Watch(ctx context.Context, show func(status.News)) error
	// Card returns what one session asks.
	Card(ctx context.Context, query status.CardQuery) (status.Card, error)
	// Do returns nil once the action has had its effect: for an answer or a prompt, once the agent has taken it.
	Do(ctx context.Context, action status.Action) error
}

// ErrNoChannel is wrapped by the error of a key or a prompt for a session whose
// terminal cannot be reached from outside. A jump may still work.
var ErrNoChannel = terminal.ErrNoChannel

// core is what the callers in one process share. With no daemon its desk stays empty.
type core struct {
	store  *Store
	desk   *requests.Desk
	board  board
	rules  ruleCache
	steady steadiness
	peeks  peeks
	unsure unconfirmedKeys
	links  remote.Links
	page   pageKeeper
	// daemon is set in a command, which has no links of its own.
	daemon *link.Client
	// showList and quit are nil where there is no pop-in, or no daemon.
	showList    func(withKeyboard bool)
	quit        func()
	desktopGone func() bool // nil where there never was one
}

func newCore(store *Store) *core {
	c := &core{store: store, rules: ruleCache{dirs: store.dirs}}
	c.desk = requests.NewDesk(store.dirs, func() requests.Allowed {
		settings := store.Settings()
		return requests.Allowed{Answers: settings.Details.Enabled && settings.Answers.Enabled, Sockets: settings.SideSignals}
	}, c.board.cardsChanged)
	return c
}

// gated is the Service of one caller.
type gated struct {
	*core
	// identify says who calls. Unless fresh is set, it may repeat a recent answer.
	identify func(ctx context.Context, fresh bool) callers.Identity
}

// as returns the Service of a caller that its connection alone identifies.
func (c *core) as(role gate.Role) gated {
	return gated{c, func(context.Context, bool) callers.Identity { return callers.Identity{Caller: gate.Caller{Role: role}} }}
}

func (c *core) switches() gate.Switches {
	settings := c.store.Settings()
	return gate.Switches{Answers: settings.Answers.Enabled, Control: settings.Control.Enabled}
}

func (g gated) Watch(ctx context.Context, show func(status.News)) error {
	if err := gate.Check(g.identify(ctx, false).Caller, gate.Watch, g.switches()); err != nil {
		return err
	}
	g.board.watch(ctx, show)
	return nil
}

func (g gated) Card(ctx context.Context, query status.CardQuery) (status.Card, error) {
	caller, act := g.identify(ctx, false).Caller, gate.ReadCard
	if query.Scope == status.Whereabout {
		act = gate.Jump
	}
	if err := gate.Check(caller, act, g.switches()); err != nil {
		return status.Card{}, err
	}
	row, known := g.board.row(query.Session)
	if !known || row.Episode != query.Episode {
		var err error
		if row, err = g.store.row(query.Session); err != nil {
			return status.Card{}, err
		}
	}
	if query.Scope == status.Whereabout {
		where, err := g.whereabouts(ctx, row)
		return status.Card{Whereabouts: where}, err
	}
	p := g.present(ctx, caller, row, query.Scope, requests.CardLife)
	if caller.Role == gate.Script && (p.held || p.far != nil) {
		g.peeks.saw(p)
	}
	return p.Card, nil
}

// verbs gives each verb the least that the gate must allow for it, and its work.
// An answer and a key ask the gate again once they know their route and their target.
var verbs = map[status.Verb]struct {
	act gate.Act
	do  func(c *core, ctx context.Context, who callers.Identity, a status.Action) error
}{
	status.DoAnswer:   {gate.AnswerByKeys, (*core).answer},
	status.DoSend:     {gate.PressKey, (*core).send},
	status.DoPrompt:   {gate.Prompt, (*core).prompt},
	status.DoJump:     {gate.Jump, (*core).jump},
	status.DoJumpBack: {gate.Jump, (*core).jumpBack},
	status.DoSelect:   {gate.Jump, (*core).selectPane},
	status.DoMark:     {gate.Mark, (*core).mark},
	status.DoDismiss:  {gate.Dismiss, (*core).dismiss},
	status.DoRename:   {gate.Mark, (*core).rename},
	status.DoSnooze:   {gate.Mark, (*core).snooze},
	status.DoMute:     {gate.Mark, (*core).mute},
	status.DoShow:     {gate.Show, (*core).show},
	status.DoQuit:     {gate.Quit, (*core).end},
	status.DoYield:    {gate.Quit, (*core).yield},

	status.DoApplyPage: {gate.Show, (*core).applyPage},
	status.DoPair:      {gate.Pair, (*core).expectCode},
	status.DoPairDesk:  {gate.Pair, (*core).expectCode},
	status.DoInvite:    {gate.Pair, (*core).expectCode},
	status.DoRevoke:    {gate.Revoke, (*core).revoke},
}

func (g gated) Do(ctx context.Context, a status.Action) error {
	verb, known := verbs[a.Verb]
	if !known {
		return fmt.Errorf("the running agentlight cannot %.20q; it may be another release, so start it again", a.Verb)
	}
	who := g.identify(ctx, true)
	if err := gate.Check(who.Caller, verb.act, g.switches()); err != nil || a.OnlyAsk {
		return err
	}
	return verb.do(g.core, ctx, who, a)
}

func (c *core) show(_ context.Context, who callers.Identity, _ status.Action) error {
	switch {
	case c.showList != nil:
		c.showList(gate.ShowTakesKeyboard(who.Caller))
		return nil
	case c.quit != nil:
		return errors.New("what runs has no pop-in; `agentlight status` and `agentlight panel` list the sessions")
	case c.store.Running():
		return errSilent
	}
	return errors.New("the tray is not running; start it with `agentlight`")
}

func (c *core) end(context.Context, callers.Identity, status.Action) error {
	if c.quit == nil {
		return errSilent
	}
	c.quit()
	return nil
}

var errSilent = errors.New("agentlight runs, but does not answer; it may be suspended or an older release, so quit it from its menu or end its process")
