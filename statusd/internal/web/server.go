// Package web serves the page on loopback. It finds out which paired browser calls,
// and hands the call to package link. What that browser may do is the gate's to say.
package web

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"agentlight/internal/advice"
	"agentlight/internal/config"
	"agentlight/statusd/internal/link"
)

const (
	headerWait = 10 * time.Second
	bodyWait   = 30 * time.Second
	idleWait   = time.Minute
	maxHeader  = 16 << 10 // a browser also sends the cookies of every other server on localhost
)

// Server is the page on one port.
type Server struct {
	devices     Devices
	service     link.Service
	settings    atomic.Pointer[config.Settings]
	codes       codes
	tickets     tickets
	connections connections
	http        http.Server
}

// Listen takes the page's port.
func Listen(settings config.Web) (net.Listener, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(settings.Port))
	if err != nil {
		return nil, advice.With(fmt.Errorf("the page cannot have port %d: %w", settings.Port, err),
			"end the program that has it, or choose another with `agentlight config set web.port NUMBER`")
	}
	return listener, nil
}

// Serve answers the listener until Close. service is the Service of a paired browser.
func Serve(listener net.Listener, settings config.Settings, devices Devices, service link.Service) *Server {
	s := &Server{devices: devices, service: service, tickets: tickets{since: clock()}}
	s.Apply(settings)
	s.http = http.Server{
		Handler: s.guard(s.routes()), ConnState: s.connections.track,
		ConnContext: func(ctx context.Context, c net.Conn) context.Context {
			return context.WithValue(ctx, connectionKey{}, c)
		},
		ReadHeaderTimeout: headerWait, ReadTimeout: bodyWait, IdleTimeout: idleWait, MaxHeaderBytes: maxHeader,
		ErrorLog: log.New(io.Discard, "", 0), // a panic's value could hold content
	}
	go func() { _ = s.http.Serve(listener) }()
	return s
}

// Apply takes new settings, which must name the same port.
func (s *Server) Apply(settings config.Settings) { s.settings.Store(&settings) }

// Close lets go of the port, and ends what must not reach whoever takes it next.
func (s *Server) Close() {
	_ = s.http.Close()
	s.devices.endDesks()
}

// HangUp ends the calls of a device that was revoked: its stream, and an answer that has yet to leave.
func (s *Server) HangUp(deviceID string) { s.connections.closeThoseOf(deviceID) }

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	serveFiles(mux)
	mux.HandleFunc("POST /pair", s.pair)
	mux.Handle("/v1/", s.pairedOnly(link.Handler(func(r *http.Request) link.Service {
		return forBrowser{s.service, s, r.Header.Get(tokenHeader), wordsFor(r)}
	})))
	return mux
}
