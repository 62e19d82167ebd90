package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"agentlight/internal/status"
	"agentlight/internal/terminal"
	"agentlight/internal/text/saved"
)

func promptCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "prompt SESSION TEXT", Short: "Give a session a prompt", GroupID: groupAnswer,
		Long: "Type TEXT into a session's empty input line, and submit it. A TEXT of - is read from\n" +
			"standard input. It is refused while a dialog, a menu or a draft is in the way.\n\n" + controlHelp,
		Args: cobra.MinimumNArgs(2), ValidArgsFunction: completeSession,
		RunE: func(cmd *cobra.Command, args []string) error {
			text := strings.Join(args[1:], " ")
			if text == "-" {
				data, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), terminal.MaxPaste+1))
				if err != nil {
					return err
				}
				if len(data) <= terminal.MaxPaste { // a longer one was cut, and is refused below
					if data, err = saved.Text(data); err != nil {
						return usageError{err}
					}
				}
				text = string(data)
			}
			if _, err := terminal.ParsePaste(text); err != nil {
				return usageError{err}
			}
			session, err := a.findSession(args[0])
			if err != nil {
				return err
			}
			return offerJump(a.do(cmd, session.Action(status.DoPrompt).WithText(text)), session.ID)
		},
	}
}
