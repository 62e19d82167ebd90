package setup

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"

	"agentlight/assets"
	"agentlight/hookinstaller"
	"agentlight/internal/config"
	"agentlight/internal/desktop"
	"agentlight/internal/desktop/hotkey"
	"agentlight/internal/desktop/login"
	"agentlight/internal/i18n"
	"agentlight/internal/paths"
)

// Step is something that only the user can do.
type Step struct {
	What string // as sentences
	Line string // for the user to copy, if the step has such a line
}

// Owed lists the steps that are not yet done.
func (s Setup) Owed(ctx context.Context) []Step {
	var steps []Step
	for _, what := range s.OwedForHooks() {
		steps = append(steps, Step{What: what})
	}
	if desktop.HasDisplay() {
		steps = append(steps, s.owedByDesktop(ctx)...)
	}
	if programs, inCheckout := s.installer.CheckoutPrograms(); inCheckout && programs.InPlace() && !onPath() {
		steps = append(steps, Step{What: "Add " + paths.Short(filepath.Dir(programs.Main)) + " to your PATH, so that your shell finds agentlight."})
	}
	return steps
}

func onPath() bool {
	_, err := exec.LookPath("agentlight")
	return err == nil
}

// OwedForHooks is the part of Owed without which an agent does not run its hooks.
func (s Setup) OwedForHooks() (sentences []string) {
	for _, step := range s.installer.Owed() {
		sentence := step.What
		if !strings.HasSuffix(sentence, step.Fix) {
			sentence += ": " + step.Fix
		}
		sentences = append(sentences, sentence+".")
	}
	return sentences
}

func (s Setup) owedByDesktop(ctx context.Context) (steps []Step) {
	if what := s.owedForIcon(ctx); what != "" {
		steps = append(steps, Step{What: what})
	}
	if step, owed := s.LoginStep(); owed {
		steps = append(steps, step)
	}
	return steps
}

// LoginStep returns the step that starts the light at login, on a desktop that reads no autostart entry.
func (s Setup) LoginStep() (_ Step, owed bool) {
	wm, found := login.FindWindowManager()
	program, err := s.TrayProgram()
	if !found || err != nil || wm.StartsTray() {
		return Step{}, false
	}
	return Step{"To start the light with " + wm.Name + ", add this line to " + paths.Short(wm.Config()) + ":", wm.Line(program)}, true
}

func (s Setup) owedForIcon(ctx context.Context) string {
	if extension := hookinstaller.GNOMEExtension(); desktop.OnGNOME() && extension.Placed(s.dirs) {
		placed, err := extension.Status(ctx, s.dirs)
		if err == nil && len(placed) > 0 {
			return placed[0].Note
		}
	}
	switch has := desktop.Probe(); {
	case has.Bus != nil:
		return "The icon cannot be shown: " + has.Bus.Error() + "."
	case has.Tray != nil:
		return "The icon cannot be shown yet. " + desktop.CureFor(has.Tray, i18n.For(assets.Words))
	}
	return ""
}

// HotkeyStep returns the step that binds the hotkey, on a desktop where no program can.
func (s Setup) HotkeyStep() (_ Step, owed bool) {
	key := s.settings().Popin.Hotkey
	if key == (config.Hotkey{}) {
		return Step{}, false
	}
	what, line, owed := strings.Cut(hotkey.ByHand(key), "\n")
	if program, err := s.Program(); err == nil { // the desktop's PATH may lack it
		line = strings.Replace(line, "agentlight show", login.ShellCommand(program, "show"), 1)
	}
	return Step{what, line}, owed
}
