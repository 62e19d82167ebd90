package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentlight/internal/status"
	"agentlight/internal/terminal"
	"agentlight/statusd"
)

// deafDialog is how long a new dialog may ignore answers, so that a person's
// typing cannot approve it. Only a script is that quick on purpose.
const deafDialog = time.Second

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
			if err := a.needControl(cmd); err != nil {
				return err
			}
			store := statusd.Open(a.dirs)
			session, err := findSession(store, args[0])
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("episode") && session.Episode != episode {
				return fmt.Errorf("nothing was sent to %s: that request or stop is over", session.Name)
			}
			if session.State == status.AwaitingInput {
				time.Sleep(min(deafDialog, time.Until(session.Since.Add(deafDialog))))
			}
			return offerJump(store.Send(cmd.Context(), session, key), session.ID)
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

// needControl guards the commands that act on agents for a script.
func (a *app) needControl(cmd *cobra.Command) error {
	if a.settings(cmd).Control.Enabled {
		return nil
	}
	return fmt.Errorf("%s is turned off, because one agent could use it to steer another\n"+
		"To allow it: agentlight config set control.enabled true", cmd.Name())
}

func offerJump(err error, id string) error {
	if errors.Is(err, statusd.ErrNoChannel) {
		return fmt.Errorf("%w\nTo go there instead: agentlight jump %s", err, id)
	}
	return err
}
