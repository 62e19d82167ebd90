package wrapper

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"agentlight/internal/files"
	"agentlight/internal/peer"
)

// Served is what a Server answers for. Its methods are called concurrently.
type Served interface {
	// RightsOf says what the process at the other end may do. A pid of 0 is one that cannot be named.
	RightsOf(pid int) Rights
	Identity() Identity
	Screen() Screen
	// Type hands data to the program in one piece, or fails by the deadline.
	Type(data []byte, deadline time.Time) error
}

// Rights are what one caller may do. The server hangs up on a caller that asks for more, and at once on one that has none.
type Rights struct {
	Read bool // the identity and the screen
	Type bool
}

// Server is a socket in a folder that only this user can enter.
type Server struct {
	listener net.Listener
	folder   string
}

const (
	maxPath    = 103 // sun_path on macOS, less its NUL; Linux and Windows allow 107
	socketName = "pty"
	maxClients = 8
)

// Listen makes the socket. Requests wait until Serve is called, so the path can
// go into the environment of a child that has not started yet.
func Listen() (*Server, error) {
	err := errors.New("no temporary folder has a path short enough for a socket")
	for _, base := range []string{os.Getenv("XDG_RUNTIME_DIR"), os.TempDir(), lastResort()} {
		if !filepath.IsAbs(base) || len(base)+len("/agentlight-4294967295/"+socketName) > maxPath {
			continue
		}
		var s *Server
		s, err = listenIn(base)
		if err == nil {
			return s, nil
		}
	}
	return nil, fmt.Errorf("cannot make the wrapper's socket: %w", err)
}

func listenIn(base string) (*Server, error) {
	folder, err := os.MkdirTemp(base, "agentlight-")
	if err != nil {
		return nil, err
	}
	s := &Server{folder: folder}
	err = files.OwnerOnly(folder)
	if err == nil {
		s.listener, err = net.Listen("unix", s.Path())
	}
	if err != nil {
		_ = os.Remove(folder)
		return nil, err
	}
	_ = os.Chmod(s.Path(), 0o600) // the folder is the guard: not every system heeds a socket's mode
	return s, nil
}

// Path is the socket's address.
func (s *Server) Path() string { return filepath.Join(s.folder, socketName) }

// Close stops Serve and removes the socket.
func (s *Server) Close() error { return errors.Join(s.listener.Close(), os.RemoveAll(s.folder)) }

// Serve answers requests until Close.
func (s *Server) Serve(t Served) {
	slots := make(chan struct{}, maxClients)
	for {
		slots <- struct{}{}
		conn, err := s.listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer func() {
				_ = recover() // a fault here must not end the user's program
				_ = conn.Close()
				<-slots
			}()
			serveOne(t, conn)
		}()
	}
}

// askWait is how long a caller that may only read has for its short request.
const askWait = time.Second

func serveOne(t Served, conn net.Conn) {
	deadline := time.Now().Add(timeLimit)
	rights := t.RightsOf(peer.Of(conn))
	if rights == (Rights{}) {
		return
	}
	_ = conn.SetDeadline(deadline)
	if !rights.Type {
		_ = conn.SetReadDeadline(time.Now().Add(askWait))
	}
	var req request
	err := decode(conn, maxRequest, &req)
	if writes := err != nil || req.Ask == askWrite; writes && !rights.Type || !writes && !rights.Read {
		return
	}
	r := reply{Version: version}
	if err == nil {
		err = answer(t, req, deadline, &r)
	}
	if err != nil {
		r.Error = err.Error()
	}
	_ = json.NewEncoder(conn).Encode(r)
}

func answer(t Served, req request, deadline time.Time, r *reply) error {
	if !req.Expires.IsZero() && req.Expires.Before(deadline) {
		deadline = req.Expires
	}
	switch {
	case req.Version > version:
		return errors.New("it is older than this agentlight; start the program again")
	case time.Now().After(deadline):
		return errors.New("the request came too late")
	case req.Ask == askWho:
		r.Identity = t.Identity()
	case req.Ask == askScreen:
		r.Screen = t.Screen()
	case req.Ask != askWrite:
		return errors.New("it does not know this request")
	case len(req.Data) > MaxWrite:
		return errTooMuch
	default:
		return t.Type(req.Data, deadline)
	}
	return nil
}
