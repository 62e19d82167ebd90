package cli

import (
	"context"
	"fmt"
	"io"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentlight/assets"
	"agentlight/internal/i18n"
	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/statusd"
)

func statusCommand(a *app) *cobra.Command {
	var asJSON, watch, waybar bool
	cmd := &cobra.Command{
		Use: "status", Short: "List the sessions, most urgent first", GroupID: groupFirst, Args: cobra.NoArgs,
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
				snapshot, sweep, err := store.Look()
				defer sweep()
				if err != nil {
					return err
				}
				return show(snapshot)
			}
			ctx, stop := untilInterrupted(cmd)
			defer stop()
			onReaderGone(cmd.OutOrStdout(), stop)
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
	var lines []string
	sign := ""
	for _, problem := range s.Problems {
		lines = append(lines, problem.Message)
	}
	if s.InDoubt() {
		sign = "⚠"
	}
	if s.Light == status.Off {
		return printWaybar(cmd, sign, strings.Join(lines, "\n"), "")
	}
	lines = append(lines, rollUp(s.Counts))
	alike := 0
	for i, session := range s.Sessions {
		if session.Light == s.Light {
			alike++
		}
		if i < 20 {
			lines = append(lines, session.Summary())
		}
	}
	return printWaybar(cmd, strings.TrimSpace(s.State.Glyph()+" "+strconv.Itoa(alike)+" "+sign), strings.Join(lines, "\n"), string(s.Light))
}

func printStatus(cmd *cobra.Command, s status.Snapshot, now time.Time) error {
	_, err := io.WriteString(cmd.OutOrStdout(),
		statusText(s, colourful(cmd), "FOR", func(t time.Time) string { return text.Span(now.Sub(t)) }))
	return err
}

func statusText(s status.Snapshot, colour bool, timeHeading string, when func(time.Time) string) string {
	var out strings.Builder
	if len(s.Sessions) == 0 {
		out.WriteString("No sessions. Start an agent; if it does not show up, run `agentlight doctor`.\n")
	} else {
		rows := [][]string{{"STATE", "NAME", "AGENT", timeHeading, "ID", "DETAIL"}}
		for _, session := range s.Sessions {
			state := session.State.Glyph() + " " + string(session.State) + session.DoubtMark()
			if colour {
				state = lightColours[session.Light] + state + "\x1b[0m"
			}
			rows = append(rows, []string{state, session.Place(), session.AgentName, when(session.Since), session.ID, session.Notes()})
		}
		out.WriteString(rollUp(s.Counts) + "\n\n")
		_ = printTable(&out, rows) // a Builder does not fail
	}
	for _, host := range s.Hosts {
		if host.Problem != "" {
			fmt.Fprintf(&out, "%s is lost: %s\n", text.Clean(host.Name, 80), text.Clean(host.Problem, 200))
		}
	}
	for _, problem := range s.Problems {
		fmt.Fprintf(&out, "Problem with %s: %s\n", problem.Source, problem.Message)
	}
	return out.String()
}

// Yellow is a background, since yellow text cannot be read on a white terminal.
var lightColours = map[status.Light]string{
	status.Waiting: "\x1b[30;43m", status.Working: "\x1b[32m", status.Stopped: "\x1b[31m", status.Off: "\x1b[2m",
}

// rollUp is in English, like all that commands print.
func rollUp(c status.Counts) string { return c.RollUp(i18n.For(assets.Words)) }
