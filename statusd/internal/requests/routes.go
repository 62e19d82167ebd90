package requests

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"strconv"
	"time"

	"agentlight/hooks"
	"agentlight/internal/files"
	"agentlight/internal/status"
	"agentlight/statusd/internal/agentlogs"
)

// ErrClosed refuses an answer that comes second.
var ErrClosed = errors.New("that request is over")

// route is a way to the agent that is open for one request.
type route struct {
	name status.Route
	send func(ctx context.Context, answer string) error // nil until the way is open
	end  func()                                         // decides nothing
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
	Sockets bool // connect to agents' own daemons
}

// Allow ends the routes that are no longer allowed, and tells the hooks whether to wait.
func (d *Desk) Allow(allowed Allowed) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.allowed = allowed
	if allowed.Answers { // if this fails, no hook waits
		_ = files.Write(d.dirs.Answering(), []byte(strconv.Itoa(os.Getpid())), files.WriteOptions{})
	} else {
		_ = os.Remove(d.dirs.Answering())
	}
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

// AnswersTo lists what may be said to a request. Only a no needs no reading.
func AnswersTo(kind status.Kind, d status.Detail) (answers []string) {
	switch {
	case kind == status.Permission && d.Whole:
		return []string{status.Allow, status.Deny}
	case kind == status.Permission:
		return []string{status.Deny}
	case kind == status.Question && d.Whole:
		for i := range d.Options {
			answers = append(answers, strconv.Itoa(i+1))
		}
	}
	return answers
}

// hookRoute tells the hook on conn to wait.
func hookRoute(conn net.Conn) *route {
	_, _ = io.WriteString(conn, hooks.Waiting+"\n") // if it has gone, so will the route
	_ = conn.SetDeadline(time.Time{})
	return &route{
		name: status.ByHook, end: func() { _ = conn.Close() },
		send: func(_ context.Context, answer string) error {
			if _, err := io.WriteString(conn, answer+"\n"); err != nil {
				return ErrClosed
			}
			return nil
		},
	}
}

// lose ends a route whose other end has gone.
func (d *Desk) lose(r *request, lost func(*route) bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if r.route != nil && lost(r.route) {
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
	asked, _ := requestIn(record, r.detail.Episode)
	agent, _ := hooks.Find(record.Agent)
	go func() {
		defer d.lose(r, func(current *route) bool { return current == way })
		// Whatever goes wrong, the request keeps its dialog and merely has no buttons.
		_ = join(ctx, record, asked, func(pending agentlogs.Pending) {
			d.mu.Lock()
			defer d.mu.Unlock()
			way.send = pending.Reply
			if pending.Input != "" {
				told := describe(agent, r.kind, pending.Input[:min(len(pending.Input), hooks.MaxInput)], true)
				told.Session, told.Episode, told.Source = r.detail.Session, r.detail.Episode, status.FromSocket
				r.detail = told
			}
			d.announce()
		})
	}()
}

// Answer sends the first answer to a request, by the given route. press is how to send it by keys.
func (d *Desk) Answer(ctx context.Context, o Order, by status.Route, press func() error) error {
	if ctx.Err() != nil {
		return errors.New("the answer came too late")
	}
	d.mu.Lock()
	r := d.find(o.Session, o.Episode)
	send := func(context.Context, string) error { return press() }
	if r != nil && r.route != nil && r.route.name == by {
		send = r.route.send
	} else if by != status.ByKeys {
		send = nil
	}
	if r == nil || r.claimed || send == nil {
		d.mu.Unlock()
		return ErrClosed
	}
	r.claimed = true
	d.mu.Unlock()

	err := send(ctx, o.Answer)
	// A key may be ignored, so the light waits for the agent's own word of it.
	if record, unread := d.records.Read(o.Session); err == nil && unread == nil && by != status.ByKeys {
		_ = d.records.Settle(record, o.Episode, time.Now()) // or the end of the call will
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	r.claimed = err == nil
	r.endRoute()
	d.announce()
	return err
}
