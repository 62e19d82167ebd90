package cli

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"agentlight/assets"
	"agentlight/internal/wrapper"
	"agentlight/statusd"
)

func shellCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "shell [SHELL] [ARGUMENT...]", GroupID: groupTerminal,
		Short: "Run your shell so that agents and long commands in it are followed",
		Long: "Run your shell under the wrapper. Agents that you start in it are found by themselves,\n" +
			"and a command of 15 s or more shows as done or failed. Your start-up files are not changed.\n" +
			"A shell that is given arguments gets no prompt marks; see shell-init.",
		DisableFlagParsing: true, DisableFlagsInUseLine: true, ValidArgs: shellNames(), Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && (args[0] == "--help" || args[0] == "-h") {
				return cmd.Help()
			}
			exit, err := runShell(a, cmd, shellCommandLine(args))
			return endAs(cmd, exit, err)
		},
	}
}

func runShell(a *app, cmd *cobra.Command, args []string) (wrapper.Exit, error) {
	command := wrapper.Command{Args: args, Env: os.Environ()}
	if !wrapper.Available() || insideShellVariable(cmd.Context()) {
		return wrapper.Plain(command)
	}
	command.Env = append(command.Env, shellGuard+"=1")
	if shell, known := findShell(args[0]); known && len(args) == 1 {
		if launch, err := shell.Prepare(assets.Shell()); err != nil {
			warn(cmd, err) // a shell without marks is better than none
		} else {
			defer launch.Remove()
			command.Args, command.Env = slices.Concat(args, launch.Args), slices.Concat(command.Env, launch.Env)
		}
	}
	return statusd.Open(a.dirs).Wrap(command, "")
}
