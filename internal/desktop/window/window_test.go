package window

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestCompositorsComeBeforeXWayland(t *testing.T) {
	for env, want := range map[string]string{
		"DISPLAY=:0":                                                    "window.x11",
		"DISPLAY=:0 XDG_CURRENT_DESKTOP=KDE":                            "window.x11",
		"DISPLAY=:0 WAYLAND_DISPLAY=w SWAYSOCK=/s":                      "window.sway",
		"DISPLAY=:0 WAYLAND_DISPLAY=w HYPRLAND_INSTANCE_SIGNATURE=x":    "window.hyprland",
		"DISPLAY=:0 WAYLAND_DISPLAY=w XDG_CURRENT_DESKTOP=KDE":          "window.kde",
		"DISPLAY=:0 WAYLAND_DISPLAY=w XDG_CURRENT_DESKTOP=ubuntu:GNOME": "window.gnome",
		"DISPLAY=:0 WAYLAND_DISPLAY=w XDG_CURRENT_DESKTOP=niri":         "<nil>",
		"": "<nil>",
	} {
		d, err := choose(func(name string) string {
			_, value, _ := strings.Cut(" "+env, " "+name+"=")
			value, _, _ = strings.Cut(value, " ")
			return value
		})
		if got := fmt.Sprintf("%T", d); got != want || errors.Is(err, ErrNoDesktop) != (env == "") {
			t.Errorf("%s: got %s, %v", env, got, err)
		}
	}
}

func TestPickNeverGuesses(t *testing.T) {
	windows := []Window{{ID: "a", PID: 1, Native: 10}, {ID: "b", PID: 2, Native: 20, Title: "api"}, {ID: "c", PID: 2}, {ID: "d"}}
	for _, c := range []struct {
		query Query
		want  string
		err   error
	}{
		{Query{PIDs: []int{9, 1, 2}, Native: 20}, "a", nil},
		{Query{PIDs: []int{2}, Native: 20}, "b", nil},
		{Query{PIDs: []int{2}, Titled: func(title string) bool { return title == "api" }}, "b", nil},
		{Query{PIDs: []int{2}, Titled: func(string) bool { return true }}, "", ErrAmbiguous},
		{Query{PIDs: []int{2}, Native: 10}, "", ErrAmbiguous},
		{Query{PIDs: []int{2}}, "", ErrAmbiguous},
		{Query{PIDs: []int{0, 9}, Native: 10}, "", ErrNoWindow},
	} {
		if got, err := c.query.Pick(windows); got.ID != c.want || !errors.Is(err, c.err) {
			t.Errorf("%+v: got %q, %v", c.query, got.ID, err)
		}
	}
}

// serve answers each connection to a socket in dir, and then closes it.
func serve(t *testing.T, dir, name string, answer func(net.Conn)) {
	listener, err := net.Listen("unix", filepath.Join(dir, name))
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			answer(conn)
			_ = conn.Close()
		}
	}()
}

func socketDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "w")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func wantChanges(t *testing.T, w FocusWatcher, want ...FocusChange) {
	t.Helper()
	var got []FocusChange
	if err := w.Watch(t.Context(), func(c FocusChange) { got = append(got, c) }); !errors.Is(err, io.EOF) || !slices.Equal(got, want) {
		t.Errorf("saw %v and then %v, want %v", got, err, want)
	}
}

func TestHyprlandFallsBackToTheLuaDispatcher(t *testing.T) {
	h, active := hyprland{socketDir(t)}, "0xa"
	serve(t, h.dir, ".socket.sock", func(conn net.Conn) {
		request := make([]byte, 256)
		size, _ := conn.Read(request)
		switch string(request[:size]) {
		case "j/clients":
			fmt.Fprint(conn, `[{"address": "0xa", "pid": 1}, {"address": "0xb; exec x", "pid": 2}, {"address": "0xb", "pid": 2}]`)
		case "j/activewindow":
			fmt.Fprintf(conn, `{"address": %q}`, active)
		case `dispatch hl.dsp.focus({ window = "address:0xb" })`:
			active = "0xb"
			fmt.Fprint(conn, "ok")
		default:
			fmt.Fprint(conn, "syntax error")
		}
	})
	windows, err := h.Windows(t.Context())
	if err != nil || !reflect.DeepEqual(windows, []Window{{ID: "0xa", PID: 1, Active: true}, {ID: "0xb", PID: 2}}) {
		t.Fatalf("got %v, %v", windows, err)
	}
	if err := Raise(t.Context(), h, windows[1]); err != nil {
		t.Error(err)
	}
	if err := Raise(t.Context(), h, windows[0]); err == nil || !strings.Contains(err.Error(), "syntax error") {
		t.Errorf("a refusal gave %v", err)
	}
	serve(t, h.dir, ".socket2.sock", func(conn net.Conn) {
		fmt.Fprint(conn, "workspace>>2\nactivewindowv2>>a\nactivewindowv2>>a\nactivewindowv2>>b\n")
	})
	wantChanges(t, h, FocusMoved, FocusMoved, Retitled, FocusMoved)
}

func TestSwayListsTiledAndFloatingWindows(t *testing.T) {
	dir := socketDir(t)
	s := sway{filepath.Join(dir, "sway")}
	serve(t, dir, "sway", func(conn net.Conn) {
		request, _ := readSway(conn)
		for _, answer := range map[string][]string{
			"":                 {`{"nodes": [{"nodes": [{"id": 4, "pid": 1, "name": "a"}], "floating_nodes": [{"id": 5, "pid": 2, "window": 77, "focused": true}]}]}`},
			"[con_id=4] focus": {`[{"success": false, "error": "No matching node."}]`},
			`["window"]`:       {`{"success": true}`, `{"change": "title"}`, `{"change": "title", "container": {"focused": true}}`, `{"change": "focus"}`},
		}[string(request)] {
			_, _ = conn.Write(swayMessage(0, answer))
		}
	})
	windows, err := s.Windows(t.Context())
	if err != nil || !reflect.DeepEqual(windows, []Window{{ID: "4", PID: 1, Title: "a"}, {ID: "5", PID: 2, Native: 77, Active: true}}) {
		t.Fatalf("got %v, %v", windows, err)
	}
	if err := Raise(t.Context(), s, windows[0]); err == nil || !strings.Contains(err.Error(), "No matching node") {
		t.Errorf("a refusal gave %v", err)
	}
	wantChanges(t, s, FocusMoved, Retitled, FocusMoved)
}

// stubborn agrees to everything and does nothing, as Windows may.
type stubborn struct{ giveUp func() }

func (stubborn) Activate(context.Context, Window) error { return nil }

func (s stubborn) Windows(context.Context) ([]Window, error) {
	s.giveUp()
	return []Window{{ID: "a"}}, nil
}

func TestRaiseFailsIfTheFocusDoesNotMove(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := Raise(ctx, stubborn{cancel}, Window{ID: "a"}); err == nil {
		t.Error("it claimed success")
	}
}

func FuzzSwayAnswer(f *testing.F) {
	f.Add(swayMessage(swayTree, `{"nodes": [{"pid": 1}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		payload, err := readSway(bytes.NewReader(data))
		var tree swayNode
		if err == nil && json.Unmarshal(payload, &tree) == nil && slices.ContainsFunc(tree.windows(), func(w Window) bool { return w.PID == 0 }) {
			t.Errorf("%s has a window without a process", payload)
		}
	})
}
