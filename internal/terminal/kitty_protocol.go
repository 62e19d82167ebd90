package terminal

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"agentlight/internal/subprocess"
	"agentlight/internal/text"
)

// kitty's socket is spoken to directly: its own client is a Python start-up in
// older versions, and has another name in newer ones.
const kittyOpen, kittyClose = "\x1bP@kitty-cmd", "\x1b\\"

// kittyCall runs one remote-control command and returns its text.
func kittyCall(ctx context.Context, s Server, command string, payload map[string]any) (string, error) {
	// kitty answers send-text only if it fails, or not at all.
	silent := command == "send-text"
	// kitty refuses a client that is newer than itself.
	request, err := json.Marshal(map[string]any{
		"cmd": command, "version": []int{0, 14, 2}, "no_response": silent, "payload": payload,
	})
	if err != nil {
		return "", err
	}
	answer, err := subprocess.AskSocket(ctx, strings.TrimPrefix(s.Address, "unix:"), []byte(kittyOpen+string(request)+kittyClose),
		func(r io.Reader) ([]byte, error) {
			if silent {
				return []byte(`{"ok":true}`), nil
			}
			return readKittyAnswer(r)
		})
	if err != nil {
		return "", fmt.Errorf("kitty: %w", err)
	}
	var reply struct {
		OK          bool
		Error, Data string
	}
	if err := json.Unmarshal(answer, &reply); err != nil {
		return "", fmt.Errorf("kitty's answer to %s: %w", command, err)
	} else if !reply.OK {
		return "", fmt.Errorf("kitty: %s", text.Clean(reply.Error, 300))
	}
	return reply.Data, nil
}

// readKittyAnswer returns the JSON between the two escapes. JSON holds no bare ESC.
func readKittyAnswer(r io.Reader) ([]byte, error) {
	buffered := bufio.NewReader(r)
	head := make([]byte, len(kittyOpen))
	if _, err := io.ReadFull(buffered, head); err != nil {
		return nil, err
	} else if string(head) != kittyOpen {
		return nil, errors.New("the socket does not speak kitty's protocol")
	}
	answer, err := buffered.ReadBytes(kittyClose[0])
	return bytes.TrimSuffix(answer, []byte(kittyClose[:1])), err
}

// kittyOSWindow is one entry of `kitty @ ls`. What kitty calls a window is a pane.
type kittyOSWindow struct {
	PlatformID uint64 `json:"platform_window_id"`
	Focused    bool   `json:"is_focused"`
	Tabs       []struct {
		kittyActive
		Title   string
		Named   bool `json:"title_overridden"`
		Windows []kittyWindow
	}
}

type kittyWindow struct {
	kittyActive
	ID, PID int
	Title   string
	Alt     bool `json:"in_alternate_screen"` // missing in older versions
	// Created marks the versions that can bracket the text that they are sent.
	Created float64 `json:"created_at"`
}

// kittyActive holds the names that one flag has had.
type kittyActive struct {
	Active       bool `json:"is_active"`
	ActiveTab    bool `json:"is_active_tab"`
	ActiveWindow bool `json:"is_active_window"`
}

func (a kittyActive) active() bool { return a.Active || a.ActiveTab || a.ActiveWindow }

// kittyPane is a window with what its tab and OS window say about it.
type kittyPane struct {
	kittyWindow
	platformID       uint64
	showing, focused bool
	tabName          string
}

func kittyList(ctx context.Context, s Server) ([]kittyPane, error) {
	data, err := kittyCall(ctx, s, "ls", map[string]any{})
	if err != nil {
		return nil, err
	}
	return parseKittyList(data)
}

func parseKittyList(data string) (panes []kittyPane, err error) {
	var list []kittyOSWindow
	if err := json.Unmarshal([]byte(data), &list); err != nil {
		return nil, fmt.Errorf("kitty's list of windows: %w", err)
	}
	for _, outer := range list {
		for _, tab := range outer.Tabs {
			if !tab.Named { // then it is the title of a program
				tab.Title = ""
			}
			for _, w := range tab.Windows {
				panes = append(panes, kittyPane{w, outer.PlatformID, tab.active() && w.active(), outer.Focused, tab.Title})
			}
		}
	}
	return panes, nil
}
