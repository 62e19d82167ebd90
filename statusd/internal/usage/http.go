package usage

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"agentlight/internal/retry"
)

const maxAnswer = 1 << 20

// refusal explains a status other than 200. The body is never quoted.
func refusal(code int, header http.Header, now time.Time, signIn string) error {
	after := header.Get("Retry-After")
	switch {
	// GitHub also answers 403 to a client that asks too often.
	case code == http.StatusTooManyRequests, code == http.StatusForbidden && (after != "" || header.Get("X-Ratelimit-Remaining") == "0"):
		return busyError{retry.After(after, now)}
	case code == http.StatusUnauthorized, code == http.StatusForbidden:
		return signedOutError{fmt.Errorf("the login was refused (HTTP %d); %s", code, signIn)}
	}
	return fmt.Errorf("the provider answered HTTP %d", code)
}

type signedOutError struct{ error }

// origin returns the usual address, or the one in the named variable. That must
// be on loopback, so that a token never goes where the consent did not say.
func (r Reader) origin(variable, usual string) (string, error) {
	value := r.Getenv(variable)
	if value == "" {
		return usual, nil
	}
	if u, err := url.Parse(value); err == nil && (u.Scheme == "http" || u.Scheme == "https") {
		if ip, _ := netip.ParseAddr(u.Hostname()); ip.IsLoopback() {
			return u.Scheme + "://" + u.Host, nil
		}
	}
	return "", unsentError{fmt.Errorf("%s must be a loopback address such as http://127.0.0.1:8080; nothing was sent", variable)}
}

// client follows no redirect, which would take the token elsewhere, and keeps no idle connection.
func client() *http.Client {
	return &http.Client{
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, ForceAttemptHTTP2: true, MaxResponseHeaderBytes: 64 << 10},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}
