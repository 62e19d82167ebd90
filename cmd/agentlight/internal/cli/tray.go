package cli

import (
	"bytes"
	"context"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"agentlight/internal/desktop"
	"agentlight/internal/status"
	"agentlight/internal/watch"
	"agentlight/statusd"
	"agentlight/tray"
)

func trayCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "tray", Short: "Show the light in the tray (the default command)", GroupID: groupLight, Args: cobra.NoArgs,
		Long: "Run the daemon with its tray icon and pop-in, until Quit in the menu or Ctrl+C.\n" +
			"With no desktop, the sessions are shown live in the terminal.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if statusd.Open(a.dirs).Running() && (!desktop.HasDisplay() || !statusd.EndStrandedTray(cmd.Context(), a.dirs)) {
				if desktop.HasDisplay() && a.do(cmd, status.Action{Verb: status.DoShow}) == nil {
					return fmt.Errorf("%w, and has opened its list", statusd.ErrRunning)
				}
				return statusd.ErrRunning
			}
			asked := offerSetUp(cmd, a.dirs)
			if !cmd.HasParent() && openedAsApp(cmd, a.dirs, asked) {
				return nil
			}
			outliveOutput()
			// The tray runs all day and does little. Every processor that Go may
			// use keeps memory of its own.
			runtime.GOMAXPROCS(min(runtime.GOMAXPROCS(0), 2))
			ctx, stop := untilInterrupted(cmd)
			defer stop()
			options := trayOptions(&liveStatus{cmd: cmd}, true)
			options.Offer = func() bool { return askOnce(a.dirs, func(o *offers) *bool { return &o.AskedHooks }) && !asked }
			options.OfferExtension = func() bool { return askOnce(a.dirs, askedGNOME) }
			options.Doctor = func() []byte { return doctorsFindings(ctx, a) }
			return tray.Run(ctx, a.dirs, options)
		},
	}
}

func trayOptions(live *liveStatus, setUp bool) tray.Options {
	cmd := live.cmd
	// A terminal under Ctrl+S must not hold up the tray.
	options, show := tray.Options{SetUp: setUp, Warn: watch.Detach(64, live.warn)}, watch.Detach(1, live.show)
	switch has := desktop.Probe(); {
	case has.Tray != nil && has.Display != nil:
		cmd.PrintErrln("There is no desktop here, so the sessions are shown below. Ctrl+C ends it.")
		options.Show = show
	case has.Bus != nil:
		options.Show = show
	case isTerminal(cmd.OutOrStdout()):
		cmd.Println("The light is on. Quit in its menu, or Ctrl+C, ends it.")
	}
	return options
}

// doctorsFindings returns what `agentlight doctor` prints.
func doctorsFindings(ctx context.Context, a *app) []byte {
	var findings bytes.Buffer
	doctor := doctorCommand(a)
	doctor.SetContext(ctx)
	doctor.SetOut(&findings)
	doctor.SetErr(&findings)
	_ = doctor.RunE(doctor, nil) // it fails when it has found a fault, which it prints
	return findings.Bytes()
}

func showCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "show", Short: "Open the pop-in's list of sessions, with the keyboard in it", GroupID: groupLight, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.do(cmd, status.Action{Verb: status.DoShow}) },
	}
}

func popInCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use: tray.PopInCommand, Short: "Draw one pop-in for the tray", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return tray.PopIn(cmd.InOrStdin(), cmd.OutOrStdout()) },
	}
}
