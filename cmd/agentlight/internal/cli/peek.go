package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agentlight/internal/status"
	"agentlight/statusd"
)

// peeked is the document of `peek --json`.
type peeked struct {
	Version int          `json:"version"`
	State   status.State `json:"state"`
	status.Card
}

func peekCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "peek SESSION", Short: "Print what a session asks or last said, or else the end of its pane", GroupID: groupAnswer,
		Args: cobra.ExactArgs(1), ValidArgsFunction: completeSession,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !a.settings(cmd).Details.Enabled {
				return errors.New("details are turned off\nTo show them: agentlight config set details.enabled true")
			}
			session, err := a.findSession(args[0])
			if err != nil {
				return err
			}
			d, err := statusd.Connect(a.dirs).Card(cmd.Context(), session.Query(status.AskedOrPane))
			if err != nil {
				return err
			}
			if asJSON {
				d.Lines = nil // text has them
				return printJSON(cmd, peeked{1, session.State, d})
			}
			cmd.Print(peekText(session, d))
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func answersOf(card status.Card) string {
	answers := card.Answers
	if card.TakesChoices && len(answers) == 0 {
		answers = []string{"one for each question"}
	}
	return strings.Join(answers, ", ")
}

func peekText(s status.Session, d status.Card) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s · %s (%s)\n", s.Place(), s.AgentName, s.ID)
	var rows [][]string
	for _, fact := range [][2]string{
		{"title", d.Title}, {"state", strings.TrimSpace(string(s.State) + "  " + s.Notes())}, {"episode", d.Episode},
		{"answers", answersOf(d)}, {status.AllowSession, d.GrantsInWords()},
	} {
		if fact[1] != "" {
			rows = append(rows, []string{"  " + fact[0], fact[1]})
		}
	}
	_ = printTable(&out, rows) // a Builder does not fail
	switch {
	case d.Form == status.FormReply:
		out.WriteString("It said:\n")
	case d.Source == status.FromScreen:
		out.WriteString("The end of its pane:\n")
	case d.Whole:
		out.WriteString("It asks:\n")
	case d.Source != "":
		out.WriteString("A part of what it asks; open it for the rest:\n")
	case s.Host != "" && d.NoRoute != "" && s.State != status.AwaitingInput:
		out.WriteString("Nothing of it can be shown: " + d.NoRoute + ".\n")
	case s.State == status.AwaitingInput && s.Host == "":
		out.WriteString("What it asks is not known: no hook told a running daemon, and its pane cannot be read.\n")
	}
	if d.Text != "" {
		out.WriteString("  " + strings.ReplaceAll(d.Text, "\n", "\n  ") + "\n")
	}
	if d.Others > 0 {
		fmt.Fprintf(&out, "Its other open requests: %d.\n", d.Others)
	}
	if d.NoRoute != "" && s.State == status.AwaitingInput {
		fmt.Fprintf(&out, "No answer from here: %s.\n", d.NoRoute)
	}
	return out.String()
}
