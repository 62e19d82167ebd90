package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"agentlight/cmd/agentlight/internal/panel"
)

func panelCommand(a *app) *cobra.Command {
	var options panel.Options
	var tab string
	cmd := &cobra.Command{
		Use: "panel", Short: "Watch and answer all agents in this terminal", GroupID: groupFirst, Args: cobra.NoArgs,
		Example: "  tmux bind-key a display-popup -E -w 90% -h 70% 'agentlight panel --popup'",
		RunE: func(cmd *cobra.Command, _ []string) error {
			options.Tab = slices.Index(panel.Tabs, strings.ToLower(tab))
			if options.Tab < 0 {
				return usagef("--tab is one of %s", strings.Join(panel.Tabs, ", "))
			}
			if !isTerminal(cmd.InOrStdin()) || !isTerminal(cmd.OutOrStdout()) {
				return errors.New("the panel needs a terminal; for a pipe, use `agentlight status --watch`")
			}
			ctx, stop := untilInterrupted(cmd)
			defer stop()
			return panel.Run(ctx, a.dirs, options)
		},
	}
	cmd.Flags().StringVar(&tab, "tab", panel.Tabs[0], "the tab to start on: "+strings.Join(panel.Tabs, ", "))
	cmd.Flags().BoolVar(&options.Popup, "popup", false, "quit after focusing an agent")
	_ = cmd.RegisterFlagCompletionFunc("tab", cobra.FixedCompletions(panel.Tabs, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}
