package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"agentlight/hookinstaller/setup"
	"agentlight/internal/desktop"
	"agentlight/internal/paths"
	"agentlight/internal/status"
	"agentlight/internal/watch"
	"agentlight/statusd"
	"agentlight/tray"
)

func trayCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "tray", Short: "Show the light in the tray (the default command)", GroupID: groupLight, Args: cobra.NoArgs,
		Long: "Run the daemon with its tray icon and pop-in, until Quit in the menu or Ctrl+C.\n" +
			"It asks nothing and stays in the foreground. On a desktop it runs on when the terminal\n" +
			"is closed. With no desktop, the sessions are shown live in the terminal.",
		RunE: func(cmd *cobra.Command, _ []string) error { return a.runTray(cmd) },
	}
}

// startPlainly is agentlight with no command.
func (a *app) startPlainly(cmd *cobra.Command) error {
	if canAsk(cmd) && setup.New(a.dirs).IsFirstStart() {
		err := a.setUp(cmd, false)
		// A step that failed has said so, and the live status works without it.
		if desktop.HasDisplay() || errors.Is(err, errUnanswered) || statusd.Open(a.dirs).Running() {
			return err
		}
	} else if openedAsApp(cmd, a.dirs) {
		return nil
	}
	return a.runTray(cmd)
}

// placeIsTaken reports whether a tray or daemon runs. It first ends a tray whose desktop is gone.
func placeIsTaken(ctx context.Context, dirs paths.Dirs) bool {
	return statusd.Open(dirs).Running() && (!desktop.HasDisplay() || !statusd.EndStrandedTray(ctx, dirs))
}

func (a *app) runTray(cmd *cobra.Command) error {
	if placeIsTaken(cmd.Context(), a.dirs) {
		if desktop.HasDisplay() && a.do(cmd, status.Action{Verb: status.DoShow}) == nil {
			return fmt.Errorf("%w, and has opened its list", statusd.ErrRunning)
		}
		return statusd.WhyTaken(cmd.Context(), a.dirs)
	}
	outliveOutput()
	// The tray runs all day and does little. Every processor that Go may
	// use keeps memory of its own.
	runtime.GOMAXPROCS(min(runtime.GOMAXPROCS(0), 2))
	untilEnded := untilInterrupted
	if desktop.HasDisplay() {
		untilEnded = outliveTerminal
	}
	ctx, stop := untilEnded(cmd)
	defer stop()
	options := trayOptions(&liveStatus{cmd: cmd}, true)
	options.Offer = func() bool { return askOnce(a.dirs, askedHooks) }
	options.OfferExtension = func() bool { return askOnce(a.dirs, askedGNOME) }
	options.Doctor = func() []byte { return doctorsFindings(ctx, a) }
	return tray.Run(ctx, a.dirs, options)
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
