package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentlight/internal/status"
	"agentlight/internal/text"
)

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
		rows := [][]string{{"STATE", "AGENT", "PROJECT", timeHeading, "ID", "DETAIL"}}
		for _, session := range s.Sessions {
			state := session.State.Glyph() + " " + string(session.State)
			if colour {
				state = lightColours[session.Light] + state + "\x1b[0m"
			}
			rows = append(rows, []string{state, session.AgentName, place(session), when(session.Since), session.ID, detail(session)})
		}
		out.WriteString(rollUp(s.Counts) + "\n\n")
		_ = printTable(&out, rows) // a Builder does not fail
	}
	for _, host := range s.Hosts {
		if host.Problem != "" {
			fmt.Fprintf(&out, "%s is lost: %s\n", text.Clean(host.Name, 80), text.Clean(host.Problem, 200))
		}
	}
	return out.String()
}

// Yellow is a background, since yellow text cannot be read on a white terminal.
var lightColours = map[status.Light]string{
	status.Waiting: "\x1b[30;43m", status.Working: "\x1b[32m", status.Stopped: "\x1b[31m", status.Off: "\x1b[2m",
}

func stateWords(s status.Session) string {
	if s.State == status.AwaitingInput {
		return "needs you"
	}
	return string(s.State)
}

func place(s status.Session) string {
	if s.Host != "" {
		return s.Name() + " @" + s.Host
	}
	return s.Name()
}

func detail(s status.Session) string {
	var parts []string
	add := func(when bool, part string) {
		if when {
			parts = append(parts, part)
		}
	}
	add(s.Kind != "", string(s.Kind))
	add(s.Tool != "", s.Tool)
	add(!s.ResetsAt.IsZero(), "resets "+s.ResetsAt.Local().Format("Mon 15:04"))
	add(s.State.Light() == status.Stopped && s.RanSeconds > 0, "ran "+text.Span(time.Duration(s.RanSeconds)*time.Second))
	add(s.Seen, "seen")
	add(!s.SnoozedUntil.IsZero(), "snoozed")
	add(s.Headless, "headless")
	return strings.Join(parts, ", ")
}

func rollUp(c status.Counts) string {
	needs := "need you"
	if c.Waiting == 1 {
		needs = "needs you"
	}
	var parts []string
	for _, part := range []struct {
		count int
		words string
	}{{c.Waiting, needs}, {c.Limited, "limited"}, {c.Error, "failed"}, {c.Working, "working"}, {c.Done, "done"}, {c.Idle, "idle"}} {
		if part.count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", part.count, part.words))
		}
	}
	return strings.Join(parts, " · ")
}
