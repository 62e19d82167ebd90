package cli

import (
	"bufio"
	"strings"

	"github.com/spf13/cobra"

	"agentlight/hookinstaller"
	"agentlight/internal/desktop"
	"agentlight/internal/paths"
	"agentlight/internal/statefile"
)

// offers remembers the questions that are asked only once.
type offers struct {
	Version    int  `json:"version"`
	AskedLogin bool `json:"asked_login"`
}

// offerSetUp asks whoever is at the terminal about what is not set up. For
// anyone else, the same offers stand in the tray's menu.
func offerSetUp(cmd *cobra.Command, dirs paths.Dirs) {
	if !isTerminal(cmd.InOrStdin()) || !isTerminal(cmd.OutOrStdout()) || !inForeground() {
		return
	}
	answers := bufio.NewScanner(cmd.InOrStdin())
	offerHooks(cmd, answers, hookinstaller.New(dirs))
	if desktop.HasDisplay() {
		offerLogin(cmd, answers, dirs)
	}
}

func offerHooks(cmd *cobra.Command, answers *bufio.Scanner, installer *hookinstaller.Installer) {
	var found []string
	for _, agent := range installer.Agents() {
		if agent.Installed {
			return
		} else if agent.Found {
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

func offerLogin(cmd *cobra.Command, answers *bufio.Scanner, dirs paths.Dirs) {
	file := statefile.File[offers]{Dirs: dirs, Path: dirs.Path(paths.Offers), Version: 1}
	first := false
	err := file.Update(func(o *offers) error {
		first, *o = !o.AskedLogin, offers{Version: 1, AskedLogin: true}
		return nil
	})
	// A question that cannot be remembered would come at every start.
	if err != nil || !first || desktop.AutostartStatus().Registered {
		return
	}
	if !accepts(cmd, answers, "Start agentlight at login?", false) {
		cmd.Println(asStarted("`agentlight autostart on` does it later."))
	} else if err := desktop.EnableAutostart(); err != nil {
		warn(cmd, err)
	} else {
		printAutostart(cmd, desktop.AutostartStatus())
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
