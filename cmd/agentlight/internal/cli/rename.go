package cli

import (
	"github.com/spf13/cobra"

	"agentlight/internal/status"
)

func renameCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "rename SESSION ALIAS", Short: `Give a session a name; "" restores the project's`, GroupID: groupAnswer,
		Args: cobra.ExactArgs(2), ValidArgsFunction: completeSession,
		RunE: func(cmd *cobra.Command, args []string) error {
			session, err := a.findSession(args[0])
			if err != nil {
				return err
			}
			return a.do(cmd, session.Action(status.DoRename).WithText(args[1]))
		},
	}
}
