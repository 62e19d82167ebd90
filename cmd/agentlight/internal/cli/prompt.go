package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"agentlight/internal/terminal"
	"agentlight/statusd"
)

func promptCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "prompt SESSION TEXT", Short: "Give a session a prompt", GroupID: groupAnswer,
		Long: "Paste TEXT into a session's own pane and press Enter. A TEXT of - is read from\n" +
			"standard input. A session that waits for a decision takes no prompt.\n\n" + controlHelp,
		Args: cobra.MinimumNArgs(2), ValidArgsFunction: completeSession,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.needControl(cmd); err != nil {
				return err
			}
			text := strings.Join(args[1:], " ")
			if text == "-" {
				data, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), terminal.MaxPaste+1))
				if err != nil {
					return err
				}
				text = string(data)
			}
			if _, err := terminal.ParsePaste(text); err != nil {
				return usageError{err}
			}
			store := statusd.Open(a.dirs)
			session, err := findSession(store, args[0])
			if err != nil {
				return err
			}
			return offerJump(store.Prompt(cmd.Context(), session, text), session.ID)
		},
	}
}
