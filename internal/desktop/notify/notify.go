// Package notify shows notifications, hears their clicks and takes them back.
package notify

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"strings"
	"time"
	"unicode"

	"agentlight/internal/advice"
	"agentlight/internal/retry"
	"agentlight/internal/text"
)

const (
	appName  = "agentlight"
	maxTitle = 120
	maxBody  = 400
)

// ErrRefused means that the user has told macOS or Windows not to let agentlight notify. Trying again does not help.
var ErrRefused = advice.New("the system does not let agentlight notify", "allow it in the settings, under Notifications")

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
	// A click on the message runs the first of the Actions. Only Linux offers the others.
	Actions []Action
	// WhileLocked is all that shows while the screen is locked. Without it, that is the program's name.
	WhileLocked Discreet
	// Lost, if set, runs in a goroutine of its own when the message has gone with the service that showed it.
	Lost func()
}

// Discreet is a face for a notification that anybody may see.
type Discreet struct {
	Title string
	Icon  *image.NRGBA // optional
}

// asSeen returns the message as it may be shown.
func (m Notification) asSeen(locked bool) Notification {
	if locked {
		m.Title, m.Body, m.Icon = cmp.Or(m.WhileLocked.Title, appName), "", m.WhileLocked.Icon
	}
	return m
}

// Action is something that the user can ask of a notification.
type Action struct {
	Label string
	Do    func() // runs in a goroutine of its own
}

// Show puts the message on screen. It blocks for a few seconds at most.
func (d *Notifier) Show(m Notification) error {
	m.Title, m.Body = text.Clean(m.Title, maxTitle), text.Clean(m.Body, maxBody)
	return d.show(m)
}

// escapeMarkup keeps a body literal on a Linux service that parses markup.
func escapeMarkup(s string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(s)
}

// defuseToast swaps in look-alikes for what Windows would act on. go-toast puts
// text into CDATA, and on its fallback path that into an expanding PowerShell string.
func defuseToast(s string) string {
	return strings.NewReplacer("]]>", "]]›", "$", "＄", "`", "ˋ").Replace(s)
}

// defuseAppleScript drops what beeep's fallback would quote with Go's escapes,
// which AppleScript does not know.
func defuseAppleScript(s string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, s)
}

// toastXML describes a notification to Windows. picture is a file and link is what a click opens; either may be empty.
func toastXML(title, body, picture, link string, sound, sticky bool) string {
	duration, content := "short", "<text>"+escapeXML(title)+"</text><text>"+escapeXML(body)+"</text>"
	if sticky {
		duration = "long"
	}
	if picture != "" {
		content += `<image placement="appLogoOverride" src="` + escapeXML(picture) + `"/>`
	}
	if link != "" {
		link = ` activationType="protocol" launch="` + escapeXML(link) + `"`
	}
	return fmt.Sprintf(`<toast duration="%s"%s><visual><binding template="ToastGeneric">%s</binding></visual><audio silent="%t"/></toast>`,
		duration, link, content, !sound)
}

func escapeXML(s string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(s)) // a Builder never fails
	return out.String()
}

// eventually gives the notification service a few seconds to make something true.
func eventually(ctx context.Context, otherwise string, holds func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	for !holds() {
		if !retry.Sleep(ctx, 50*time.Millisecond) {
			return errors.New(otherwise)
		}
	}
	return nil
}
