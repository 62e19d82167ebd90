package terminal

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"agentlight/internal/desktop/window"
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
		panes = append(panes, w.pane(s))
	}
	return panes, err
}

func (w kittyPane) pane(s Server) Pane {
	id := strconv.Itoa(w.ID)
	return Pane{
		Server: s, ID: id, TTY: proc.TTY(w.PID), PID: w.PID, Title: w.Title, TabName: w.tabName, Label: "kitty " + id,
		IDs: pane.IDs{"KITTY_LISTEN_ON": s.Address, "KITTY_WINDOW_ID": id},
	}
}

var errKittyClosed = fmt.Errorf("%w: kitty needs allow_remote_control and a unix: address in listen_on", ErrNoChannel)

// locate goes by the process that kitty started, so a stale KITTY_WINDOW_ID does no harm.
func (k kitty) locate(ctx context.Context, sv *Survey, s seat) (Pane, error) {
	if !k.runsAs(s.owner.Name) {
		return Pane{}, errNotHere
	}
	if server, ok := k.serverIn(s.ids); ok {
		if w, ok := k.holding(ctx, sv, server, s.root.PID); ok {
			return w.pane(server), nil
		}
	}
	return Pane{Server: Server{Host: plain{}.name()}, Label: k.name(), refusal: errKittyClosed}, nil
}

func (kitty) holding(ctx context.Context, sv *Survey, s Server, root int) (kittyPane, bool) {
	list, _ := once(sv, s, func() ([]kittyPane, error) { return kittyList(ctx, s) })
	for _, w := range list {
		if w.PID == root {
			return w, true
		}
	}
	return kittyPane{}, false
}

func (k kitty) views(ctx context.Context, sv *Survey, s seat, p Pane) ([]view, error) {
	w, _ := k.holding(ctx, sv, p.Server, p.PID) // locate has the same answer
	return []view{{
		window:  window.Query{PIDs: s.windowPIDs, Native: w.platformID},
		showing: known(w.showing && w.focused), focused: w.focused, raises: true,
		show: func(ctx context.Context) error {
			_, err := kittyCall(ctx, p.Server, "focus-window", map[string]any{"match": "id:" + p.ID})
			return err
		},
	}}, nil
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
	lines, err := kittyCall(ctx, p.Server, "get-text", map[string]any{"match": "id:" + p.ID, "extent": "screen", "cursor": true})
	// The cursor follows the text as escape sequences, one of them "ESC [ row ; column H".
	lines, cursor, _ := strings.Cut(lines, "\x1b")
	return Screen{Text: lines, Title: w.Title, Alt: w.Alt, AtLineStart: strings.Contains(cursor, ";1H")}, err
}

func (kitty) readStyled(ctx context.Context, p Pane) (string, error) {
	return kittyCall(ctx, p.Server, "get-text", map[string]any{"match": "id:" + p.ID, "extent": "screen", "ansi": true})
}

func (kitty) send(ctx context.Context, p Pane, data, bracket string) error {
	_, err := kittyCall(ctx, p.Server, "send-text", map[string]any{
		"match": "id:" + p.ID, "data": "base64:" + base64.StdEncoding.EncodeToString([]byte(data)), "bracketed_paste": bracket,
	})
	return err
}

func (k kitty) press(ctx context.Context, p Pane, key Key) error {
	return k.send(ctx, p, string(key), "disable")
}

func (k kitty) paste(ctx context.Context, p Pane, text string) error {
	if strings.Contains(text, "\n") {
		if w, err := k.now(ctx, p); err != nil {
			return err
		} else if w.Created == 0 {
			return errors.New("this kitty is too old to paste several lines as one; send one line, or upgrade it")
		}
	}
	return k.send(ctx, p, strings.ReplaceAll(text, "\n", "\r"), "auto")
}

func (kitty) split(ctx context.Context, p Pane, command []string) error {
	folder, err := os.Getwd()
	if err == nil {
		_, err = kittyCall(ctx, p.Server, "launch", map[string]any{
			"match": "window_id:" + p.ID, "type": "window", "keep_focus": true, "cwd": folder, "args": command,
			"env": []string{"PATH=" + os.Getenv("PATH")},
		})
	}
	return err
}
