package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/statusd"
)

// explanation is one session in `explain --json`.
type explanation struct {
	status.Session
	Decisions []statusd.Decision `json:"decisions"`
}

func explainCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "explain [SESSION]", Short: "Say why a session has its state, and what was decided lately",
		GroupID: groupLight, Args: cobra.MaximumNArgs(1), ValidArgsFunction: completeSession,
		RunE: func(cmd *cobra.Command, args []string) error {
			store := statusd.Open(a.dirs)
			snapshot, sweep, err := store.Look()
			defer sweep()
			if err != nil {
				return err
			}
			sessions, recent := snapshot.Sessions, 5
			if len(args) == 1 {
				session, err := snapshot.Find(args[0])
				if err != nil {
					return err
				}
				sessions, recent = []status.Session{session}, 20
			}
			explained := explain(sessions, store.Decisions(), recent)
			if asJSON {
				return printJSON(cmd, map[string]any{"version": 1, "sessions": explained})
			}
			if len(explained) == 0 {
				return printStatus(cmd, snapshot, time.Now())
			}
			pages := make([]string, len(explained))
			for i, e := range explained {
				pages[i] = e.text(time.Now())
			}
			if !store.Running() {
				pages = append(pages, "Decisions are logged only while the tray or the daemon runs.\n")
			}
			cmd.Print(strings.Join(pages, "\n"))
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func explain(sessions []status.Session, decisions []statusd.Decision, recent int) []explanation {
	bySession := map[string][]statusd.Decision{}
	slices.SortStableFunc(decisions, func(a, b statusd.Decision) int { return a.Time.Compare(b.Time) })
	for _, d := range decisions {
		bySession[d.Session] = append(bySession[d.Session], d)
	}
	explained := make([]explanation, len(sessions))
	for i, session := range sessions {
		own := bySession[session.ID]
		explained[i] = explanation{session, append([]statusd.Decision{}, own[max(len(own)-recent, 0):]...)}
	}
	return explained
}

func (e explanation) text(now time.Time) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s · %s (%s)\n", e.Place(), e.AgentName, e.ID)
	state, source := fmt.Sprintf("%s for %s", e.State, text.Span(now.Sub(e.Since))), string(e.Source)
	if more := e.Notes(); more != "" {
		state += " (" + more + ")"
	}
	if e.Rule != "" {
		source += ", rule " + e.Rule
	}
	rows := [][]string{{"  state", state}, {"  source", source}, {"  why", e.Why}}
	if e.Cwd != "" {
		rows = append(rows, []string{"  folder", text.Clean(e.Cwd, 200)})
	}
	if e.PID != 0 {
		rows = append(rows, []string{"  pid", fmt.Sprint(e.PID)})
	}
	_ = printTable(&out, rows) // a Builder does not fail
	rows = nil
	for _, d := range e.Decisions {
		rows = append(rows, []string{
			"  " + d.Time.Local().Format(time.TimeOnly), text.Clean(d.Topic, 20), text.Clean(d.Outcome, 40), text.Clean(d.Why, 200),
		})
	}
	if len(rows) > 0 {
		out.WriteString("Recent decisions:\n")
		_ = printTable(&out, rows)
	}
	return out.String()
}
