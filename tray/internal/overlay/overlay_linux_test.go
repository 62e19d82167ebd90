package overlay

import (
	"bytes"
	"image"
	"net"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	wl "agentlight/internal/wayland"
)

func TestOnlyABarOverTheTopCentreOfTheMonitorCounts(t *testing.T) {
	right := image.Rect(1920, 0, 3840, 1080)
	for name, c := range map[string]struct {
		bar image.Rectangle
		top int
	}{
		"its own bar":             {image.Rect(1920, 0, 3840, 30), 30},
		"the other monitor's":     {image.Rect(0, 0, 1920, 30), 0},
		"a short one in a corner": {image.Rect(3500, 0, 3840, 30), 0},
		"a lower monitor's":       {image.Rect(1920, 0, 3840, 1110), 0},
	} {
		if got := below(right, []image.Rectangle{c.bar}).Min.Y; got != c.top {
			t.Errorf("%s: got %d, want %d", name, got, c.top)
		}
	}
}

func TestTheScaleIsFoundWhereverTheDesktopPutsIt(t *testing.T) {
	for _, c := range []struct {
		resources, xsettings, gdk string
		want                      float64
	}{
		{"", "", "", 1},
		{"Xft.antialias:\t1\nXft.dpi:\t144\n", "", "", 1.5},
		{"Xft.dpi:\t72\n", "", "2", 2},
		{"Xft.dpi:\tNaN\n", "", "1e99", 4},
		{"", "\x00...Gdk/WindowScalingFactor\x00\x09\x00\x00\x00\x02\x00\x00\x00", "", 2},
		{"", "\x00...Gdk/WindowScalingFactor\x00", "", 1},
	} {
		if got := x11Scale(c.resources, []byte(c.xsettings), c.gdk); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestKeysMeanWhatTheKeymapSays(t *testing.T) {
	keys := parseKeymap(`xkb_keymap {
xkb_keycodes "x" { minimum = 8; <ESC> = 9; <RTRN> = 36; <CAPS>  = 66; <SPCE> = 65; <PGDN> = 117; alias <AC12> = <BKSL>; };
xkb_symbols "x" {
	key <ESC>  {	[ Caps_Lock ] };
	key <CAPS> {
		type= "ONE_LEVEL",
		actions[Group1]= [ NoAction() ],
		symbols[Group1]= [ Escape ],
		symbols[Group2]= [ BackSpace ]
	};
	key <RTRN> { [ 0xff0d ] };
	key <SPCE> { symbols[1]= [ 0x20, 0xa0 ] };
	key <PGDN> { [ Next ], [ a, Next ] };
}; };`)
	want := keymap{9: {0}, 66: {KeyEscape, 0}, 36: {KeyEnter}, 65: {KeySpace}, 117: {KeyPageDown, 0}}
	if !reflect.DeepEqual(keys, want) || keys.key(36, 1) != KeyEnter || keys.key(66, 1) != 0 {
		t.Errorf("got %v, want %v", keys, want)
	}
}

// withoutLayerShell serves a compositor that, like GNOME's, offers no layer-shell.
func withoutLayerShell(listener net.Listener) {
	conn, err := listener.Accept()
	if err != nil {
		return
	}
	defer conn.Close()
	for {
		m, err := wl.ReadMessage(conn)
		if err != nil {
			return
		}
		var reply wl.Conn
		if id := wl.Object(m.Args.Number()); m.From == wl.Display && m.Opcode == wl.DisplayGetRegistry {
			reply.Request(id, 0, 1, "wl_compositor", 5)
			reply.Request(id, 0, 2, "wl_shm", 1)
		} else if m.From == wl.Display {
			reply.Request(id, 0, 0)
			reply.Request(wl.Display, 1, id)
		}
		_, _ = conn.Write(reply.Queued)
	}
}

func TestWithoutLayerShellX11IsTriedAndBothReasonsAreGiven(t *testing.T) {
	socket := filepath.Join(t.TempDir(), "w")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		t.Skip("the temporary folder cannot hold a socket:", err)
	}
	defer listener.Close()
	go withoutLayerShell(listener)
	t.Setenv("WAYLAND_DISPLAY", socket)
	t.Setenv("DISPLAY", "")
	err = Run(func(Window) error { return nil })
	if err == nil || !strings.Contains(err.Error(), "has no zwlr_layer_shell_v1\non X11: ") {
		t.Errorf("got %v", err)
	}
}

func FuzzAnyMessageFromTheCompositor(f *testing.F) {
	var seed wl.Conn
	seed.Request(wl.Display, 0, 4, 1, "no such object")
	seed.Request(2, 0, 1, 2, 256, 512)
	f.Add(seed.Queued)
	f.Fuzz(func(t *testing.T, data []byte) {
		w := &wayland{events: newEvents(), outputs: map[wl.Object]*output{}, scale: 1}
		w.Conn = &wl.Conn{Last: 9, Handlers: map[wl.Object]func(int, *wl.Arguments){
			2: func(opcode int, args *wl.Arguments) { w.onPointer(0, opcode, args) },
			3: w.onOutput(3), 4: w.onSurface, 5: w.onLayer, 6: w.onFractionalScale, 7: w.onSeat(7), 8: w.onKeyboard(),
		}}
		for in := bytes.NewReader(data); ; {
			m, err := wl.ReadMessage(in)
			if err != nil {
				break
			}
			_ = w.Dispatch(m)
		}
		if scale := w.Screen().Scale; scale < 0.5 || scale > 8 {
			t.Errorf("a scale of %v", scale)
		}
	})
}
