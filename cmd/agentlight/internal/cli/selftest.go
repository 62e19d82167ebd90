package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"agentlight/cmd/agentlight/internal/selftest"
	"agentlight/internal/text"
)

// selftestReport is the output of `selftest --json`.
type selftestReport struct {
	Version int              `json:"version"`
	OK      bool             `json:"ok"`
	Program string           `json:"program"`
	System  string           `json:"system"`
	Checks  []selftest.Check `json:"checks"`
}

func selftestCommand(*app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "selftest", Short: "Try agentlight on this system, and print a report to paste", GroupID: groupSetUp, Args: cobra.NoArgs,
		Long: "Try processes, files, hooks, tray, pop-in, notification, jump and rest in a scratch home.\n" +
			"It takes under a minute, and shows a light, a pill, a notification and two small windows.\n" +
			"The report holds no private path. It exits with 1 if a check has failed.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilInterrupted(cmd)
			defer stop()
			if isTerminal(cmd.ErrOrStderr()) {
				cmd.PrintErrln("This takes under a minute. Please leave mouse and keyboard alone meanwhile.")
			}
			system := strings.TrimSpace(selftest.System() + " " + os.Getenv("XDG_CURRENT_DESKTOP") + " " + os.Getenv("XDG_SESSION_TYPE"))
			checks, err := selftest.Run(ctx)
			if err != nil {
				return err
			}
			report := selftestReport{Version: 1, Program: version(), System: text.Clean(system, 100), Checks: checks}
			report.OK = !slices.ContainsFunc(checks, func(c selftest.Check) bool { return c.Status == selftest.Failed })
			if asJSON {
				err = printJSON(cmd, report)
			} else {
				report.print(cmd)
			}
			if err == nil && !report.OK {
				return exitStatus(1)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// print gives each check a line with what passed, and each other step one below it.
func (r selftestReport) print(cmd *cobra.Command) {
	cmd.Printf("agentlight %s on %s\n", r.Program, r.System)
	for _, check := range r.Checks {
		var passed []string
		others := ""
		for _, step := range check.Steps {
			if step.Status == selftest.OK {
				passed = append(passed, step.Name+either(step.Detail != "", " ("+step.Detail+")", ""))
			} else {
				others += fmt.Sprintf("%22s%s %s: %s\n", "", step.Status, step.Name, step.Detail)
			}
		}
		cmd.Print(strings.TrimSpace(fmt.Sprintf("%-8s%-14s%s", check.Status, check.Name, strings.Join(passed, ", "))), "\n", others)
	}
}

func selftestPartCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: selftest.PartCommand, Short: "Play one part for selftest", Hidden: true, Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return selftest.Play(cmd.Context(), args[0], a.dirs, cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}
