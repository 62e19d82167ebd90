//go:build e2e

package e2e

import (
	"fmt"
	"image"
	"regexp"
	"testing"

	"agentlight/internal/status"
	"agentlight/test/rig"
	"agentlight/test/rig/model"
)

// Tabs, CRLF, no final newline, and a hook of the user's own.
const lightUsersSettings = "{\r\n\t\"cleanupPeriodDays\": 30.0,\r\n\t\"hooks\": {\r\n" +
	"\t\t\"PreToolUse\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"true && touch ~/guard-ran\"}]}]\r\n\t}\r\n}"

func TestClaudeCodeTurnsThePanelsIconGreenYellowAndRed(t *testing.T) {
	t.Parallel()
	rig.Need(t, "claude")
	w := rig.New(t)
	settings := w.WriteFile(".claude/settings.json", lightUsersSettings)
	w.Set("screen.enabled", "false")
	w.Run("agentlight", "install", "claude")
	desktop := w.X11()
	light := w.Start("agentlight", "tray")
	tray := w.Tray()

	step := 0
	shows := func(name string, state status.State, colour rig.Colour, tooltip string) {
		t.Helper()
		step++
		w.Settles("claude", state)
		pattern := regexp.MustCompile("(?i)" + tooltip)
		defer func() { t.Logf("%s: the icon is %s, the tooltip %q", name, tray.Colour(), tray.Tooltip()) }()
		w.Until(fmt.Sprintf("the icon is %s and the tooltip matches %q", colour, tooltip), func() bool {
			return tray.Colour() == colour && pattern.MatchString(tray.Tooltip()) && desktop.IconColour() == colour
		})
		lightHover(w, desktop, fmt.Sprint(step, "-", name))
	}

	shows("empty", rig.Gone, rig.Grey, `no agents`)
	claude := w.Agent("claude", rig.Launch{})
	shows("started", status.Idle, rig.Grey, `api · (\w+ · )?Claude Code · Idle · since`)

	claude.Prompt("HOLD")
	shows("thinking", status.Thinking, rig.Green, `api · (\w+ · )?Claude Code · Thinking · since`)
	claude.Await(model.Streaming)
	w.Model().Release()
	shows("done", status.Done, rig.Red, `api · (\w+ · )?Claude Code · Done · since`)

	tool := w.Tool()
	claude.Prompt("RUN " + tool.Command)
	shows("asking", status.AwaitingInput, rig.Yellow, `api · (\w+ · )?Claude Code · Needs permission · since`)
	claude.Approve()
	shows("approved", status.Executing, rig.Green, `api · (\w+ · )?Claude Code · Running Bash · since`)
	tool.Release()
	shows("finished", status.Done, rig.Red, `api · (\w+ · )?Claude Code · Done · since`)

	tray.Click("Mark all seen")
	shows("seen", status.Idle, rig.Grey, `api · (\w+ · )?Claude Code · Idle · since`)
	claude.Command("/exit")
	shows("exited", rig.Gone, rig.Grey, `no agents`)

	tray.Click("Quit")
	if code := light.ExitCode(); code != 0 {
		t.Errorf("the tray exited with %d", code)
	}
	w.Run("test", "-e", w.Path("guard-ran"))
	w.Run("agentlight", "uninstall")
	if got := w.ReadFile(settings); got != lightUsersSettings {
		t.Errorf("after uninstall the settings are\n%q, want\n%q", got, lightUsersSettings)
	}
}

// lightHover checks that the panel draws a tooltip under the icon, and keeps a picture of it.
func lightHover(w *rig.World, desktop *rig.Desktop, name string) {
	below := image.Rect(1200, 36, 1270, 70)
	drawn := func() bool {
		screen := desktop.Screenshot("")
		for y := below.Min.Y; y < below.Max.Y; y++ {
			for x := below.Min.X; x < below.Max.X; x++ {
				if screen.At(x, y) != screen.At(0, 400) {
					return true
				}
			}
		}
		return false
	}
	nudge := 0
	w.Until("the tooltip is drawn", func() bool {
		// A panel drops a pending tooltip when the icon changes, and starts anew on a move.
		if nudge++; nudge%10 == 1 {
			desktop.Xdotool("mousemove", fmt.Sprint(rig.TrayIcon.X+nudge/10%2), fmt.Sprint(rig.TrayIcon.Y))
		}
		return drawn()
	})
	desktop.Screenshot(name)
	desktop.Xdotool("mousemove", "200", "600")
	w.Until("the tooltip is gone", func() bool { return !drawn() })
}
