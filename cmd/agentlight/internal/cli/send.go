package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agentlight/internal/status"
	"agentlight/internal/terminal"
	"agentlight/statusd"
)

func sendCommand(a *app) *cobra.Command {
	var key, episode string
	cmd := &cobra.Command{
		Use: "send SESSION --key KEY", Short: "Press a key in a session's pane", GroupID: groupAnswer,
		Long: "Press a key in a session's own pane, wherever the focus is.\n\n" + controlHelp,
		Args: cobra.ExactArgs(1), ValidArgsFunction: completeSession,
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := terminal.ParseKey(key); err != nil {
				return usageError{err}
			}
			session, err := a.findSession(args[0])
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("episode") {
				session.Episode = episode
			}
			return offerJump(a.do(cmd, session.Action(status.DoSend).WithText(key)), session.ID)
		},
	}
	cmd.Flags().StringVar(&key, "key", "", "one character, or "+strings.Join(terminal.KeyNames, ", "))
	cmd.Flags().StringVar(&episode, "episode", "", "send only while the session has this episode, as status --json gives it")
	_ = cmd.MarkFlagRequired("key")
	_ = cmd.RegisterFlagCompletionFunc("key", cobra.FixedCompletions(terminal.KeyNames, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

const controlHelp = "It is refused until `agentlight config set control.enabled true`, because one\n" +
	"agent could use it to answer another's dialog."

func offerJump(err error, id string) error {
	if errors.Is(err, statusd.ErrNoChannel) {
		return fmt.Errorf("%w\nTo go there instead: agentlight jump %s", err, id)
	}
	return err
}
