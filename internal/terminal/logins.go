package terminal

import (
	"context"
	"errors"
	"net"
	"slices"
	"strings"

	"agentlight/internal/proc"
	"agentlight/internal/status"
)

// Whereabouts lists the ssh logins to this machine that can show the process's pane.
func (sv *Survey) Whereabouts(ctx context.Context, t Target) (where status.Whereabouts) {
	for _, r := range sv.routes(ctx, t, nil) {
		for _, s := range r.steps {
			if where.Multiplexer == "" && (s.pane.Host == tmux{}.name() || s.pane.Host == zellij{}.name()) {
				where.Multiplexer, where.Server, where.Pane = s.pane.Host, s.pane.Address, s.pane.ID
			}
		}
		if login, inner, found := r.login(); found {
			login.Showing = r.steps[len(inner)].foreground && !slices.ContainsFunc(inner, func(s step) bool { return !s.foreground || !s.showing(ctx) })
			where.Logins = append(where.Logins, login)
		}
	}
	return where
}

// Select brings the process's pane to the front in the ssh login that has the given terminal. It raises no window.
func (sv *Survey) Select(ctx context.Context, t Target, tty string) error {
	for _, r := range sv.routes(ctx, t, nil) {
		login, inner, found := r.login()
		if !found || login.TTY != tty {
			continue
		}
		var failures error
		for _, s := range inner {
			if s.show != nil {
				failures = errors.Join(failures, s.show(ctx))
			}
		}
		return failures
	}
	return errors.New("that login no longer shows it")
}

// login finds the ssh login in which a route ends, and the steps within that. A variable
// that was only inherited from an earlier login names another terminal.
func (r route) login() (_ status.Login, inner []step, found bool) {
	for i, s := range r.steps {
		if s.pane.TTY == "" || s.pane.Host != (plain{}).name() {
			continue
		}
		// On Linux the outermost process can be sshd's own, whose variables are hidden.
		for _, p := range append([]proc.Info{{ID: proc.ID{PID: s.pane.PID}}}, proc.Children(s.pane.PID)...) {
			getenv := proc.Getenv(p.PID)
			if ends := strings.Fields(getenv("SSH_CONNECTION")); len(ends) == 4 && getenv("SSH_TTY") == s.pane.TTY {
				return status.Login{TTY: s.pane.TTY, Client: net.JoinHostPort(ends[0], ends[1]), Server: net.JoinHostPort(ends[2], ends[3])}, r.steps[:i], true
			}
		}
	}
	return status.Login{}, nil, false
}
