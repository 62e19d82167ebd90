package cli

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"agentlight/hookinstaller"
	"agentlight/internal/desktop"
	"agentlight/internal/paths"
	"agentlight/statusd"
	"agentlight/tray"
)

func demoCommand(*app) *cobra.Command {
	var pause time.Duration
	cmd := &cobra.Command{
		Use: "demo", Short: "Play a few made-up sessions, with no agent needed", GroupID: groupLight, Args: cobra.NoArgs,
		Long: "Play a few made-up sessions through the real hook, into a temporary folder.\nYour own sessions, settings and agents are not touched.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			hook, err := hookinstaller.BundledHook()
			if err != nil {
				return err
			}
			root, err := os.MkdirTemp("", "agentlight-demo-")
			if err != nil {
				return err
			}
			defer func() { _ = os.RemoveAll(root) }()
			dirs := paths.Under(root)
			if err := os.WriteFile(dirs.Settings(), []byte(demoSettings), 0o600); err != nil {
				return err
			}
			interrupted, stop := untilInterrupted(cmd)
			defer stop()
			ctx, end := context.WithCancel(interrupted)
			defer end()

			cmd.Println("Three made-up sessions follow." +
				either(desktop.HasDisplay(), " Watch the tray and the top of the screen, and hover over either.", ""))
			live := &liveStatus{cmd: cmd}
			options, played := trayOptions(live, false), make(chan error, 1)
			options.Show = func(u statusd.Update) {
				if !u.First {
					live.show(u)
					return
				}
				// Sessions that are there at the start would not pop in.
				go func() {
					played <- playDemo(ctx, hook, root, pause)
					end()
				}()
			}
			err = tray.Run(ctx, dirs, options)
			select {
			case playErr := <-played:
				err = errors.Join(err, playErr)
			default:
			}
			if err == nil {
				cmd.Println(asStarted("\nThat was the demo. For your own agents: `agentlight install`, then `agentlight`."))
			}
			return err
		},
	}
	cmd.Flags().DurationVar(&pause, "pause", 4*time.Second, "the time between two steps")
	return cmd
}
