package cli

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"agentlight/internal/desktop/helper"
	"agentlight/internal/desktop/login"
)

// settleIn fits the process to the way in which macOS or Windows has started it.
func settleIn() {
	cobra.MousetrapHelpText = "" // a double click on Windows should start the tray
	helper.Available = true
	const launchd = 1 // which is also the parent of what Finder starts
	if runtime.GOOS == "darwin" && os.Getppid() == launchd {
		home, _ := os.UserHomeDir()
		_ = os.Setenv("PATH", login.WidenPath(os.Getenv("PATH"), home))
		debug.SetTraceback("crash") // launchd starts again only what a signal has ended
	}
}

func desktopHelperCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use: helper.Verb, Short: "Make one kind of call into the system for the tray", Hidden: true, Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return helper.Run(args[0], args[1:], cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}
