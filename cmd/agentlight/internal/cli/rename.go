package cli

import (
	"github.com/spf13/cobra"

	"agentlight/statusd"
)

func renameCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "rename SESSION ALIAS", Short: `Give a session a name; "" restores the project's`, GroupID: groupAnswer,
		Args: cobra.ExactArgs(2), ValidArgsFunction: completeSession,
		RunE: func(_ *cobra.Command, args []string) error {
			store := statusd.Open(a.dirs)
			session, err := findSession(store, args[0])
			if err != nil {
				return err
			}
			return store.Rename(session, args[1])
		},
	}
}
