package window

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"agentlight/internal/subprocess"
	"agentlight/internal/text"
)

// hyprland uses the two sockets behind hyprctl.
type hyprland struct{ dir string }

func newHyprland(getenv func(string) string) hyprland {
	instance := filepath.Join("hypr", getenv("HYPRLAND_INSTANCE_SIGNATURE"))
	dir := filepath.Join(getenv("XDG_RUNTIME_DIR"), instance)
	if _, err := os.Stat(dir); err != nil {
		dir = filepath.Join("/tmp", instance) // older versions
	}
	return hyprland{dir}
}

func (h hyprland) call(ctx context.Context, request string) ([]byte, error) {
	return subprocess.AskSocket(ctx, filepath.Join(h.dir, ".socket.sock"), []byte(request), io.ReadAll)
}

func (h hyprland) Windows(ctx context.Context) (windows []Window, err error) {
	type client struct {
		Address, Title string
		PID            int
		Fullscreen     any // true in older versions; now 1 for maximised and 2 or 3 for full screen
	}
	var clients []client
	var active client
	for request, into := range map[string]any{"j/clients": &clients, "j/activewindow": &active} {
		answer, err := h.call(ctx, request)
		if err == nil {
			err = json.Unmarshal(answer, into)
		}
		if err != nil {
			return nil, fmt.Errorf("asking Hyprland: %w", err)
		}
	}
	for _, c := range clients {
		// The address goes into a command, so it must be a number and no more.
		if _, err := strconv.ParseUint(c.Address, 0, 64); err == nil {
			mode, _ := c.Fullscreen.(float64)
			windows = append(windows, Window{
				ID: c.Address, PID: c.PID, Title: c.Title, Active: c.Address == active.Address, FullScreen: c.Fullscreen == true || mode >= 2,
			})
		}
	}
	return windows, nil
}

// Activate tries the classic dispatcher, then the one for a Lua configuration.
func (h hyprland) Activate(ctx context.Context, w Window) (err error) {
	for _, form := range []string{"dispatch focuswindow address:%s", `dispatch hl.dsp.focus({ window = "address:%s" })`} {
		var answer []byte
		answer, err = h.call(ctx, fmt.Sprintf(form, w.ID))
		if err != nil || strings.TrimSpace(string(answer)) == "ok" {
			return err
		}
		err = errors.New("asking Hyprland: " + text.Clean(string(answer), 200))
	}
	return err
}

func (h hyprland) Watch(ctx context.Context, changed func(FocusChange)) error {
	return listen(ctx, filepath.Join(h.dir, ".socket2.sock"), func(conn net.Conn) error {
		changed(FocusMoved)
		lines, active := bufio.NewScanner(conn), ""
		for lines.Scan() {
			// The event is repeated whenever the active window's title changes.
			if address, ok := strings.CutPrefix(lines.Text(), "activewindowv2>>"); ok && address == active {
				changed(Retitled)
			} else if ok {
				active = address
				changed(FocusMoved)
			}
		}
		return cmp.Or(lines.Err(), io.EOF)
	})
}
