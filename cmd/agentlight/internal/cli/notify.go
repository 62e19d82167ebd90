package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"agentlight/internal/config"
	"agentlight/statusd"
)

func notifyCommand(a *app) *cobra.Command {
	set := func(use, short, key, value string) *cobra.Command {
		return &cobra.Command{
			Use: use, Short: short, Args: cobra.NoArgs,
			RunE: func(*cobra.Command, []string) error { return config.Set(a.dirs, key, value) },
		}
	}
	done := &cobra.Command{
		Use: "done on|off", Short: "Say whether a finished turn is worth an alert",
		ValidArgs: []string{"on", "off"}, Args: cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(_ *cobra.Command, args []string) error { return config.Set(a.dirs, "notify.done", args[0]) },
	}
	mute := &cobra.Command{
		Use: "mute DURATION", Short: "Quiet notifications, the pop-in and push for a while", Args: cobra.ExactArgs(1),
		Example: "  agentlight notify mute 90m", ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			until, err := quietUntil(args[0])
			if err == nil {
				err = statusd.Open(a.dirs).Mute(until)
			}
			if err == nil {
				cmd.Printf("Muted until %s. The light and the inbox carry on.\n", quietEnd(until))
			}
			return err
		},
	}
	unmute := &cobra.Command{
		Use: "unmute", Short: "End a mute", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return statusd.Open(a.dirs).Mute(time.Time{}) },
	}
	return parent("notify", "Switch, mute and test notifications", groupAlerts,
		set("on", "Show desktop notifications", "notify.enabled", "true"),
		set("off", "Show no desktop notifications", "notify.enabled", "false"),
		done, mute, unmute, notifyStatusCommand(a), notifyTestCommand(a), notifyTokenCommand())
}

// quietUntil reads the length of a mute or a snooze.
func quietUntil(value string) (time.Time, error) {
	span, err := config.ParseDuration(value)
	if err == nil && (span < time.Second || span > 30*24*time.Hour) {
		err = errors.New("use 1s to 30d")
	}
	if err != nil {
		return time.Time{}, usagef("cannot keep quiet for %q: %w", value, err)
	}
	return time.Now().Add(span), nil
}

func quietEnd(until time.Time) string { return until.Local().Format("Mon 2 Jan 15:04") }

func notifyTestCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "test", Short: "Send a test alert to the desktop and to each push service", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (failed error) {
			for _, result := range statusd.Open(a.dirs).TestAlerts(cmd.Context(), a.settings(cmd)) {
				if result.Err != nil {
					warn(cmd, fmt.Errorf("%s: %w", result.Channel, result.Err))
					failed = exitStatus(1)
				} else {
					cmd.Printf("%s: sent\n", result.Channel)
				}
			}
			return failed
		},
	}
}
