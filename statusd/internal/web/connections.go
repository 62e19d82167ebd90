package web

import (
	"net"
	"net/http"
	"slices"
	"sync"
)

const maxConnections = 64

type connectionKey struct{}

// connections bounds how many are open, and knows which of them a paired device is using.
type connections struct {
	mu   sync.Mutex
	open []connection // the oldest first
}

type connection struct {
	net.Conn
	device string // whose call is under way on it. A proxy may use it for another's next.
}

// track is the server's ConnState. At the limit the oldest connection with no paired
// device's call makes way, so that strangers who only hold connections keep nobody out.
func (c *connections) track(conn net.Conn, state http.ConnState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch state {
	case http.StateNew:
		if c.open = append(c.open, connection{Conn: conn}); len(c.open) > maxConnections {
			at := slices.IndexFunc(c.open, func(o connection) bool { return o.device == "" }) // the new one, if no other
			_ = c.open[at].Close()
			c.open = slices.Delete(c.open, at, at+1)
		}
	case http.StateClosed:
		c.open = slices.DeleteFunc(c.open, func(o connection) bool { return o.Conn == conn })
	}
}

// assign notes whose call a request's connection carries, or that it carries none.
func (c *connections) assign(r *http.Request, device string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if at := slices.IndexFunc(c.open, func(o connection) bool { return o.Conn == r.Context().Value(connectionKey{}) }); at >= 0 {
		c.open[at].device = device
	}
}

func (c *connections) closeThoseOf(device string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, o := range c.open {
		if o.device == device {
			_ = o.Close()
		}
	}
}
