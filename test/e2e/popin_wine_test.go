//go:build e2e && wine

package e2e

import (
	"image"
	"image/color"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentlight/test/rig"
	"agentlight/test/rig/programs"
)

// popInWine builds the Windows programs, makes a Wine prefix for them, and returns agentlight.exe.
func popInWine(t *testing.T, w *rig.World) string {
	rig.Need(t, "wine", "wineboot", "x86_64-w64-mingw32-as", "x86_64-w64-mingw32-ld")
	if err := programs.Compile(w.Root, "agentlight/cmd/...", "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0"); err != nil {
		t.Fatal(err)
	}
	w.Setenv("WINEDEBUG", "-all")
	w.Setenv("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=")
	if code := w.Start("wineboot", "--init").ExitCode(); code != 0 {
		t.Fatalf("wineboot ended with %d", code)
	}
	// Go's runtime needs this library, which Wine has only from version 8.15.
	if library := w.Path(".wine/drive_c/windows/system32/bcryptprimitives.dll"); w.ReadFile(library) == "" {
		exports := w.WriteFile("prng.def", "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng=advapi32.SystemFunction036\n")
		w.Run("x86_64-w64-mingw32-as", "-o", "empty.o", "/dev/null")
		w.Run("x86_64-w64-mingw32-ld", "--shared", "-e", "0", "-o", library, "empty.o", exports)
	}
	return filepath.Join(w.Root, "agentlight.exe")
}

func TestPopInAndTrayUnderWine(t *testing.T) {
	w := rig.New(t)
	desktop := w.X11()
	program := popInWine(t, w)
	// Wine's services would hold a pipe open, so the output goes to a file.
	run := func(args ...string) string {
		t.Helper()
		p := w.Start("wine", append([]string{program}, args...)...)
		if code := p.ExitCode(); code != 0 {
			t.Fatalf("%v ended with %d: %s", args, code, p.Output())
		}
		return p.Output()
	}
	run("config", "set", "popin.hold", "10m")
	run("config", "set", "notify.enabled", "false")
	run("report", "thinking", "--id", "api")
	run("report", "thinking", "--id", "web")
	s := newPopInScreen(t, w, desktop)
	s.tray = w.Start("wine", program, "tray")
	w.Until("the icon is green", func() bool { return desktop.IconColour() == rig.Green })
	run("report", "executing", "--id", "web")
	w.Holds("old sessions and heartbeats bring no pop-in", time.Second, func() bool { return s.box("").Empty() })

	s.typeWhile("quickbrownfoxes", func() { run("report", "awaiting_input", "--id", "api") })
	pill := s.await("pill", popInPill)
	w.Until("the icon is yellow", func() bool { return desktop.IconColour() == rig.Yellow })
	clicks := strings.Count(w.ReadFile("typed"), "\x1b[M")
	s.point(image.Pt(640, pill.Max.Y+18), "click", "1")
	w.Until("a click beside it reaches the terminal", func() bool { return strings.Count(w.ReadFile("typed"), "\x1b[M") > clicks })

	s.typeWhile("jumpover", func() { s.hover(pill) })
	list := s.await("list", popInList)
	run("config", "set", "popin.hold", "2s")
	run("report", "done", "--id", "web")
	w.Holds("the pointer holds the list", 3*time.Second, func() bool { return s.box("").Dy() == popInList })
	s.typeWhile("lazydogs", func() { s.point(image.Pt(640, list.Max.Y-20), "click", "1") })
	w.Until("the second row is asked for", func() bool { return strings.Contains(s.tray.Output(), "cannot jump to web") })
	w.Until("the pop-in has left", func() bool { return s.box("").Empty() })

	// Wine hears a hotkey only while one of its own windows has the keyboard.
	run("config", "set", "popin.hotkey", "ctrl+alt+a")
	notepad := w.Start("wine", "notepad")
	inNotepad := func() bool {
		title, _ := w.Try("xdotool", "getwindowfocus", "getwindowname")
		return strings.Contains(title, "Notepad")
	}
	w.Until("Notepad has the keyboard", inNotepad)
	// Nothing tells when the key is registered. A press that is heard gets time to show, or the next would land in the open list.
	var pressed time.Time
	w.Until("the hotkey opens the list", func() bool {
		opened := !s.box("").Empty()
		if !opened && time.Since(pressed) > 10*time.Second {
			s.pressHotkey()
			pressed = time.Now()
		}
		return opened
	})
	s.moveFocus(s.awaitFocus(), "Down")
	s.Xdotool("key", "Escape")
	w.Until("the list has left, and Notepad has the keyboard again", func() bool { return s.box("").Empty() && inNotepad() })
	notepad.Stop()

	// Quit is the last entry, above the lowest mark on the white terminal.
	s.point(rig.TrayIcon, "click", "3")
	foot := image.Pt(1200, 0)
	w.Until("the menu is open", func() bool {
		screen := s.Screenshot("menu")
		for foot.Y = 700; foot.Y > 200; foot.Y-- {
			if color.GrayModel.Convert(screen.At(foot.X, foot.Y)).(color.Gray).Y < 200 {
				return true
			}
		}
		return false
	})
	w.Until("Quit ends the tray", func() bool {
		s.point(foot.Sub(image.Pt(0, 12)), "click", "1")
		return !s.tray.Running()
	})
}
