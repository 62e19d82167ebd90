package cli

import (
	"github.com/spf13/cobra"

	"agentlight/statusd"
)

func daemonCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "daemon", Short: "Run without any window: screen rules, inbox, notifications and remotes",
		GroupID: groupLight, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			outliveOutput()
			ctx, stop := untilInterrupted(cmd)
			defer stop()
			return statusd.NewDaemon(a.dirs).Serve(ctx, statusd.Surface{
				Show: func(u statusd.Update) {
					if u.First {
						cmd.PrintErrln("agentlight: the daemon is running; `agentlight status` lists the sessions")
					}
				},
				Warn: func(err error) { warn(cmd, err) },
			})
		},
	}
}

func quitCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "quit", Short: "End the tray or the daemon", GroupID: groupLight, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ran, err := statusd.Quit(cmd.Context(), a.dirs)
			if !ran {
				cmd.Println("agentlight is not running.")
			}
			return err
		},
	}
}
