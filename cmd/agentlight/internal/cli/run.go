package cli

import (
	"errors"
	"fmt"
	"os"
	"regexp"

	"github.com/spf13/cobra"

	"agentlight/internal/wrapper"
	"agentlight/statusd"
)

func runCommand(a *app) *cobra.Command {
	var agent string
	cmd := &cobra.Command{
		Use: "run [--agent NAME] -- COMMAND...", GroupID: groupTerminal,
		Short: "Run an agent so that its terminal is followed, with or without hooks",
		Long: "Run a command on a terminal of its own and follow its status reports and its screen.\n" +
			"Keys, output, resizes, signals, Ctrl+Z and the exit status pass through.",
		Example: withAgent("  agentlight run -- AGENT\n  agentlight run --agent AGENT -- ssh -t devbox AGENT"),
		Args:    needsCommand, DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if agent != "" {
				if err := checkAgentName(agent); err != nil {
					return err
				}
				if _, err := a.screenRules().Find(agent); err != nil {
					warn(cmd, fmt.Errorf("%w\nonly its OSC 7501 reports are followed", err))
				}
			}
			exit, err := statusd.Wrap(a.dirs, wrapper.Command{Args: args, Env: os.Environ()}, agent)
			return endAs(cmd, exit, err)
		},
	}
	wrappedAgentFlag(cmd, &agent)
	return cmd
}

// wrappedAgentFlag adds --agent, and leaves every flag after COMMAND to that command.
func wrappedAgentFlag(cmd *cobra.Command, agent *string) {
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVar(agent, "agent", "", "the agent's `NAME`, if its process does not give it away")
	_ = cmd.RegisterFlagCompletionFunc("agent", completeScreenAgent) // fails only for a flag that does not exist
}

func needsCommand(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("name the command to run, after --")
	}
	return nil
}

func checkAgentName(name string) error {
	if !regexp.MustCompile(`^\w[\w.+-]{0,31}$`).MatchString(name) {
		return usagef("--agent %q: use at most 32 letters, digits and _.+-", name)
	}
	return nil
}

// endAs ends this process as the wrapped command ended.
func endAs(cmd *cobra.Command, exit wrapper.Exit, err error) error {
	if failure, ok := errors.AsType[wrapper.StartError](err); ok {
		warn(cmd, failure)
		return exitStatus(failure.Code())
	} else if err != nil {
		return err
	}
	exit.Raise()
	return exitStatus(exit.Code)
}
