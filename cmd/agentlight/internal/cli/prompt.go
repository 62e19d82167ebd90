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
		Long: "Give a session its next prompt. A TEXT of - is read from standard input. Some agents take\n" +
			"it directly after a turn. For any other it is typed into the empty input line, and is\n" +
			"refused while a dialog, a menu or a draft is in the way.\n\n" + controlHelp,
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
