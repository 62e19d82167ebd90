package cli

import (
	"bufio"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"agentlight/hookinstaller"
	"agentlight/internal/desktop"
	"agentlight/internal/desktop/login"
	"agentlight/internal/paths"
	"agentlight/internal/statefile"
)

// offers remembers the questions that are asked only once.
type offers struct {
	Version    int  `json:"version"`
	AskedLogin bool `json:"asked_login"`
	AskedHooks bool `json:"asked_hooks,omitempty"` // by the pill
	AskedGNOME bool `json:"asked_gnome,omitempty"`
}

func askedGNOME(o *offers) *bool { return &o.AskedGNOME }

// askOnce notes a question as asked, and reports whether it was not before. One
// that cannot be noted is not asked, as it would come at every start.
func askOnce(dirs paths.Dirs, asked func(*offers) *bool) (first bool) {
	file := statefile.File[offers]{Dirs: dirs, Path: filepath.Join(dirs.State, "offers.json"), Version: 1}
	err := file.Update(func(o *offers) error {
		first, *asked(o), o.Version = !*asked(o), true, 1
		return nil
	})
	return first && err == nil
}

// offerSetUp asks whoever is at the terminal about what is not set up, and
// reports whether anybody is. Others get the pill's offer and the tray's menu.
func offerSetUp(cmd *cobra.Command, dirs paths.Dirs) bool {
	if !isTerminal(cmd.InOrStdin()) || !isTerminal(cmd.OutOrStdout()) || !inForeground() {
		return false
	}
	answers := bufio.NewScanner(cmd.InOrStdin())
	offerHooks(cmd, answers, hookinstaller.New(dirs))
	if desktop.HasDisplay() {
		offerGNOME(cmd, answers, dirs)
		offerLogin(cmd, answers, dirs)
	}
	return true
}

func offerHooks(cmd *cobra.Command, answers *bufio.Scanner, installer *hookinstaller.Installer) {
	if installer.AnyInstalled() {
		return
	}
	var found []string
	for _, agent := range installer.Agents() {
		if agent.Found {
			found = append(found, agent.Title)
		}
	}
	switch {
	case len(found) == 0:
		cmd.Println(asStarted("No agent with hooks was found. `agentlight demo` shows the light without one."))
	case accepts(cmd, answers, "Install the hooks for "+strings.Join(found, ", ")+"?", true):
		_ = install(cmd, installer, nil, hookinstaller.Options{}) // it prints each failure, and the light still works
	default:
		cmd.Println(asStarted("`agentlight install` does it later."))
	}
}

func offerGNOME(cmd *cobra.Command, answers *bufio.Scanner, dirs paths.Dirs) {
	extension := hookinstaller.GNOMEExtension()
	if !desktop.OnGNOME() || extension.Placed(dirs) || desktop.ShellExtensionRuns() || !askOnce(dirs, askedGNOME) {
		return
	}
	if !accepts(cmd, answers, "Install the GNOME extension, for the light in the top bar and for jumps? It needs a new login.", true) {
		cmd.Println(asStarted("`agentlight extension install gnome` does it later."))
		return
	}
	placements, err := extension.Install(cmd.Context(), dirs)
	printPlacements(cmd, placements)
	_ = warned(cmd, err) // alerts work without it
}

func offerLogin(cmd *cobra.Command, answers *bufio.Scanner, dirs paths.Dirs) {
	if !askOnce(dirs, func(o *offers) *bool { return &o.AskedLogin }) || login.AutostartStatus().Registered {
		return
	}
	if !accepts(cmd, answers, "Start agentlight at login?", false) {
		cmd.Println(asStarted("`agentlight autostart on` does it later."))
	} else if notes, err := login.EnableAutostart(); err != nil {
		warn(cmd, err)
	} else {
		printAutostart(cmd, login.AutostartStatus())
		printNotes(cmd, notes)
	}
}

// accepts asks until it gets a yes or a no. Enter gives the usual answer, and the end of input a no.
func accepts(cmd *cobra.Command, answers *bufio.Scanner, question string, usually bool) bool {
	hint := " [y/N] "
	if usually {
		hint = " [Y/n] "
	}
	for cmd.Print(question + hint); answers.Scan(); cmd.Print(question + hint) {
		switch strings.ToLower(strings.TrimSpace(answers.Text())) {
		case "":
			return usually
		case "y", "yes":
			return true
		case "n", "no":
			return false
		}
	}
	cmd.Println()
	return false
}
