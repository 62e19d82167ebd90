package cli

import (
	"context"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentlight/internal/status"
	"agentlight/statusd"
)

func statusCommand(a *app) *cobra.Command {
	var asJSON, watch, waybar bool
	cmd := &cobra.Command{
		Use: "status", Short: "List the sessions, most urgent first", GroupID: groupLight, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.settings(cmd)
			store := statusd.Open(a.dirs)
			show := func(s status.Snapshot) error { return printStatus(cmd, s, time.Now()) }
			if asJSON {
				show = func(s status.Snapshot) error { return printJSON(cmd, s) }
			} else if waybar {
				show = func(s status.Snapshot) error { return printStatusForWaybar(cmd, s) }
			}
			if !watch {
				debug.SetGCPercent(800) // the process is about to end
				snapshot, sweep, err := statusd.Look(store)
				defer sweep()
				if err != nil {
					return err
				}
				return show(snapshot)
			}
			ctx, stop := untilInterrupted(cmd)
			defer stop()
			if !asJSON && !waybar {
				return store.Watch(ctx, (&liveStatus{cmd: cmd}).show)
			}
			// Nobody reads any more once a write fails.
			ctx, fail := context.WithCancel(ctx)
			defer fail()
			return store.Watch(ctx, func(u statusd.Update) {
				if show(u.Snapshot) != nil {
					fail()
				}
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&watch, "watch", false, "print again after each change")
	cmd.Flags().BoolVar(&waybar, "waybar", false, "print for a custom module of waybar")
	cmd.MarkFlagsMutuallyExclusive("json", "waybar")
	return cmd
}

func printStatusForWaybar(cmd *cobra.Command, s status.Snapshot) error {
	if s.Light == status.Off {
		return printWaybar(cmd, "", "", "")
	}
	lines := []string{rollUp(s.Counts)}
	alike := 0
	for i, session := range s.Sessions {
		if session.Light == s.Light {
			alike++
		}
		if i < 20 {
			lines = append(lines, session.AgentName+" · "+place(session)+" · "+stateWords(session))
		}
	}
	return printWaybar(cmd, s.State.Glyph()+" "+strconv.Itoa(alike), strings.Join(lines, "\n"), string(s.Light))
}
