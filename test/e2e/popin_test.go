//go:build e2e

package e2e

import (
	"image"
	"image/color"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"agentlight/test/rig"
)

// popInScreen watches the pop-in as a person does, over a terminal that fills
// the screen and writes every key and click to a file.
type popInScreen struct {
	*rig.Desktop
	t    *testing.T
	w    *rig.World
	tray *rig.Process
}

// declineHooks keeps the pill that offers them from passing for a session's.
func declineHooks(w *rig.World) {
	w.WriteFile(filepath.Join(w.Dirs.State, "offers.json"), `{"version": 1, "asked_hooks": true}`)
}

func newPopInScreen(t *testing.T, w *rig.World, desktop *rig.Desktop) *popInScreen {
	rig.Need(t, "xterm")
	declineHooks(w)
	s := &popInScreen{Desktop: desktop, t: t, w: w}
	w.Start("xterm", "-maximized", "-bg", "white", "-e", "sh", "-c", `stty raw -echo; printf '\033[?9h'; cat >~/typed`)
	w.Until("the terminal has the keyboard", func() bool {
		s.Xdotool("mousemove", "200", "600", "click", "1", "type", ".")
		return strings.Contains(w.ReadFile("typed"), ".")
	})
	return s
}

// box returns where the pop-in's ground colour is, which is empty while it is hidden.
func (s *popInScreen) box(name string) image.Rectangle { return popInBox(s.Screenshot(name)) }

func popInBox(screen image.Image) image.Rectangle {
	ground := color.RGBA{0x16, 0x17, 0x1c, 0xff}
	var box image.Rectangle
	for y := 0; y < 600; y++ {
		for x, run := 0, 0; x < 1200; x++ {
			// A run, as the edge of a letter can have any colour.
			if run++; color.RGBAModel.Convert(screen.At(x, y)) != ground {
				run = 0
			} else if run >= 5 {
				box = box.Union(image.Rect(x-4, y, x+1, y+1))
			}
		}
	}
	return box
}

// await waits for a pop-in of the given height, which has come to rest below the bar.
func (s *popInScreen) await(name string, height int) (box image.Rectangle) {
	s.t.Helper()
	s.w.Until("the pop-in shows "+name, func() bool {
		box = s.box(name)
		return box.Dy() == height && box.Min.Y > 40
	})
	if centre := (box.Min.X + box.Max.X) / 2; centre < 638 || centre > 642 {
		s.t.Errorf("%s is at %v, off the centre", name, box)
	}
	return box
}

func (s *popInScreen) awaitGone() {
	s.t.Helper()
	s.w.Until("the pop-in has left", func() bool { return s.box("").Empty() && len(rig.Family(s.tray.PID)) == 1 })
}

func (s *popInScreen) point(at image.Point, then ...string) {
	s.Xdotool(append([]string{"mousemove", strconv.Itoa(at.X), strconv.Itoa(at.Y)}, then...)...)
}

// hover moves over the pill as a hand does, in more than one step.
func (s *popInScreen) hover(pill image.Rectangle) {
	s.point(image.Pt(630, pill.Min.Y+20))
	s.point(image.Pt(640, pill.Min.Y+20))
}

// typeWhile types a word while something happens, and checks that all of it reaches the terminal.
func (s *popInScreen) typeWhile(word string, happen func()) {
	s.t.Helper()
	s.Xdotool("type", word[:2])
	happen()
	s.Xdotool("type", "--delay", "25", word[2:])
	s.w.Until("the terminal has got "+word, func() bool { return strings.Contains(s.w.ReadFile("typed"), word) })
}

// The heights of the pill and of a list of two, inside their rim.
const popInPill, popInList = 38, 114

func TestPopInAppearsHoldsExpandsTakesAClickAndLeaves(t *testing.T) {
	for name, start := range map[string]func(*rig.World) *rig.Desktop{
		"x11":  func(w *rig.World) *rig.Desktop { return w.X11() },
		"sway": func(w *rig.World) *rig.Desktop { return w.Sway() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := rig.New(t)
			s := newPopInScreen(t, w, start(w))
			if name == "sway" {
				w.Setenv("DISPLAY", "") // so that XWayland cannot stand in
			}
			w.Set("popin.hold", "10m")
			w.Set("notify.enabled", "false")
			w.Set("details.enabled", "false") // so that all rows have one height
			api, web := w.StandIn("api"), w.StandIn("web")
			api.Send("UserPromptSubmit")
			web.Send("UserPromptSubmit")
			s.tray = w.Start("agentlight", "tray")
			tray := w.Tray()
			w.Until("both sessions are known", func() bool { return strings.HasPrefix(tray.Tooltip(), "2 working") })
			web.Send("PreToolUse", "PostToolUse", "PreToolUse", "PostToolUse")
			w.Holds("old sessions and heartbeats bring no pop-in", time.Second, func() bool { return s.box("").Empty() })

			s.typeWhile("quickbrownfoxes", func() { api.Send("PreToolUse", "PermissionRequest") })
			pill := s.await("pill", popInPill)
			if lamp := image.Rect(36, 10, 54, 28).Add(pill.Min); rig.ColourOf(s.Screenshot(""), lamp) != rig.Yellow {
				t.Errorf("the pill at %v has no yellow middle lamp", pill)
			}
			clicks := strings.Count(w.ReadFile("typed"), "\x1b[M")
			s.point(image.Pt(640, pill.Max.Y+18), "click", "1") // in its shadow
			w.Until("a click beside it reaches the terminal", func() bool { return strings.Count(w.ReadFile("typed"), "\x1b[M") > clicks })

			s.typeWhile("jumpover", func() { s.hover(pill) })
			list := s.await("list", popInList)
			w.Set("popin.hold", "1s")
			web.Send("Stop")
			w.Holds("the pointer holds the list", 2*time.Second, func() bool { return s.box("").Dy() == popInList })
			s.typeWhile("lazydogs", func() { s.point(image.Pt(640, list.Max.Y-20), "click", "1") })
			// A stand-in has no terminal to jump to, and the tray says so.
			w.Until("the second row is asked for", func() bool { return strings.Contains(s.tray.Output(), "cannot jump to web") })
			s.awaitGone()

			if name == "x11" { // Wayland tells a resting pointer only by the clock
				s.point(image.Pt(640, pill.Min.Y+20))
			}
			api.Send("PostToolUse", "Stop")
			w.Until("it comes again", func() bool { return strings.Count(w.Run("agentlight", "explain", api.ID), "shown") >= 2 })
			s.awaitGone() // by itself, even from under a resting pointer

			w.Set("popin.hold", "10m")
			w.Until("the menu opens the list", func() bool {
				tray.Click("Show sessions")
				return s.box("sessions").Dy() == popInList
			})
			s.tray.Kill()
			w.Until("it ends with the tray", func() bool { return s.box("").Empty() })
		})
	}
}

func TestPopInIsSharpAtTwiceTheScaleInJapanese(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	s := &popInScreen{Desktop: w.X11(), t: t, w: w}
	w.Run("sh", "-c", "echo 'Xft.dpi: 192' | xrdb -nocpp -merge")
	w.Setenv("LANG", "ja_JP.UTF-8")
	declineHooks(w)
	w.Set("popin.hold", "10m")
	s.tray = w.Start("agentlight", "tray")
	if tray := w.Tray(); !strings.HasPrefix(tray.Tooltip(), "実行中のエージェントなし") {
		t.Errorf("the tooltip is %q", tray.Tooltip())
	}
	// Boxes would be alike for any two names of one length.
	var pictures []string
	for _, project := range []string{"検索", "設計"} {
		session := w.StandIn(project)
		session.Send("UserPromptSubmit")
		pill, screen := s.await(project, 2*popInPill), s.Screenshot("")
		var picture []byte
		for i := range pill.Dx() * pill.Dy() {
			picture = append(picture, color.GrayModel.Convert(screen.At(pill.Min.X+i%pill.Dx(), pill.Min.Y+i/pill.Dx())).(color.Gray).Y)
		}
		pictures = append(pictures, string(picture))
		session.Kill()
		s.awaitGone()
	}
	if pictures[0] == pictures[1] {
		t.Error("two names look the same: no system font drew them")
	}
}

func TestPopInFallsBackToXWaylandAndThenToANotification(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	s := &popInScreen{Desktop: w.Sway(rig.NoPanel), t: t, w: w}
	declineHooks(w)
	w.Set("popin.hold", "10m")
	start := func(without ...string) {
		cmd := w.Command("agentlight", "tray")
		cmd.Env = append(cmd.Env, without...)
		s.tray = w.StartCommand(cmd)
	}
	flip := func(session *rig.StandIn, until string, done func() bool) {
		w.Until("the tray runs", func() bool { return strings.Contains(s.tray.Output(), "no panel shows tray icons") })
		session.Send("UserPromptSubmit")
		w.Until(until, done)
	}
	start("WAYLAND_DISPLAY=gone")
	flip(w.StandIn("api"), "XWayland shows the pill", func() bool { return !s.box("xwayland").Empty() })
	s.tray.Stop()

	start("WAYLAND_DISPLAY=gone", "DISPLAY=")
	flip(w.StandIn("web"), "a notification stands in", func() bool {
		w.Run("dunstctl", "close-all")
		return strings.Contains(w.Run("dunstctl", "history"), "web is working")
	})
	if out := s.tray.Output(); !s.tray.Running() || !strings.Contains(out, "the pop-in cannot be shown") {
		t.Errorf("the tray said %q", out)
	}
}
