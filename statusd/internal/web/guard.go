package web

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentlight/internal/config"
	"agentlight/statusd/internal/gate"
	"agentlight/statusd/internal/link"
)

// tokenHeader is no cookie, which browsers send to every port of localhost, and
// not Authorization, which the user's proxy may need for a password of its own.
const tokenHeader = "Agentlight-Token"

var safetyHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; " +
		"manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
	"X-Frame-Options":              "DENY",
	"X-Content-Type-Options":       "nosniff",
	"Referrer-Policy":              "same-origin",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Cache-Control":                "no-store",
	// Otherwise nginx holds the stream back, and spools a long card to its disk.
	"X-Accel-Buffering": "no",
}

var errUnknownHost = errors.New("the page is not offered at this address; if your tunnel has it, set web.url to it")

// guard refuses what another site, or a name that was pointed at loopback, makes a browser send.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range safetyHeaders {
			w.Header().Set(name, value)
		}
		settings := s.settings.Load().Web
		switch origin := r.Header.Get("Origin"); {
		case !knowsHost(settings, r.Host) && r.URL.Path == "/": // a person reads this in place of the page
			http.Error(w, "agentlight: "+errUnknownHost.Error(), http.StatusForbidden)
		case !knowsHost(settings, r.Host):
			refuse(w, http.StatusForbidden, errUnknownHost)
		case origin != "" && !slices.Contains(originsOf(settings), origin):
			refuse(w, http.StatusForbidden, errors.New("the call comes from another site; if that is your tunnel's address, set web.url to it"))
		case r.ContentLength > link.MaxBody:
			refuse(w, http.StatusRequestEntityTooLarge, fmt.Errorf("a call has at most %d KiB", link.MaxBody>>10))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func originsOf(settings config.Web) []string {
	return []string{settings.Loopback(), "http://localhost:" + strconv.Itoa(settings.Port), settings.Public()}
}

// knowsHost ignores the port of the tunnel's name, since proxies differ in whether they pass it on.
func knowsHost(settings config.Web, host string) bool {
	public, _ := url.Parse(settings.Public()) // it was checked when it was set
	host = strings.ToLower(host)
	return slices.Contains(originsOf(settings), "http://"+host) || public.Host != "" && (&url.URL{Host: host}).Hostname() == public.Hostname()
}

// pairedOnly turns a stranger away before anything is read for it.
func (s *Server) pairedOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		device, err := s.devices.find(r.Header.Get(tokenHeader))
		if err != nil {
			refuse(w, http.StatusServiceUnavailable, errors.New("the paired devices cannot be read; `agentlight web devices` says why"))
			return
		} else if device.ID == "" {
			refusal := gate.Check(gate.Caller{Role: gate.Stranger}, gate.Watch, gate.Switches{})
			replyWith(w, http.StatusUnauthorized, map[string]any{"error": refusal.Error(), "unpaired": true})
			return
		}
		s.connections.assign(r, device.ID)
		defer s.connections.assign(r, "")
		if time.Since(device.LastUsed).Abs() > useStep {
			go s.devices.noteUse(device.ID)
		}
		if r.Method == http.MethodPost {
			if err := s.tickets.punch(r.Header.Get(ticketHeader), clock()); err != nil {
				replyWith(w, http.StatusConflict, map[string]any{"error": err.Error(), "unconfirmed": errors.Is(err, errRepeated)})
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

func refuse(w http.ResponseWriter, code int, err error) {
	replyWith(w, code, map[string]string{"error": err.Error()})
}

func replyWith(w http.ResponseWriter, code int, document any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(document) // the caller has gone
}
