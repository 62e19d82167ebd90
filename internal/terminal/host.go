package terminal

import (
	"context"
	"errors"
	"runtime"

	"agentlight/internal/desktop/window"
)

// A host is a program that gives processes a terminal. It may also be a lister,
// a reader, a typist or a splitter.
type host interface {
	name() string
	// locate returns the pane that holds the seat, or errNotHere.
	locate(ctx context.Context, sv *Survey, s seat) (Pane, error)
	// views returns the places where the pane can appear, best first.
	views(ctx context.Context, sv *Survey, s seat, p Pane) ([]view, error)
}

var errNotHere = errors.New("another host holds it")

// hosts is in the order in which they are asked. The last takes any seat.
var hosts = []host{
	app{}, tmux{}, zellij{}, gnuScreen{}, kitty{}, wezterm{}, iterm{}, appleTerminal{}, ghostty{mac: runtime.GOOS == "darwin"},
	companion{}, editor{}, konsole{}, gnomeTerminal{},
	wrapped{}, relay{}, windowsTerminal{}, plain{},
}

func hostNamed(name string) host {
	for _, h := range hosts {
		if h.name() == name {
			return h
		}
	}
	return plain{}
}

// A view is one place where a pane can appear: in the terminal of a client
// process, or else in a window.
type view struct {
	client int
	window window.Query
	lost   error // why neither is known

	// showing reports whether the pane is the one in front there. It may be slow.
	showing func(context.Context) bool
	// show brings the pane to the front there. It is nil if the host has no way.
	show func(context.Context) error
	// find seeks the window that shows the pane, where window cannot tell. Only a jump may call it.
	find func(context.Context, sighter) (window.Window, bool)
	// caveat says what a jump leaves for the user to do.
	caveat string

	// focused is set if the host knows that this place has the keyboard.
	focused bool
	// detached is set for a client that is attached to another session than the pane's.
	detached bool
	// caller is set if this process seems to have been started from this place.
	caller bool
	// tracksWindows is set if showing already tells the host's windows apart.
	tracksWindows bool
	// raises is set if show also brings the window forward.
	raises bool
	// tabs counts the host's terminals that only a window can tell apart.
	tabs int
}

// known is a view's showing, where the answer is at hand.
func known(showing bool) func(context.Context) bool {
	return func(context.Context) bool { return showing }
}
