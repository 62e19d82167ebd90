// Package cli is the command line: each command's flags, wiring and printing.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"agentlight/internal/config"
	"agentlight/internal/paths"
	"agentlight/internal/text"
)

// The groups of the help page.
const (
	groupFirst    = "first"
	groupLight    = "light"
	groupSetUp    = "setup"
	groupAlerts   = "alerts"
	groupAnswer   = "answer"
	groupTerminal = "terminal"
)

// commands lists the top-level commands, in the order of the help page.
var commands = []func(*app) *cobra.Command{
	setupCommand, statusCommand, panelCommand, configCommand, doctorCommand, uninstallCommand,
	trayCommand, showCommand, explainCommand, usageCommand, demoCommand, daemonCommand, quitCommand,
	installCommand, selftestCommand, autostartCommand, extensionCommand, remoteCommand,
	inboxCommand, notifyCommand, snoozeCommand, dismissCommand,
	jumpCommand, webCommand, peekCommand, answerCommand, sendCommand, promptCommand, waitCommand, renameCommand, startCommand,
	runCommand, shellCommand, shellInitCommand, rulesCommand, reportCommand,
	versionCommand, linkCommand, popInCommand, desktopHelperCommand, selftestPartCommand,
}

// app is what every command gets. dirs is set before RunE is called.
type app struct {
	dirs paths.Dirs
}

// settings loads config.toml and prints what is wrong with it.
func (a *app) settings(cmd *cobra.Command) config.Settings {
	settings, problems := config.Load(a.dirs.Settings())
	for _, problem := range problems {
		warn(cmd, problem)
	}
	return settings
}

// usageError is a mistake in the command line that RunE found. It exits with 2.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// exitStatus ends the program with that status and no further message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Main runs the command in os.Args and returns the exit status.
func Main() int {
	settleIn()
	started := false
	cmd, err := newRoot(&started).ExecuteC()
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	warn(cmd, err)
	// Whatever fails before a command starts is cobra's verdict on the arguments.
	if _, usage := errors.AsType[usageError](err); usage || !started {
		if !cmd.HasSubCommands() {
			cmd.PrintErrln("Usage:", cmd.UseLine())
		}
		cmd.PrintErrf("See `%s --help`.\n", cmd.CommandPath())
		return 2
	}
	return 1
}

func newRoot(started *bool) *cobra.Command {
	cobra.EnableCommandSorting = false
	a := new(app)
	root := &cobra.Command{
		Use:   "agentlight",
		Short: "A traffic light for coding agents",
		Long: "A traffic light for coding agents: green while they work, yellow when one needs you,\n" +
			"red when one has stopped.\n\nWith no command, agentlight sets itself up the first time, and after that starts the tray.",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          func(cmd *cobra.Command, _ []string) error { return a.startPlainly(cmd) },
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) (err error) {
			if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
				return err
			}
			*started = true
			a.dirs, err = paths.Default()
			return err
		},
	}
	root.SetOut(os.Stdout)
	root.SetVersionTemplate("agentlight {{.Version}}\n")
	root.AddGroup(
		&cobra.Group{ID: groupFirst, Title: "Start here:"},
		&cobra.Group{ID: groupLight, Title: "See the light:"},
		&cobra.Group{ID: groupSetUp, Title: "Set up one part:"},
		&cobra.Group{ID: groupAlerts, Title: "Alerts:"},
		&cobra.Group{ID: groupAnswer, Title: "Reach and answer agents:"},
		&cobra.Group{ID: groupTerminal, Title: "Agents without hooks:"},
	)
	for _, command := range commands {
		root.AddCommand(command(a))
	}
	refuseUnknownTopics(root)
	return root
}

// refuseUnknownTopics makes cobra's own two commands treat a wrong word as wrong usage.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, args []string) error {
		_, _, err := root.Find(args)
		return err
	}
	completion, _, _ := root.Find([]string{"completion"})
	completion.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
}

// parent returns a command that only holds others. Unlike cobra's default, it
// treats an unknown word after it as wrong usage.
func parent(use, short, group string, children ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, GroupID: group, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(children...)
	return cmd
}

// untilInterrupted returns a context that ends on Ctrl+C, SIGTERM or a hang-up.
func untilInterrupted(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// warn prints an error, which may quote names from outside, on stderr.
func warn(cmd *cobra.Command, err error) {
	prefix := "agentlight: "
	for line := range strings.Lines(err.Error()) {
		line = text.Clean(line, 2000)
		if line != "" {
			cmd.PrintErrln(prefix + line)
			prefix = "  "
		}
	}
}

// release is set by the linker.
var release = "dev"

func version() string { return release + " " + runtime.GOOS + "/" + runtime.GOARCH }

func versionCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) { cmd.Println("agentlight", version()) },
	}
}
