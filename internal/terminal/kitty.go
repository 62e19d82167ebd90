package terminal

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"agentlight/internal/pane"
	"agentlight/internal/proc"
)

type kitty struct{}

func (kitty) name() string { return "kitty" }

// runsAs also accepts ".kitty-wrapped", its name under Nix.
func (kitty) runsAs(name string) bool { return name == "kitty" || name == ".kitty-wrapped" }

func (k kitty) serverIn(ids pane.IDs) (Server, bool) {
	address := ids["KITTY_LISTEN_ON"]
	return Server{Host: k.name(), Address: address}, strings.HasPrefix(address, "unix:")
}

func (kitty) panes(ctx context.Context, s Server) ([]Pane, error) {
	list, err := kittyList(ctx, s)
	var panes []Pane
	for _, w := range list {
		id := strconv.Itoa(w.ID)
		panes = append(panes, Pane{
			Server: s, ID: id, TTY: proc.TTY(w.PID), PID: w.PID, Title: w.Title, Label: "kitty " + id,
			IDs: pane.IDs{"KITTY_LISTEN_ON": s.Address, "KITTY_WINDOW_ID": id},
		})
	}
	return panes, err
}

// now returns what kitty says about the pane at this moment.
func (kitty) now(ctx context.Context, p Pane) (kittyPane, error) {
	list, err := kittyList(ctx, p.Server)
	for _, w := range list {
		if strconv.Itoa(w.ID) == p.ID {
			return w, nil
		}
	}
	if err == nil {
		err = fmt.Errorf("kitty's window %s has closed", p.ID)
	}
	return kittyPane{}, err
}

func (k kitty) read(ctx context.Context, p Pane) (Screen, error) {
	w, err := k.now(ctx, p)
	if err != nil {
		return Screen{}, err
	}
	lines, err := kittyCall(ctx, p.Server, "get-text", map[string]any{"match": "id:" + p.ID, "extent": "screen"})
	return Screen{Text: lines, Title: w.Title, Alt: w.Alt != nil && *w.Alt}, err
}
