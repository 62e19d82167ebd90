package desktop

import (
	"image"

	"agentlight/internal/text"
)

// This file shows desktop notifications. Whether to show one is decided elsewhere.

const (
	appName  = "agentlight"
	maxTitle = 120
	maxBody  = 400
)

// Notification is one notification. Its words may come from outside: they are shown
// as they are, on one line each.
type Notification struct {
	// Key, if set, lets a later message replace this one and Withdraw remove it.
	Key         string
	Title, Body string
	Icon        *image.NRGBA // optional
	Sound       bool
	// Sticky keeps the message up until it is dismissed or withdrawn.
	Sticky bool
	// Actions are offered on Linux only. A click on the message runs the first.
	Actions []NotificationAction
}

// NotificationAction is something that the user can ask of a notification.
type NotificationAction struct {
	Label string
	Do    func() // runs in a goroutine of its own
}

// Show puts the message on screen. It blocks for a few seconds at most.
func (d *Notifier) Show(m Notification) error {
	m.Title, m.Body = text.Clean(m.Title, maxTitle), text.Clean(m.Body, maxBody)
	return d.show(m)
}
