// Package alerts decides when to interrupt the user, by pop-in, desktop notification,
// push or a command of theirs, and delivers the alerts. The Policy is pure: rows, answers and the
// time go in, and rulings come out. The Alerter carries them out.
package alerts

import (
	"time"

	"agentlight/internal/config"
	"agentlight/internal/status"
)

// Clock is one moment on two clocks, which a suspend or a jump drives apart.
type Clock struct {
	Wall time.Time     // with no monotonic reading
	Up   time.Duration // monotonic, since the policy began; every delay runs on it
}

// Channel is a way to interrupt.
type Channel int

// The channels.
const (
	PopIn Channel = iota
	Desktop
	Push // ntfy and Pushover, which reach a phone
	Webhook
	Command
	// reminder is no way to interrupt, but a timer that brings the others again.
	reminder
	channels
)

// String is the channel's topic in the log of decisions.
func (c Channel) String() string {
	return [...]string{"popin", "notify", "push", "push", "command", "reminder"}[c]
}

// isPush reports whether the channel follows the push.* settings.
func (c Channel) isPush() bool { return c == Push || c == Webhook }

// Outcome is what a ruling asks of the caller.
type Outcome string

// The outcomes.
const (
	Announce Outcome = "announce"
	Skip     Outcome = "skipped"
	Delay    Outcome = "delayed" // another ruling follows
	Withdraw Outcome = "withdrawn"
	// Ask is no decision yet: find out whether the user is looking at the
	// session, and call Answer. With no answer in time, the user is not.
	Ask Outcome = "ask"
)

// Ruling is one decision, with a fixed sentence for its reason.
type Ruling struct {
	Session  status.Session
	Channel  Channel
	Outcome  Outcome
	Why      string
	Question Question // with Ask
}

// Question ties an answer to what asked for it.
type Question struct{ alert *alert }

// World is what holds for all sessions.
type World struct {
	Settings   config.Settings
	MutedUntil time.Time
	Hosts      []status.Host
	Home       string // what ~ stands for in notify.quiet_projects

	Away, DoNotDisturb, FullScreen bool
	AtDesk                         bool // known to be there; with Away unset too, nobody can tell

	HasPopIn bool // a daemon without a tray has none
}

// The reasons.
const (
	whyLight      = "the light changed"
	whyOpened     = "a new request or stop began"
	whyRequest    = "the request was still open after a second"
	whyFinished   = "a long turn finished and stayed quiet"
	whyStopped    = "the session stopped on a limit or an error"
	whyWaited     = "nobody dealt with it within push.after"
	whyPillLeft   = "the request was still open and unseen when the pill left"
	whyStandIn    = "the pop-in could not be shown"
	whyReturned   = "it was still open or unseen when you came back"
	whyReminder   = "the request was still open after notify.remind_after"
	whyLeftDesk   = "it was still open or unseen when you left the desk"
	whyAtDesk     = "you are at the desk, so ntfy and Pushover wait"
	whyCrowded    = "five later runs have ended since"
	whyLost       = "the request was still open when the notification service ended"
	whyOnPill     = "the pill shows it"
	whyDismissed  = "you dismissed its pill"
	whyOutranked  = "something more urgent has the pill"
	whyAway       = "you are away"
	whyDisturb    = "do-not-disturb is on"
	whyFullScreen = "a window fills the screen"
	whyQuiet      = "its folder is in notify.quiet_projects"
	whyRequests   = "popin.on is requests"
	whyNoCommand  = "notify.command is empty"
	whyAtStart    = "it was already there when agentlight started"
	whyReconnect  = "it was already there when its host connected"
	whyStale      = "it began long before agentlight learned of it"
	whySuspend    = "the machine slept or the clock jumped in the meantime"
	whyMovedOn    = "the session moved on first"
	whyAnswered   = "the session moved on"
	whyLeft       = "the session ended"
	whyLooking    = "you were looking at its pane"
	whySeen       = "you have seen it"
	whyMuted      = "alerts are muted"
	whySnoozed    = "the session is snoozed"
	whyNever      = "popin.on is never"
	whyAttention  = "popin.on is attention, and the session is only working"
	whyOff        = "notify.enabled is off"
	whyNoPush     = "push is off"
	whyDoneOff    = "notify.done is off"
	whyShortRun   = "the turn was not known to have run for 15 seconds"
	whyPerSession = "the session had an alert within the last 10 seconds"
	whyOverall    = "there were five alerts within the last 10 seconds"
)
