//go:build e2e && linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentlight/internal/proc"
	"agentlight/test/rig"
)

// newcomer returns a shell of 80 by 24 in a built checkout, for a user who has Claude Code and Codex, and no agentlight on PATH.
func newcomer(w *rig.World) *rig.Pane {
	w.WriteFile(".claude/settings.json", "{}\n")
	w.WriteFile(".codex/config.toml", "")
	checkout := filepath.Dir(w.WriteFile("checkout/go.mod", "module agentlight\n"))
	w.Run("cp", "-r", rig.Bin(), filepath.Join(checkout, "bin"))
	w.WriteFile("tools/claude", "#!/bin/sh\necho 2.1.358\n")
	pane := w.PaneIn(checkout, "PATH="+w.Path("tools")+":/usr/bin:/bin", "PS1=$ ", "bash", "--norc", "--noprofile")
	w.Tmux("resize-window", "-t", pane.ID, "-x", "80", "-y", "24")
	return pane
}

// replyTo waits for each question in turn, and types the same line at each.
func replyTo(pane *rig.Pane, line string, questions ...string) {
	for _, question := range questions {
		pane.Await(question + `[^[]*\[./.\]\s*\z`)
		pane.Enter(line)
	}
}

// takeDefaults starts agentlight for the first time, and presses Enter at each question.
func takeDefaults(t *testing.T, pane *rig.Pane, more ...string) {
	t.Helper()
	pane.Enter("bin/agentlight")
	replyTo(pane, "", slices.Concat([]string{"Install the programs", "Install the hooks for Claude Code, Codex"}, more,
		[]string{"when you log in", "Answer your agents", "ctrl.alt.a", "allowance"})...)
	pane.Await(`Codex will not run the hooks(?s:.*)^\$\s*\z`)
	if !pane.Shows(`^\$ bin/agentlight$`) {
		t.Errorf("it does not fit on one screen:\n%s", pane.Screen())
	}
	t.Log("\n" + pane.Screen())
}

// closeTerminal returns once the shell has passed the hang-up on and ended.
func closeTerminal(w *rig.World, pane *rig.Pane) {
	pane.Close()
	w.Until("the shell has ended", func() bool {
		return !slices.ContainsFunc(proc.All(), func(p proc.Info) bool { return p.PID == pane.PID })
	})
}

// trays lists the world's processes that run the program's tray.
func trays(w *rig.World, program string) []int {
	return slices.DeleteFunc(w.Members(), func(pid int) bool {
		line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
		return string(line) != w.Path(program)+"\x00tray\x00"
	})
}

// awaitNextTray waits until the installed tray runs once, and is none of the earlier ones.
func awaitNextTray(w *rig.World, earlier ...int) (pid int) {
	w.Until("a new tray runs alone", func() bool {
		now := trays(w, ".local/bin/agentlight")
		if len(now) == 1 {
			pid = now[0]
		}
		return len(now) == 1 && !slices.Contains(earlier, pid)
	})
	return pid
}

func leavesNoTrace(t *testing.T, w *rig.World) {
	t.Helper()
	w.Run(w.Path(".local/bin/agentlight"), "uninstall", "--purge")
	_ = os.RemoveAll(w.Dirs.Config) // the rig's own settings
	left := w.Run("find", w.Home, "-ipath", w.Home+"/*agentlight*", "-o", "-name", "autostart", "-o", "-name", "bin")
	if left != "" || w.ReadFile(".claude/settings.json") != "{}\n" {
		t.Errorf("the purge has left\n%s%s", left, w.ReadFile(".claude/settings.json"))
	}
}

func TestSetupOnXfceLeavesALightThatStays(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	desktop := w.LogInToXfce()
	terminal := newcomer(w)
	takeDefaults(t, terminal)
	if !terminal.Shows("The light is on") || terminal.Shows("Nothing more|Restart") {
		t.Errorf("it ends with\n%s", terminal.Screen())
	}
	first := awaitNextTray(w)
	closeTerminal(w, terminal)
	w.Run("rm", "-r", w.Path("checkout"))
	session := w.StandIn("api")
	session.Send("UserPromptSubmit")
	w.Until("the light is green", func() bool { return desktop.IconColour() == rig.Green })

	desktop = w.LogInToXfce()
	awaitNextTray(w, first)
	session.Send("PreToolUse", "PermissionRequest")
	w.Until("the light is yellow", func() bool { return desktop.IconColour() == rig.Yellow })
	desktop.Screenshot("next-login")
	leavesNoTrace(t, w)
}

func TestSetupTakesANoAndCanBeRunAgainForTheRest(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.X11()
	terminal := newcomer(w)
	terminal.Enter("bin/agentlight")
	replyTo(terminal, "y", "Install the programs")
	terminal.Await("Install the hooks")
	terminal.Press("C-d")
	terminal.Await(`nothing was changed\n\$\s*\z`)
	terminal.Enter("clear; bin/agentlight")
	replyTo(terminal, "what?", "Install the programs")
	replyTo(terminal, "n", `what\?\nInstall the programs`, "Install the hooks", "when you log in", "Answer your agents", "ctrl.alt.a")
	terminal.Await(`The light is on(?s:.*)^\$\s*\z`)
	if w.ReadFile(".claude/settings.json") != "{}\n" || w.ReadFile(".local/bin/agentlight") != "" || w.Run("agentlight", "autostart", "status") != "off\n" {
		t.Fatal("a no changed something")
	}

	// The next start is the tray, which holds the terminal and still outlives it.
	w.Run("agentlight", "quit")
	terminal.Enter("clear; bin/agentlight")
	terminal.Await("Ctrl.C, ends it")
	tray := w.Tray()
	closeTerminal(w, terminal)
	w.StandIn("api").Send("UserPromptSubmit")
	w.Until("the light is green", func() bool { return tray.Colour() == rig.Green })

	again := w.Pane("PATH="+w.Path("tools")+":/usr/bin:/bin", rig.Bin()+"/agentlight", "setup")
	replyTo(again, "y", "Install the hooks", "when you log in", "Answer your agents", "ctrl.alt.a", "allowance")
	again.Await("running already(?s:.*)Still to do")
	if hooks := w.ReadFile(".claude/settings.json"); !strings.Contains(hooks, "statusLine") ||
		w.Run("agentlight", "config", "get", "answers.enabled")+w.Run("agentlight", "config", "get", "popin.hotkey") != "true\nctrl+alt+a\n" {
		t.Errorf("after a yes to all:\n%s\n%s", hooks, w.ReadFile(w.Dirs.Settings()))
	}
}

func TestSetupOnSwayPrintsTheLinesForItsConfig(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.Sway()
	terminal := newcomer(w)
	terminal.Enter("bin/agentlight")
	replyTo(terminal, "y", "Install the programs", "Install the hooks", "Answer your agents", "ctrl.alt.a", "allowance")
	terminal.Await(`The light is on(?s:.*)^ +exec /\S+/.local/bin/agentlight$(?s:.*)^ +bindsym .* exec /`)
	t.Log("\n" + terminal.Screen())
	if got := w.Run("agentlight", "autostart", "status"); got != "off\n" {
		t.Errorf("the start at login is %s", got)
	}
}

func TestAFirstStartWithNoDesktopGoesOnToTheLiveStatus(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	terminal := newcomer(w)
	terminal.Enter("bin/agentlight")
	replyTo(terminal, "", "Install the programs", "Install the hooks", "Answer your agents", "allowance")
	w.StandIn("billing").Send("UserPromptSubmit")
	terminal.Await("no desktop(?s:.*)billing")
	if got := w.Run("agentlight", "autostart", "status"); got != "off\n" {
		t.Errorf("the start at login is %s", got)
	}
}
