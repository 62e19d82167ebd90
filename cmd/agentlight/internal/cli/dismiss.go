package cli

import (
	"github.com/spf13/cobra"

	"agentlight/internal/status"
)

func dismissCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "dismiss SESSION", Short: "Hide a session until its state or episode changes", GroupID: groupAlerts,
		Args: cobra.ExactArgs(1), ValidArgsFunction: completeSession,
		RunE: func(cmd *cobra.Command, args []string) error {
			session, err := a.findSession(args[0])
			if err == nil {
				err = a.do(cmd, session.Action(status.DoDismiss))
			}
			if err == nil {
				cmd.Printf("Dismissed %s. It comes back when its state changes.\n", session.ID)
			}
			return err
		},
	}
}
