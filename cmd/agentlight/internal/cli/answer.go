package cli

import (
	"regexp"

	"github.com/spf13/cobra"

	"agentlight/internal/status"
)

func answerCommand(a *app) *cobra.Command {
	var episode string
	cmd := &cobra.Command{
		Use: "answer SESSION allow|deny|N --episode ID", Short: "Answer one request, or pick a question's option", GroupID: groupAnswer,
		Long: "Answer the request that `agentlight peek` printed. It needs answers.enabled and a running\n" +
			"tray or daemon, and no agent may call it.\n\n" + controlHelp,
		Args: cobra.ExactArgs(2), ValidArgsFunction: completeAnswer,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !regexp.MustCompile(`^(allow|deny|[1-9])$`).MatchString(args[1]) {
				return usagef("%q is no answer; use allow, deny or an option's number", args[1])
			}
			session, err := a.findSession(args[0])
			if err != nil {
				return err
			}
			return a.do(cmd, status.Action{Verb: status.DoAnswer, Session: session.ID, Episode: episode, Answer: args[1]})
		},
	}
	cmd.Flags().StringVar(&episode, "episode", "", "the request that you read, as peek gives it")
	_ = cmd.MarkFlagRequired("episode")
	return cmd
}

func completeAnswer(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) == 1 {
		return []cobra.Completion{status.Allow, status.Deny}, cobra.ShellCompDirectiveNoFileComp
	}
	return completeSession(cmd, args, typed)
}
