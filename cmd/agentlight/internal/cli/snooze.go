package cli

import (
	"time"

	"agentlight/internal/status"

	"github.com/spf13/cobra"
)

func snoozeCommand(a *app) *cobra.Command {
	var wake bool
	cmd := &cobra.Command{
		Use: "snooze SESSION DURATION|--clear", Short: "Quiet one session's alerts for a while", GroupID: groupAlerts,
		Example: "  agentlight snooze api 30m", Args: cobra.RangeArgs(1, 2), ValidArgsFunction: completeSession,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var until time.Time
			if wake == (len(args) == 2) {
				return usagef("give a duration, such as 30m, or else --clear")
			} else if !wake {
				until, err = quietUntil(args[1])
				if err != nil {
					return err
				}
			}
			session, err := a.findSession(args[0])
			if err == nil {
				err = a.do(cmd, session.Action(status.DoSnooze).WithEnd(until))
			}
			if err == nil && !wake {
				cmd.Printf("Snoozed %s until %s.\n", session.ID, quietEnd(until))
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&wake, "clear", false, "end the snooze")
	return cmd
}
