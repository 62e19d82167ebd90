package alerts

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"mime"
	"net/http"
	"net/url"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/status"
	"agentlight/statusd/internal/inbox"
)

// Message is one alert, and the document that a webhook gets.
type Message struct {
	Version  int        `json:"version"`
	Time     time.Time  `json:"time"`
	Title    string     `json:"title"`
	Body     string     `json:"body"`
	Kind     inbox.Kind `json:"kind,omitempty"`
	Severity string     `json:"severity,omitempty"`
	Session  string     `json:"session,omitempty"`
	Agent    string     `json:"agent,omitempty"`
	Project  string     `json:"project,omitempty"`
	Host     string     `json:"host,omitempty"`

	link     string // what a tap on the phone opens
	sequence string // names a request's message to ntfy, so that it can be cleared
	origin   string // the session's host, which a private message does not send
}

// About returns the message for a session's request or stop. A private one
// tells nothing but the time.
func About(s status.Session, private bool) Message {
	m := Message{Version: 1, Time: s.Since.UTC(), Title: inbox.Private}
	if !private {
		// A row's name may hold its branch, which stays on this machine.
		s.Name, s.Repo, s.Branch = cmp.Or(s.Alias, s.Project), "", ""
		words := inbox.Describe(s)
		m.Title, m.Body, m.Kind, m.Severity = words.Title, words.Body, words.Kind, words.Kind.Severity()
		m.Session, m.Agent, m.Project, m.Host = s.ID, s.Agent, s.Project, s.Host
	}
	return m
}

// pushAbout is About with what only a phone needs.
func pushAbout(s status.Session, settings config.Settings) Message {
	m := About(s, settings.Notify.Private)
	m.link = settings.Web.CardLink(s.ID)
	if settings.Notify.Private { // an id names the agent and the host; the page opens on the most urgent request anyway
		m.link = settings.Web.Public()
	}
	if s.State == status.AwaitingInput {
		m.sequence, m.origin = rand.Text(), s.Host
	}
	return m
}

// Note returns a message that is about no session.
func Note(title, body string, at time.Time) Message {
	kind := inbox.Info
	return Message{Version: 1, Time: at.UTC(), Title: title, Body: body, Kind: kind, Severity: kind.Severity()}
}

// Target is one service that is switched on.
type Target struct {
	Name    string
	channel Channel
	url     string
	// secrets are the names of its tokens, which only Pushover cannot do without.
	secrets  []string
	required bool
	encode   func(m Message, tokens []string) (http.Header, []byte)
	// strict is Pushover's rule: at least 5 s between attempts, and no 4xx repeated. Its 429 lasts until the month ends.
	strict bool
}

// Targets returns the services that the settings switch on.
func Targets(s config.Push) []Target {
	var targets []Target
	if s.NtfyURL != "" {
		targets = append(targets, Target{"ntfy", Push, s.NtfyURL, []string{"ntfy-token"}, false, ntfy, false})
	}
	if s.Pushover {
		targets = append(targets, Target{"pushover", Push, s.PushoverURL, []string{"pushover-token", "pushover-user"}, true, pushover, true})
	}
	if s.WebhookURL != "" {
		targets = append(targets, Target{"webhook", Webhook, s.WebhookURL, []string{"webhook-token"}, false, webhook, false})
	}
	return targets
}

func hasPhone(s config.Push) bool { return s.NtfyURL != "" || s.Pushover }

// firstPause is the wait after a failed attempt. It doubles with each further one.
func (t Target) firstPause() time.Duration {
	if t.strict {
		return 5 * time.Second
	}
	return 2 * time.Second
}

var everyService = config.Push{NtfyURL: "on", Pushover: true, WebhookURL: "on"}

// Secrets lists the names of all tokens that a target may use.
func Secrets() []string {
	var names []string
	for _, t := range Targets(everyService) {
		names = append(names, t.secrets...)
	}
	return names
}

func ntfy(m Message, tokens []string) (http.Header, []byte) {
	header := newHeader("text/plain; charset=utf-8", tokens[0])
	header.Set("Title", mime.BEncoding.Encode("UTF-8", m.Title))
	if m.Kind.Request() {
		header.Set("Priority", "high")
	}
	if m.link != "" {
		header.Set("Click", m.link)
	}
	if m.sequence != "" {
		header.Set("X-Sequence-ID", m.sequence)
	}
	// For an empty body, ntfy shows the word "triggered".
	return header, []byte(cmp.Or(m.Body, m.Title))
}

func pushover(m Message, tokens []string) (http.Header, []byte) {
	form := url.Values{"token": {tokens[0]}, "user": {tokens[1]}, "title": {m.Title}, "message": {cmp.Or(m.Body, m.Title)}}
	if m.link != "" {
		form.Set("url", m.link)
		form.Set("url_title", "Open in agentlight")
	}
	return newHeader("application/x-www-form-urlencoded", ""), []byte(form.Encode())
}

func webhook(m Message, tokens []string) (http.Header, []byte) {
	body, _ := json.Marshal(m) // fails only for a year past 9999, which no stored time can hold
	return newHeader("application/json", tokens[0]), body
}

func newHeader(contentType, bearer string) http.Header {
	header := http.Header{"Content-Type": {contentType}, "User-Agent": {"agentlight"}}
	if bearer != "" {
		header.Set("Authorization", "Bearer "+bearer)
	}
	return header
}
