//go:build e2e

package e2e

import (
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"agentlight/internal/config"
	"agentlight/test/rig"
)

func (s *popInScreen) pressHotkey() { s.Xdotool("key", "ctrl+alt+a") }
func (s *popInScreen) show()        { s.w.Run("agentlight", "show") }

// focusRing returns what the ring of the keyboard's focus surrounds, which is empty without one.
func (s *popInScreen) focusRing(name string) (ring image.Rectangle) {
	screen := s.Screenshot(name)
	for y := 32; y < 760; y++ {
		for x := 270; x < 1010; x++ {
			if color.RGBAModel.Convert(screen.At(x, y)) == (color.RGBA{0x7a, 0xb7, 0xff, 0xff}) {
				ring = ring.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return ring
}

// awaitFocus waits for a ring that has come to rest.
func (s *popInScreen) awaitFocus() (ring image.Rectangle) {
	s.t.Helper()
	s.w.Until("the list has the keyboard", func() bool {
		before := ring
		ring = s.focusRing("focus")
		return !ring.Empty() && ring == before
	})
	return ring
}

func (s *popInScreen) moveFocus(from image.Rectangle, key string) (to image.Rectangle) {
	s.t.Helper()
	s.Xdotool("key", key)
	s.w.Until(key+" moves the focus", func() bool { to = s.focusRing(""); return !to.Empty() && to != from })
	return to
}

// lendsTheKeyboard opens a list of several rows, over a terminal that writes its keys to a file. No key may
// reach that meanwhile, not even an Esc that is held, and it must get the keyboard back.
func (s *popInScreen) lendsTheKeyboard(open func(), file string) {
	s.t.Helper()
	open()
	first := s.awaitFocus()
	open()
	s.w.Holds("asking again changes nothing", rig.Hold, func() bool { return s.focusRing("") == first })
	typed := s.w.ReadFile(file)
	s.Xdotool("type", "lost")
	if back := s.moveFocus(s.moveFocus(first, "Down"), "shift+Tab"); back != first {
		s.t.Errorf("the focus went from %v, and came back to %v", first, back)
	}
	s.Xdotool("keydown", "Escape", "sleep", "1.2", "keyup", "Escape")
	s.w.Until("the list has left", func() bool { return s.box("").Empty() })
	s.Xdotool("type", "back")
	s.w.Until("the terminal has the keyboard again", func() bool { return strings.HasSuffix(s.w.ReadFile(file), "back") })
	if got := strings.TrimPrefix(s.w.ReadFile(file), typed); got != "back" {
		s.t.Errorf("the terminal got %q", got)
	}
}

// ignoresAnEnterFromBefore holds the Enter that ran `agentlight show`. Were it to act, the list would jump and leave.
func (s *popInScreen) ignoresAnEnterFromBefore() {
	s.t.Helper()
	s.Xdotool("keydown", "Return")
	s.show()
	ring := s.awaitFocus()
	s.Xdotool("sleep", "1.2", "keyup", "Return")
	s.w.Holds("the list stays", rig.Hold, func() bool { return s.focusRing("") == ring })
	s.Xdotool("key", "Escape")
	s.awaitGone()
}

// leavesAtAClickBeside clicks the very window that had the keyboard, which its window manager may think still has it.
func (s *popInScreen) leavesAtAClickBeside(at image.Point) {
	s.t.Helper()
	s.show()
	s.awaitFocus()
	s.point(at, "click", "1")
	s.awaitGone()
}

// refusesATakenHotkey tries a key that the desktop has bound, and then sets the one that pressHotkey presses.
func (s *popInScreen) refusesATakenHotkey(taken string) {
	s.t.Helper()
	_, err := s.w.Try("agentlight", "config", "set", config.HotkeyKey, taken)
	s.w.Until("the key is a listed problem", func() bool { return len(s.w.Status().Problems) == 1 })
	if now := s.w.Status(); !strings.Contains(now.Problems[0].Cause, taken+" does not work: another program has it") || now.Problems[0].Fix == "" || now.InDoubt() {
		s.t.Errorf("the problem is %+v", now.Problems[0])
	}
	s.t.Log("config set says:", err) // it waits only a second for the tray
	s.w.Run("agentlight", "config", "set", config.HotkeyKey, "ctrl+alt+a")
	s.w.Until("the problem has ended", func() bool { return len(s.w.Status().Problems) == 0 })
}

func listOfTwo(t *testing.T, start func(*rig.World, ...rig.Without) *rig.Desktop) *popInScreen {
	t.Parallel()
	w := rig.New(t)
	s := newPopInScreen(t, w, start(w))
	w.StandIn("api").Send("UserPromptSubmit")
	w.StandIn("web").Send("UserPromptSubmit")
	s.tray = awaitAlerts(w, w.Start("agentlight", "tray"))
	return s
}

func TestTheHotkeyLendsTheListTheKeyboardOnX11(t *testing.T) {
	s := listOfTwo(t, (*rig.World).X11)
	s.refusesATakenHotkey("alt+f4")
	s.lendsTheKeyboard(s.pressHotkey, "typed")
	s.ignoresAnEnterFromBefore()
	s.leavesAtAClickBeside(image.Pt(200, 600))

	// The key moves with the layout, and Num Lock does not matter.
	s.w.Run("setxkbmap", "fr")
	s.Xdotool("key", "Num_Lock")
	s.w.Until("the hotkey opens the list", func() bool { s.pressHotkey(); return !s.box("").Empty() })
	s.awaitFocus()
	jumpWindow(s.w, "xterm")
	s.awaitGone() // the user has turned to another window

	// A screen locker must be able to grab the keyboard, and the list must not stay above it.
	s.show()
	s.awaitFocus()
	locker, err := xgb.NewConnDisplay(s.w.Getenv("DISPLAY"))
	if err != nil {
		t.Fatal(err)
	}
	defer locker.Close()
	root := xproto.Setup(locker).DefaultScreen(locker).Root
	grab, err := xproto.GrabKeyboard(locker, false, root, xproto.TimeCurrentTime, xproto.GrabModeAsync, xproto.GrabModeAsync).Reply()
	if err != nil || grab.Status != xproto.GrabStatusSuccess {
		t.Fatalf("the locker got %+v, %v", grab, err)
	}
	s.awaitGone()
}

func TestShowLendsTheListTheKeyboardOnSway(t *testing.T) {
	s := listOfTwo(t, (*rig.World).Sway)
	_, line, _ := strings.Cut(s.w.Run("agentlight", "config", "set", config.HotkeyKey, "ctrl+alt+a"), "\n")
	if line != "bindsym --no-repeat Ctrl+Mod1+a exec agentlight show\n" {
		t.Errorf("the line to bind is %q", line)
	}
	s.w.Run("swaymsg", "--", strings.TrimSpace(line))
	s.lendsTheKeyboard(s.show, "typed")
	s.ignoresAnEnterFromBefore()

	s.w.Run("swaymsg", "input", "type:keyboard", "xkb_options", "caps:swapescape")
	s.show()
	s.awaitFocus()
	s.Xdotool("key", "Caps_Lock")
	s.awaitGone()
}
