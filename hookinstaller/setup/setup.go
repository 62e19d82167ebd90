// Package setup is what a first start offers. `agentlight setup` asks each offer
// in the terminal, and the tray lists the same ones in its menu.
package setup

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"agentlight/hookinstaller"
	"agentlight/internal/config"
	"agentlight/internal/desktop"
	"agentlight/internal/desktop/login"
	"agentlight/internal/files"
	"agentlight/internal/i18n"
	"agentlight/internal/paths"
)

// Offer names one thing that can be set up.
type Offer string

// The offers.
const (
	Programs Offer = "programs"
	Hooks    Offer = "hooks"
	GNOME    Offer = "gnome"
	Login    Offer = "login"
	Answers  Offer = "answers"
	Hotkey   Offer = "hotkey"
	Meter    Offer = "meter"
)

// Offers lists them all. Accepting one can open or close a later one.
var Offers = []Offer{Programs, Hooks, GNOME, Login, Answers, Hotkey, Meter}

// Usual reports whether the answer is yes unless the user says otherwise. The other offers each cost something.
func (o Offer) Usual() bool { return o != Answers && o != Hotkey && o != Meter }

// Cost says what an offer that is not the usual choice costs.
func (o Offer) Cost(words i18n.Catalogue) string {
	return words.Say("menu.setup." + string(o) + ".cost")
}

// offeredHotkey is the key that Hotkey sets.
const offeredHotkey = "ctrl+alt+a"

// Setup makes the offers for one user. It keeps no state, and looks at the machine at each call.
type Setup struct {
	dirs      paths.Dirs
	installer *hookinstaller.Installer
}

// New returns the set-up of the installation in dirs.
func New(dirs paths.Dirs) Setup { return Setup{dirs, hookinstaller.New(dirs)} }

// IsFirstStart reports whether nothing is installed, and the user has not chosen to leave it so.
func (s Setup) IsFirstStart() bool {
	return !s.installer.SetupFinished() && !s.installer.AnyInstalled() &&
		!login.AutostartStatus().Registered && !hookinstaller.GNOMEExtension().Placed(s.dirs)
}

// Open reports whether the offer applies here and is not done yet, given the earlier offers that
// are about to be accepted. subject is what it is about, for the question: a folder, agents or a key.
func (s Setup) Open(offer Offer, chosen ...Offer) (subject string, open bool) {
	switch offer {
	case Programs:
		programs, inCheckout := s.installer.CheckoutPrograms()
		return paths.Short(filepath.Dir(programs.Main)), inCheckout && !programs.InPlace()
	case Hooks:
		wanting, _ := s.installer.Unhooked()
		return Titles(wanting), len(wanting) > 0
	case GNOME:
		return "", desktop.OnGNOME() && !hookinstaller.GNOMEExtension().Placed(s.dirs) && !desktop.ShellExtensionRuns()
	case Login:
		_, byHand := login.FindWindowManager()
		return "", desktop.HasDisplay() && !byHand && !s.startsAtLogin(slices.Contains(chosen, Programs))
	case Answers:
		return "", !s.settings().Answers.Enabled
	case Hotkey:
		return offeredHotkey, desktop.HasDisplay() && s.settings().Popin.Hotkey == config.Hotkey{}
	case Meter:
		agent, found := s.WithoutMeter()
		wanting, _ := s.installer.Unhooked()
		return agent.Title, found && (agent.Installed || slices.Contains(chosen, Hooks) && slices.Contains(wanting, agent))
	}
	return "", false
}

// Titles lists agents for a sentence.
func Titles(agents []hookinstaller.Agent) string {
	var titles []string
	for _, agent := range agents {
		titles = append(titles, agent.Title)
	}
	return strings.Join(titles, ", ")
}

func (s Setup) settings() config.Settings {
	settings, _ := config.Load(s.dirs.Settings()) // accepting an offer names what is wrong with the file
	return settings
}

// startsAtLogin is false also for an entry that names the checkout while there is a copy to name.
func (s Setup) startsAtLogin(copyComes bool) bool {
	entry := login.AutostartStatus()
	running, _ := login.TrayProgram()
	lasting, _ := s.TrayProgram()
	return entry.On && (lasting == running && !copyComes || !files.Same(entry.Program, running))
}

// WithoutMeter returns the agent whose usage figures need its status line, unless that is read already or usage is off.
func (s Setup) WithoutMeter() (_ hookinstaller.Agent, found bool) {
	agents := s.installer.Agents()
	i := slices.IndexFunc(agents, func(a hookinstaller.Agent) bool { return a.HasStatusLine && !a.ReadsStatusLine })
	if i < 0 || !s.settings().Usage.Enabled {
		return hookinstaller.Agent{}, false
	}
	return agents[i], true
}

// Program is the agentlight that will last: the copy of a checkout's program if there is one, and otherwise the running one.
func (s Setup) Program() (string, error) {
	if programs, inCheckout := s.installer.CheckoutPrograms(); inCheckout && programs.InPlace() {
		return programs.Main, nil
	}
	return paths.Program()
}

// TrayProgram is Program as the system should start it.
func (s Setup) TrayProgram() (string, error) {
	program, err := s.Program()
	return login.TrayProgramOf(program), err
}

// Accept does what was offered, and returns what the user must do or know because of it, as sentences.
// One agent's failure does not stop the others, so there can be notes beside an error.
func (s Setup) Accept(ctx context.Context, offer Offer) (notes []string, _ error) {
	folders := []string{desktop.ShellExtensionDir()}
	if entry := login.AutostartStatus().Place; filepath.IsAbs(entry) { // on Windows it is in the registry
		folders = append(folders, filepath.Dir(entry))
	}
	if err := s.installer.BeginSetup(folders...); err != nil {
		return nil, err
	}
	switch offer {
	case Programs:
		programs, _ := s.installer.CheckoutPrograms()
		return nil, s.installer.InstallPrograms(programs)
	case Hooks:
		wanting, _ := s.installer.Unhooked()
		return s.installHooks(ctx, wanting, hookinstaller.Options{})
	case GNOME:
		placed, err := hookinstaller.GNOMEExtension().Install(ctx, s.dirs)
		if err == nil && len(placed) == 0 {
			err = errors.New("gnome-shell is not on PATH, so the extension was not installed")
		}
		return nil, err
	case Login:
		program, err := s.TrayProgram()
		if err != nil {
			return nil, err
		}
		return login.EnableAutostartOf(program)
	case Answers:
		_, err := s.installer.Set(config.AnswersKey, "true")
		return nil, err
	case Hotkey:
		return nil, config.Set(s.dirs, config.HotkeyKey, offeredHotkey)
	case Meter:
		agent, _ := s.WithoutMeter()
		return s.installHooks(ctx, []hookinstaller.Agent{agent}, hookinstaller.Options{StatusLine: true})
	}
	return nil, fmt.Errorf("there is no offer %q", offer)
}

// installHooks folds each agent's own advice on restarting into one note, so that a dozen agents fit on a screen.
func (s Setup) installHooks(ctx context.Context, agents []hookinstaller.Agent, options hookinstaller.Options) (notes []string, failures error) {
	var toRestart []hookinstaller.Agent
	for _, agent := range agents {
		result, err := s.installer.Install(ctx, agent.Name, options)
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", agent.Title, err))
		}
		if strings.Contains(strings.ToLower(result.Next), "restart") {
			toRestart = append(toRestart, agent)
		}
		owed := s.OwedForHooks()
		for _, note := range result.Notes {
			if note != result.Next && !slices.Contains(owed, note) {
				notes = append(notes, agent.Title+": "+note)
			}
		}
	}
	const fitOnOneLine = 3
	if len(toRestart) > fitOnOneLine {
		notes = append(notes, "Restart the agents that are running, so that they load the hooks.")
	} else if len(toRestart) > 0 {
		notes = append(notes, "Restart any running session of "+Titles(toRestart)+".")
	}
	return notes, failures
}

// Finish notes that the user has answered every offer, so that no start makes them again.
func (s Setup) Finish() error { return s.installer.FinishSetup() }
