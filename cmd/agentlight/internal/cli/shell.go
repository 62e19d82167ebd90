package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"agentlight/assets"
	"agentlight/internal/pane"
	"agentlight/internal/proc"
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
	if !wrapper.Available() || insideOwnShell(cmd.Context()) {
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
	return statusd.Wrap(a.dirs, command, "")
}

// shellCommandLine turns the arguments of `agentlight shell` into a command. They
// start with a shell, or else they are all for the user's usual one.
func shellCommandLine(args []string) []string {
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) > 0 {
		if shell, known := findShell(args[0]); known && args[0] == shell.Name {
			return append([]string{firstInstalled(append([]string{shell.Name}, shell.aliases...))}, args[1:]...)
		} else if known || proc.IsShell(strings.TrimSuffix(filepath.Base(args[0]), ".exe")) && !strings.HasPrefix(args[0], "-") {
			return args
		}
	}
	return append([]string{usualShell()}, args...)
}

func usualShell() string {
	if runtime.GOOS == "windows" {
		// Git Bash sets SHELL, to a path that only it may understand.
		return firstInstalled([]string{os.Getenv("SHELL"), "pwsh", "powershell", "cmd"})
	}
	// With agentlight as SHELL, it would start itself for ever.
	if shell := os.Getenv("SHELL"); filepath.Base(shell) != "agentlight" {
		return cmp.Or(shell, "/bin/sh")
	}
	return "/bin/sh"
}

// firstInstalled returns the last program if none is found.
func firstInstalled(programs []string) string {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err == nil {
			return program
		}
	}
	return programs[len(programs)-1]
}

// insideOwnShell reports whether this very terminal is already `agentlight shell`'s.
// shellGuard alone does not say so: a tmux server or an editor started there inherits it.
func insideOwnShell(ctx context.Context) bool {
	if os.Getenv(shellGuard) == "" {
		return false
	}
	who, err := wrapper.Who(ctx, os.Getenv(pane.WrapperSocket))
	return err == nil && proc.TTY(who.Child.PID) == proc.TTY(os.Getpid()) &&
		slices.ContainsFunc(proc.Lineage(os.Getpid()), func(p proc.Info) bool { return p.ID == who.Child })
}

func shellInitCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use: "shell-init SHELL", GroupID: groupTerminal, Short: "Print the prompt marks' snippet, for nested and remote shells",
		Long:    "Print the code that makes a shell mark its prompts and commands. The shells are\n" + strings.Join(shellNames(), ", ") + ".",
		Example: `  eval "$(agentlight shell-init bash)"`,
		Args:    cobra.ExactArgs(1), ValidArgs: shellNames(),
		RunE: func(cmd *cobra.Command, args []string) error {
			shell, known := findShell(args[0])
			if !known {
				return usagef("there is no snippet for %q; the shells are %s", args[0], strings.Join(shellNames(), ", "))
			}
			snippet, err := shell.Snippet(assets.Shell())
			if err == nil {
				_, err = io.WriteString(cmd.OutOrStdout(), snippet)
			}
			return err
		},
	}
}
