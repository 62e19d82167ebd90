package cli

import (
	"github.com/spf13/cobra"

	"agentlight/internal/status"
	"agentlight/statusd"
)

func jumpCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "jump [SESSION]", Short: "Go to a session's pane, or to the next waiting agent", GroupID: groupAnswer,
		Long: "Focus a session's pane and raise its window.\n\n" +
			"With no SESSION, go to the agent that has waited longest, and on each further\n" +
			"jump to the next, wrapping round. That is meant for a hotkey.",
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: completeSession,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			store := statusd.Open(a.dirs)
			var session status.Session
			if len(args) == 0 {
				session, err = store.NextWaiting()
			} else {
				session, err = findSession(store, args[0])
			}
			if err != nil {
				return err
			}
			return store.Jump(cmd.Context(), session)
		},
	}
}
