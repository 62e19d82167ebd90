package requests

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"agentlight/hooks"
	"agentlight/internal/retry"
	"agentlight/internal/status"
	"agentlight/statusd/internal/agentlogs"
)

// ErrClosed refuses an answer that comes second.
var ErrClosed = errors.New("that request is over")

// takeWait is how long an agent may take to confirm an answer.
const takeWait = 5 * time.Second

// InTime fails once whoever asked has given up. It reads the clock itself: in a
// process that was suspended, the context's timer may not have run yet.
func InTime(ctx context.Context) error {
	if deadline, set := ctx.Deadline(); ctx.Err() != nil || set && time.Now().After(deadline) {
		return errors.New("it came too late")
	}
	return nil
}

// route is a way to the agent that is open for one request.
type route struct {
	name status.Route
	// send returns once the agent has taken the answer. It is nil until the way is open.
	send func(ctx context.Context, answer hooks.Answer) error
	end  func() // decides nothing
	// grant is what its "for this session" allows, if the request's own offers do not say.
	grant status.FactKind
	// listen returns once a waiting hook has gone.
	listen func()
}

func (r *request) endRoute() {
	if r.route != nil {
		r.route.end()
		r.route = nil
	}
}

// Allowed is what the settings let a desk do beyond holding text.
type Allowed struct {
	Answers bool
	Sockets bool // connect to agents' own daemons, and read their logs
}

// Recheck reads the settings, and ends the routes that they no longer allow.
func (d *Desk) Recheck() {
	d.mu.Lock()
	defer d.mu.Unlock()
	allowed := d.settings()
	if allowed == d.allowed {
		return
	}
	d.allowed = allowed
	for session, held := range d.held {
		for _, r := range held {
			if r.route != nil && (!allowed.Answers || !allowed.Sockets && r.route.name == status.BySocket) {
				r.endRoute()
				r.attended = false
			}
		}
		d.review(session)
	}
	d.announce()
}

// hookRoute tells the hook on conn to wait.
func (d *Desk) hookRoute(conn net.Conn, n hooks.Note) *route {
	_, _ = io.WriteString(conn, hooks.Waiting+"\n") // if it has gone, so will the route
	_ = conn.SetDeadline(time.Time{})
	delivered := make(chan bool, 1)
	return &route{
		name: status.ByHook, end: func() { _ = conn.Close() },
		listen: func() {
			line, _ := bufio.NewReader(io.LimitReader(conn, 64)).ReadString('\n')
			delivered <- line == hooks.Delivered+"\n"
		},
		send: func(ctx context.Context, answer hooks.Answer) error {
			if _, err := conn.Write(answer.Line()); err != nil {
				return ErrClosed
			}
			select {
			case ok := <-delivered:
				if ok && (!n.ViaPlugin || d.closes(ctx, n)) {
					return nil
				}
			case <-ctx.Done():
			}
			return status.ErrUnconfirmed
		},
	}
}

// closes waits for the agent's own event that ends the request, or begins the next turn.
func (d *Desk) closes(ctx context.Context, n hooks.Note) bool {
	for {
		record, _ := d.records.Read(n.Session)
		if _, open := requestIn(record, n.Episode); !open && (n.Closed == 0 || record.Turn.Closed != n.Closed) {
			return true
		} else if !retry.Sleep(ctx, 20*time.Millisecond) {
			return false
		}
	}
}

// lose ends a route whose other end has gone.
func (d *Desk) lose(r *request, lost *route) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if r.route == lost {
		r.endRoute()
		d.announce()
	}
}

// attend tries the agent's own daemon, once, for a request that a row shows.
func (d *Desk) attend(r *request, record hooks.Record) {
	join := agentlogs.For(record.Agent).Attend
	if join == nil || r.attended || r.route != nil || !d.allowed.Answers || !d.allowed.Sockets {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	way := &route{name: status.BySocket, end: cancel}
	r.route, r.attended = way, true
	asked, _ := requestIn(record, r.episode)
	go func() {
		defer d.lose(r, way)
		// Whatever goes wrong, the request keeps its dialog and merely has no buttons.
		_ = join(ctx, record, asked, func(pending agentlogs.Pending) {
			d.mu.Lock()
			defer d.mu.Unlock()
			way.send = func(ctx context.Context, answer hooks.Answer) error {
				err := pending.Reply(ctx, answer)
				if err != nil && !errors.Is(err, agentlogs.ErrNotSent) {
					return fmt.Errorf("%w: %w", status.ErrUnconfirmed, err)
				}
				return err
			}
			if way.grant = pending.Grant; pending.Input != "" {
				r.asked.Input, r.asked.Whole = pending.Input[:min(len(pending.Input), hooks.MaxInput)], len(pending.Input) <= hooks.MaxInput
				r.fromSocket, r.builtAt = true, time.Time{}
			}
			d.announce()
		})
	}()
}

// Answer sends the first answer to a request, and returns once the agent has taken it.
// It goes by the request's own route, or else by calling press if that is given.
func (d *Desk) Answer(ctx context.Context, a status.Action, press func() error) error {
	session, episode := a.Session, status.RequestOf(a.Episode)
	if err := InTime(ctx); err != nil {
		return err
	}
	d.mu.Lock()
	r, byID := d.find(session, episode), press == nil
	if r == nil || r.claimed || byID && (r.route == nil || r.route.send == nil) {
		d.mu.Unlock()
		return ErrClosed
	}
	if byID {
		if err := r.offer().Takes(a); err != nil {
			d.mu.Unlock()
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, takeWait)
		defer cancel()
		send, answer := r.route.send, r.inAgentsWords(a)
		press = func() error { return send(ctx, answer) }
	}
	r.claimed = true
	d.mu.Unlock()

	sent := time.Now()
	err := press()
	// A no by keys interrupts the turn. Settling it first would show green for a moment.
	if record, unread := d.records.Read(session); err == nil && unread == nil && (byID || a.Answer != status.Deny) {
		_ = d.records.Settle(record, episode, sent, time.Now()) // or the end of the call will
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	r.claimed = err == nil || byID && errors.Is(err, status.ErrUnconfirmed) // nothing is sent twice
	if r.claimed || errors.Is(err, ErrClosed) {
		r.endRoute()
	}
	d.announce()
	return err
}
