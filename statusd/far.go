package statusd

import (
	"context"
	"errors"
	"fmt"

	"agentlight/internal/status"
	"agentlight/internal/terminal"
	"agentlight/statusd/internal/callers"
	"agentlight/statusd/internal/focus"
	"agentlight/statusd/internal/gate"
	"agentlight/statusd/internal/logins"
	"agentlight/statusd/internal/remote"
)

// This file is the caller's end of a link: what differs for a row that runs on another machine.

// presentFar takes the card from the row's host. That host's gate has decided what it offers, and ours may take it away.
func (c *core) presentFar(ctx context.Context, caller gate.Caller, row status.Session, scope status.Scope) (p presented) {
	far, err := c.links.Reach(row)
	if err == nil && scope == status.PaneOnly {
		err = fmt.Errorf("it runs on %s, and no key goes to another machine; jump to it", row.Host)
	} else if err == nil {
		p.far = &far
		p.Card, p.farAnswer, err = far.Card(ctx, scope)
	}
	if err != nil {
		return presented{}.orWhyNot(err)
	}
	on := c.switches()
	on.Control = true // as for a local card
	if err := gate.Check(caller, gate.ActOnHost, on); err != nil && row.State == status.AwaitingInput {
		p.Route, p.Answers, p.Grants, p.TakesChoices, p.TakesMessage = "", nil, nil, false, false
		return p.orWhyNot(err)
	}
	return p
}

func (c *core) promptFar(ctx context.Context, caller gate.Caller, row status.Session, text string) error {
	if err := gate.Check(caller, gate.ActOnHost, c.switches()); err != nil {
		return err
	}
	far, err := c.links.Reach(row)
	if err != nil {
		return err
	}
	return far.Prompt(ctx, text)
}

// whereabouts says which ssh logins show a row. It is nil for a remote that does not tell.
func (c *core) whereabouts(ctx context.Context, row status.Session) (*status.Whereabouts, error) {
	if row.Host == "" {
		target, err := focus.Target(row)
		if err != nil {
			return nil, err
		}
		return new(new(terminal.Survey).Whereabouts(ctx, target)), nil
	}
	if c.daemon != nil { // only the daemon has the links
		card, err := c.daemon.Card(ctx, row.Query(status.Whereabout))
		return card.Whereabouts, err
	}
	far, err := c.links.Reach(row)
	if errors.Is(err, remote.ErrStatesOnly) {
		return nil, nil //nolint:nilnil // as documented
	} else if err != nil {
		return nil, err
	}
	return far.Whereabouts(ctx)
}

// selectPane brings a row's pane to the front in the ssh login whose terminal the action names.
func (c *core) selectPane(ctx context.Context, _ callers.Identity, a status.Action) error {
	row, err := c.store.row(a.Session)
	switch {
	case err != nil:
		return err
	case row.Host == "":
		target, err := focus.Target(row)
		if err != nil {
			return err
		}
		return new(terminal.Survey).Select(ctx, target, a.Text)
	case c.daemon != nil:
		return c.daemon.Do(ctx, a)
	}
	far, err := c.links.Reach(row)
	if err != nil {
		return err
	}
	return far.Select(ctx, a.Text)
}

// sshOf finds the user's own ssh that can show a remote row, and its login on the host.
func (c *core) sshOf(ctx context.Context, row status.Session, clients []logins.Client) (terminal.Target, status.Login, error) {
	where, err := c.whereabouts(ctx, row)
	if err != nil {
		return terminal.Target{}, status.Login{}, err
	}
	client, login, err := logins.Match(row.Host, clients, where)
	return terminal.Target{Process: client.Process}, login, err
}

// openFar selects a remote row's pane on its host, and returns the ssh that shows it here.
func (c *core) openFar(ctx context.Context, row status.Session) (terminal.Target, error) {
	ssh, login, err := c.sshOf(ctx, row, logins.Clients())
	if err == nil && login.TTY != "" && !login.Showing {
		err = c.selectPane(ctx, callers.Identity{}, row.Action(status.DoSelect).WithText(login.TTY))
	}
	if err != nil {
		return ssh, fmt.Errorf("it runs on %s: %w", row.Host, err)
	}
	return ssh, nil
}

// viewsOfFar is a focus.Far. The host is asked only if some ssh runs here.
func (c *core) viewsOfFar(ctx context.Context, row status.Session) (views []focus.View) {
	clients := logins.Clients()
	if _, err := c.links.Reach(row); err != nil || len(clients) == 0 {
		return nil
	}
	if ssh, login, err := c.sshOf(ctx, row, clients); err == nil {
		views = append(views, focus.View{Target: ssh, Showing: login.Showing})
	}
	for _, client := range clients { // a key in any of these may attach it
		if client.Host == logins.Name(row.Host) {
			views = append(views, focus.View{Target: terminal.Target{Process: client.Process}})
		}
	}
	return views
}
