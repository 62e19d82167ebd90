package config

import (
	"errors"
	"net/url"
	"strconv"
	"strings"
)

// Web holds the settings of the page.
type Web struct {
	Enabled bool
	Port    int
	// URL is where the user's own tunnel or proxy offers the page, or empty.
	URL string
}

// WebKey switches the page on.
const WebKey = "web.enabled"

// Loopback is the page's origin on this machine. It has the number, since "localhost" may lead to another program on [::1].
func (w Web) Loopback() string { return "http://127.0.0.1:" + strconv.Itoa(w.Port) }

// Public is the page's origin for a phone, spelled as a browser sends it. It is empty without a URL.
func (w Web) Public() string {
	u, err := url.Parse(w.URL)
	if err != nil || u.Host == "" {
		return ""
	}
	return "https://" + strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(u.Host), ":"), ":443")
}

// CardLink opens a session's card on a phone. It is empty without a URL.
func (w Web) CardLink(sessionID string) string {
	if w.Public() == "" {
		return ""
	}
	return w.Public() + "/#" + url.Values{"session": {sessionID}}.Encode()
}

func webKeys() []Key {
	return []Key{
		boolean(WebKey, "false", "serve the page on which a browser or a phone answers",
			func(s *Settings) *bool { return &s.Web.Enabled }),
		number("web.port", "7478", "the page's port, on loopback only", 1, 65535,
			func(s *Settings) *int { return &s.Web.Port }),
		word("web.url", "", "the https:// address at which your own tunnel or proxy offers the page", optional(checkPageAddress),
			func(s *Settings) *string { return &s.Web.URL }),
	}
}

func checkPageAddress(value string) error {
	u, err := url.Parse(value)
	switch {
	case err != nil || u.Scheme != "https" || u.Hostname() == "":
		return errors.New("use a whole address that starts with https://, such as https://desk.example.org")
	case u.User != nil || u.RawQuery != "" || u.Fragment != "" || strings.Trim(u.Path, "/") != "":
		return errors.New("use only a host and a port, with no path: every page at one address can read the tokens that a browser keeps for it")
	case strings.ContainsFunc(u.Host, func(r rune) bool { return r > '~' }):
		return errors.New("write the host in its ASCII form (xn--…), as a browser sends it")
	}
	return nil
}
