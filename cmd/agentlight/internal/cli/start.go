package cli

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"agentlight/assets"
	"agentlight/internal/screenrules"
	"agentlight/internal/terminal"
)

func startCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "start AGENT [-- ARGUMENT…]", Short: "Open an agent in a new split", GroupID: groupAnswer,
		Long: "Open an agent in the current folder, in a new pane beside this one. The focus\n" +
			"stays here. It works in tmux, zellij, kitty and WezTerm.\n\n" + controlHelp,
		Args: cobra.MinimumNArgs(1), ValidArgsFunction: completeScreenAgent,
		RunE: func(cmd *cobra.Command, args []string) error {
			agent, err := screenrules.Open(assets.Rules(), a.dirs.Rules()).Find(args[0])
			if err != nil {
				return usageError{err}
			}
			if !a.settings(cmd).Control.Enabled {
				return errors.New("start is turned off, because one agent could use it to steer another\n" +
					"To allow it: agentlight config set control.enabled true")
			}
			for _, name := range agent.ProcessNames {
				if program, err := exec.LookPath(name); err == nil {
					return terminal.Split(cmd.Context(), slices.Concat([]string{program}, args[1:]))
				}
			}
			return fmt.Errorf("%s is not installed: there is no %s on PATH", agent.Name, strings.Join(agent.ProcessNames, " or "))
		},
	}
}
