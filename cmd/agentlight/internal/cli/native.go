package cli

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"agentlight/internal/desktop"
	"agentlight/internal/desktop/helper"
	"agentlight/internal/desktop/login"
	"agentlight/internal/paths"
	"agentlight/statusd"
)

// startedByMacOS is true for what launchd starts, which is also the parent of what Finder starts.
func startedByMacOS() bool { return runtime.GOOS == "darwin" && os.Getppid() == 1 }

// settleIn fits the process to the way in which macOS or Windows has started it.
func settleIn() {
	cobra.MousetrapHelpText = "" // a double click on Windows should start the tray
	helper.Available = true
	if startedByMacOS() {
		home, _ := os.UserHomeDir()
		_ = os.Setenv("PATH", login.WidenPath(os.Getenv("PATH"), home))
		debug.SetTraceback("crash") // launchd starts again only what a signal has ended
	}
}

// openedAsApp has macOS start the tray, and reports whether that runs now.
func openedAsApp(cmd *cobra.Command, dirs paths.Dirs) bool {
	self, _ := os.Executable()
	program := login.InsideBundle(self)
	if program == "" || startedByMacOS() || !desktop.HasDisplay() || statusd.Open(dirs).Running() || startTrayApart(cmd.Context(), dirs, program) != nil {
		return false
	}
	cmd.Println(asStarted("The light is on. Quit in its menu, or `agentlight quit`, ends it."))
	return true
}

func desktopHelperCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use: helper.Verb, Short: "Make one kind of call into the system for the tray", Hidden: true, Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return helper.Run(args[0], args[1:], cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}
