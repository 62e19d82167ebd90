package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"agentlight/hookinstaller"
	"agentlight/hooks"
	"agentlight/internal/desktop/login"
	"agentlight/internal/text"
	"agentlight/statusd"
)

func installCommand(a *app) *cobra.Command {
	var options hookinstaller.Options
	cmd := &cobra.Command{
		Use: "install [AGENT...]", Short: "Add the hooks to your agents", GroupID: groupSetUp,
		Long: "Add the hooks to every agent that is found, or to those named, found or not.\n" +
			"Your own settings and hooks stay as they are, and `agentlight uninstall` undoes it.\n\n" +
			"Agents: " + strings.Join(hookedAgents(), ", ") + ".",
		Example: withAgent("  agentlight install\n  agentlight install AGENT --dry-run\n  VARIABLE=~/.AGENT-work agentlight install AGENT"),
		Args:    hookedAgentArgs, ValidArgs: hookedAgents(),
		RunE: func(cmd *cobra.Command, names []string) error {
			err := install(cmd, hookinstaller.New(a.dirs), names, options)
			if app := login.PrivateStore(a.dirs.Hook()); app != "" {
				warn(cmd, fmt.Errorf("the hook is in the private store of %s, where no other program finds it; install again from a terminal outside that app", app))
			}
			// A host that is set up over ssh, as by `remote add --install`, needs nothing running.
			overSSH := os.Getenv("SSH_CONNECTION") != ""
			if err == nil && !options.DryRun && !overSSH && !statusd.Open(a.dirs).Running() {
				cmd.Println(asStarted("Now run `agentlight` to start the tray, or `agentlight setup` to keep it on."))
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "print the changes and make none")
	cmd.Flags().BoolVar(&options.StatusLine, "status-line", false, "also read usage figures from the agent's status line; yours keeps working")
	return cmd
}

func install(cmd *cobra.Command, installer *hookinstaller.Installer, names []string, options hookinstaller.Options) error {
	var chosen, absent []string
	var withStatusLine hookinstaller.Agent
	statusLine := false
	for _, agent := range installer.Agents() {
		if agent.HasStatusLine {
			withStatusLine = agent
		}
		if slices.Contains(names, agent.Name) || len(names) == 0 && agent.Found {
			chosen, statusLine = append(chosen, agent.Name), statusLine || agent.HasStatusLine
		} else if len(names) == 0 {
			absent = append(absent, agent.Name)
		}
	}
	if len(chosen) == 0 {
		return errors.New("no agent was found; name one to install it anyway: " + strings.Join(absent, ", "))
	}
	if options.StatusLine && !statusLine {
		return usagef("--status-line is for %s; run `agentlight install %s --status-line`", withStatusLine.Title, withStatusLine.Name)
	}
	var status error
	for _, name := range chosen {
		result, err := installer.Install(cmd.Context(), name, options)
		status = errors.Join(status, printResult(cmd, result, err, options))
	}
	if len(absent) > 0 {
		cmd.Printf("Not found: %s. Name one to install it anyway.\n", strings.Join(absent, ", "))
	}
	return endInstall(cmd, status, options)
}

// printResult reports on one agent, and returns exit status 1 for a failure.
func printResult(cmd *cobra.Command, r hookinstaller.Result, err error, options hookinstaller.Options) error {
	if err != nil {
		warn(cmd, fmt.Errorf("%s: %w", r.Title, err))
		return exitStatus(1)
	}
	printDone(cmd, r.Title+": "+r.Summary, options)
	if options.DryRun {
		printDiff(cmd, r.Diff)
	}
	printNotes(cmd, r.Notes)
	return nil
}

func printNotes(cmd *cobra.Command, notes []string) {
	for _, note := range notes {
		cmd.Println("  " + text.Clean(note, 2000))
	}
}

func printDone(cmd *cobra.Command, what string, options hookinstaller.Options) {
	cmd.Println(either(options.DryRun, "(dry run) ", "") + text.Clean(what, 2000))
}

// printDiff keeps the names in a config from steering a terminal.
func printDiff(cmd *cobra.Command, diff string) {
	if isTerminal(cmd.OutOrStdout()) {
		diff = strings.Map(func(r rune) rune {
			if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
				return r
			}
			return -1
		}, diff)
	}
	cmd.Print(diff)
}

func endInstall(cmd *cobra.Command, status error, options hookinstaller.Options) error {
	if options.DryRun {
		cmd.Println("This was a dry run: nothing was changed.")
	}
	return status
}

// withAgent fills an example in with the first agent, and the variable that moves its config.
func withAgent(example string) string {
	agent := hooks.Agents()[0]
	return strings.NewReplacer("AGENT", agent.Name, "VARIABLE", agent.Home.Env).Replace(example)
}

func hookedAgents() []string {
	var names []string
	for _, agent := range hooks.Agents() {
		names = append(names, agent.Name)
	}
	return names
}

func hookedAgentArgs(_ *cobra.Command, names []string) error {
	for _, name := range names {
		if !slices.Contains(hookedAgents(), name) {
			return fmt.Errorf("there are no hooks for %q; choose from %s.\nOther agents need no install: start them in tmux, or with `agentlight run`",
				name, strings.Join(hookedAgents(), ", "))
		}
	}
	return nil
}
