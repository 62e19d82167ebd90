// Package terminal finds the pane in which a process runs, and reads it, types
// into it or brings it into view.
package terminal

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"agentlight/internal/pane"
)

// ErrNoChannel means that a pane's host cannot be read or typed into from outside.
var ErrNoChannel = errors.New("no way to reach its pane")

// Server is one running instance of a host. Servers can be compared with ==.
type Server struct {
	Host    string // "tmux", "kitty", "WezTerm"…
	Address string // its socket; for zellij, the session's name
}

// Pane is one pane, as it was when it was listed.
type Pane struct {
	Server
	ID    string // the host's own name for it, such as "%7"
	TTY   string // empty on Windows
	PID   int    // the process that the host started in it, or 0 if that is unknown
	Title string
	Label string // for people: "tmux work:2.1"
	// TabName is the name that the user gave its tab or window. It is empty if they gave none.
	TabName string
	// IDs holds the variables that a process in this pane would have.
	IDs pane.IDs

	owner     int   // the host's own process, if known
	refusal   error // why nothing may be typed into it
	scrolling bool  // the host, not the program, has the keyboard
}

// Screen is what a pane shows now.
type Screen struct {
	Text  string // the visible lines, without colours or trailing blanks
	Title string
	Alt   bool // the alternate screen is on; false if the host does not tell
	// AtLineStart is set if the cursor is known to be in the first column.
	AtLineStart bool
}

// A lister is a host whose panes can be listed without a process to start from.
type lister interface {
	// serverIn returns the server that a pane's variables name.
	serverIn(ids pane.IDs) (Server, bool)
	// runsAs reports whether a process of that name may be a server.
	runsAs(name string) bool
	panes(ctx context.Context, s Server) ([]Pane, error)
}

type reader interface {
	read(ctx context.Context, p Pane) (Screen, error)
}

type styledReader interface {
	readStyled(ctx context.Context, p Pane) (string, error)
}

// Panes lists the server's panes. It changes nothing and never starts a server.
func (s Server) Panes(ctx context.Context) ([]Pane, error) {
	if h, ok := hostNamed(s.Host).(lister); ok {
		return h.panes(ctx, s)
	}
	return nil, fmt.Errorf("%s cannot list its panes", s.Host)
}

// Read returns what the pane shows now.
func (p Pane) Read(ctx context.Context) (Screen, error) {
	h, ok := hostNamed(p.Host).(reader)
	if !ok {
		return Screen{}, fmt.Errorf("%w: %s cannot be read from outside", ErrNoChannel, p.Host)
	}
	screen, err := h.read(ctx, p)
	return screen.trimmed(), err
}

// ReadStyled returns the pane's visible lines with the escape sequences of their
// colours, or "" if its host does not tell them.
func (p Pane) ReadStyled(ctx context.Context) (string, error) {
	if h, ok := hostNamed(p.Host).(styledReader); ok {
		return h.readStyled(ctx, p)
	}
	return "", nil
}

// trimmed drops the blanks that end each row, and the empty rows at the bottom.
func (s Screen) trimmed() Screen {
	var text strings.Builder
	text.Grow(len(s.Text))
	for line := range strings.Lines(s.Text) {
		text.WriteString(strings.TrimRight(line, " \r\n"))
		text.WriteByte('\n')
	}
	s.Text = strings.TrimRight(text.String(), "\n")
	return s
}
