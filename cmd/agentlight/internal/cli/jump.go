package cli

import (
	"github.com/spf13/cobra"

	"agentlight/internal/status"
	"agentlight/statusd"
)

func jumpCommand(a *app) *cobra.Command {
	var anyUnseen, back bool
	cmd := &cobra.Command{
		Use: "jump [SESSION]", Short: "Go to a session's pane, or to the next waiting agent", GroupID: groupAnswer,
		Long: "Focus a session's pane and raise its window.\n\n" +
			"With no SESSION, go to the agent that has waited longest, and on each further\n" +
			"jump to the next, wrapping round. With --any, unseen stops follow once no\n" +
			"request is left. That is the one to bind to a key.",
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: completeSession,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			store := statusd.Open(a.dirs)
			var session status.Session
			switch {
			case anyUnseen && back, len(args) > 0 && (anyUnseen || back):
				return usagef("give only one of SESSION, --any and --back")
			case back:
				return a.do(cmd, status.Action{Verb: status.DoJumpBack})
			case anyUnseen:
				session, err = store.NextUnseen()
			case len(args) == 0:
				session, err = store.NextWaiting()
			default:
				session, err = a.findSession(args[0])
			}
			if err != nil {
				return err
			}
			return a.do(cmd, session.Action(status.DoJump))
		},
	}
	cmd.Flags().BoolVar(&anyUnseen, "any", false, "go to the next request, or else to the next unseen stop")
	cmd.Flags().BoolVar(&back, "back", false, "return to where the last jump started")
	return cmd
}
