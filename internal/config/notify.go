package config

import (
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Notify holds the settings of desktop notifications. Done and Private bind push too.
type Notify struct {
	Enabled, Done, Private, Sound bool
	RemindAfter                   time.Duration // 0 for never
	QuietProjects                 Globs
	Command                       string // a line for the system's shell
}

// Push holds the settings of notifications to a phone. Tokens are never among them.
type Push struct {
	NtfyURL, WebhookURL string // empty when off
	Pushover            bool
	PushoverURL         string
	After               time.Duration
	IgnoreFocus         bool
}

// Presence holds when the user counts as away.
type Presence struct {
	AwayAfter time.Duration // 0 if only a locked or blank screen counts
}

// Enabled reports whether there is anywhere to push to.
func (p Push) Enabled() bool { return p.NtfyURL != "" || p.WebhookURL != "" || p.Pushover }

// Services names those that are switched on.
func (p Push) Services() []string {
	names := []string{}
	for name, on := range map[string]bool{"ntfy": p.NtfyURL != "", "pushover": p.Pushover, "webhook": p.WebhookURL != ""} {
		if on {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

const pushoverURL = "https://api.pushover.net/1/messages.json"

func notifyKeys() []Key {
	return []Key{
		boolean("notify.enabled", "true", "show desktop notifications",
			func(s *Settings) *bool { return &s.Notify.Enabled }),
		boolean("notify.done", "true", "notify and push when a long turn finishes",
			func(s *Settings) *bool { return &s.Notify.Done }),
		boolean("notify.private", "false", `say only "An agent needs you" in notifications, pushes and the inbox`,
			func(s *Settings) *bool { return &s.Notify.Private }),
		boolean("notify.sound", "false", "play a sound with each notification",
			func(s *Settings) *bool { return &s.Notify.Sound }),
		duration("notify.remind_after", "5m", "remind once of a request that is open this long; 0s for never", 0, 24*time.Hour,
			func(s *Settings) *time.Duration { return &s.Notify.RemindAfter }),
		globs("notify.quiet_projects", "folders that raise no alert",
			func(s *Settings) *Globs { return &s.Notify.QuietProjects }),
		word("notify.command", "", "a command to run for each alert, with its JSON on stdin", func(string) error { return nil },
			func(s *Settings) *string { return &s.Notify.Command }),
		word("push.ntfy_url", "", "the ntfy topic to push to", optional(checkEndpoint),
			func(s *Settings) *string { return &s.Push.NtfyURL }),
		word("push.webhook_url", "", "where to post each alert as JSON", optional(checkEndpoint),
			func(s *Settings) *string { return &s.Push.WebhookURL }),
		boolean("push.pushover", "false", "push through Pushover",
			func(s *Settings) *bool { return &s.Push.Pushover }),
		word("push.pushover_url", pushoverURL, "Pushover's endpoint", checkEndpoint,
			func(s *Settings) *string { return &s.Push.PushoverURL }),
		duration("push.after", "0s", "push only what has waited this long", 0, 24*time.Hour,
			func(s *Settings) *time.Duration { return &s.Push.After }),
		boolean("push.ignore_focus", "false", "push even while you are at the desk, or the pane has the focus",
			func(s *Settings) *bool { return &s.Push.IgnoreFocus }),
		duration("presence.away_after", "2m", "you are away after this long without input; 0s for never", 0, 24*time.Hour,
			func(s *Settings) *time.Duration { return &s.Presence.AwayAfter }),
	}
}

func optional(check func(string) error) func(string) error {
	return func(value string) error {
		if value == "" {
			return nil
		}
		return check(value)
	}
}

func checkEndpoint(value string) error {
	u, err := url.Parse(value)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "" {
		return errors.New("use a whole address, starting with https:// or http://")
	}
	holdsToken := u.User != nil
	for name := range u.Query() {
		name = strings.ToLower(name)
		holdsToken = holdsToken || name == "auth" || strings.HasSuffix(name, "token")
	}
	if holdsToken {
		return errors.New("leave the password or token out, and store it with `agentlight notify token set`")
	}
	return nil
}
