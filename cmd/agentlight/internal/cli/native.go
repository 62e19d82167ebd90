package cli

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"agentlight/internal/desktop"
	"agentlight/internal/desktop/helper"
	"agentlight/internal/desktop/login"
	"agentlight/internal/paths"
	"agentlight/internal/retry"
	"agentlight/internal/subprocess"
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

// openedAsApp has macOS start the tray, and reports whether that runs now. macOS files the icon of a
// program that a terminal started under the terminal's own switch for the menu bar, and keeps it there.
func openedAsApp(cmd *cobra.Command, dirs paths.Dirs, asked bool) bool {
	self, _ := os.Executable()
	program := login.InsideBundle(self)
	if program == "" || startedByMacOS() || !desktop.HasDisplay() {
		return false
	}
	if asked { // the app has no terminal, and would offer the hooks again
		askOnce(dirs, func(o *offers) *bool { return &o.AskedHooks })
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), 10*time.Second)
	defer cancel()
	app := filepath.Join(program, "..", "..", "..")
	if subprocess.Run(subprocess.Brief(ctx, "/usr/bin/open", "-n", app, "--args", "tray")) != nil {
		return false
	}
	for !statusd.Open(dirs).Running() {
		if !retry.Sleep(ctx, 50*time.Millisecond) {
			return false
		}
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
