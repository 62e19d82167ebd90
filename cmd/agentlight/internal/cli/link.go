package cli

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentlight/statusd"
)

func linkCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "link", Short: "Serve another machine on standard input and output", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if term.IsTerminal(int(os.Stdin.Fd())) || term.IsTerminal(int(os.Stdout.Fd())) {
				return errors.New("`agentlight link` is run by another machine, and needs pipes, not a terminal\nThere, run: agentlight remote add HOST")
			}
			signal.Ignore(syscall.SIGPIPE) // a lost caller must leave the time to clean up
			ctx, stop := untilInterrupted(cmd)
			defer stop()
			return statusd.ServeLink(ctx, a.dirs, cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}
