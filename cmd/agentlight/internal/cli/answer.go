package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"agentlight/internal/status"
)

var wordAnswers = []string{status.Allow, status.AllowSession, status.Deny}

func answerCommand(a *app) *cobra.Command {
	var episode, message string
	cmd := &cobra.Command{
		Use: "answer SESSION allow|allow-session|deny|CHOICE… --episode ID", Short: "Answer one request, a plan or its questions", GroupID: groupAnswer,
		Long: "Answer the request that `agentlight peek` printed. Give one CHOICE for each question: an\n" +
			"option's number, several with commas between them, or text:WORDS. It needs answers.enabled\n" +
			"and a running tray or daemon, and no agent may call it.\n\n" + controlHelp,
		Example: "  agentlight answer api allow --episode ID\n  agentlight answer api deny --message 'Use the staging database' --episode ID\n" +
			"  agentlight answer api 2 1,3 'text:Ask me later' --episode ID",
		Args: cobra.MinimumNArgs(2), ValidArgsFunction: completeAnswer,
		RunE: func(cmd *cobra.Command, args []string) error {
			action, err := parseAnswer(args[1:])
			if err != nil {
				return err
			} else if cmd.Flags().Changed("message") && action.Answer != status.Deny {
				return usagef("--message goes only with deny")
			}
			session, err := a.findSession(args[0])
			if err != nil {
				return err
			}
			action.Verb, action.Session, action.Episode, action.Text = status.DoAnswer, session.ID, episode, message
			return a.do(cmd, action)
		},
	}
	cmd.Flags().StringVar(&episode, "episode", "", "the request that you read, as peek gives it")
	cmd.Flags().StringVar(&message, "message", "", "tell the agent why it is denied, or what to change in its plan")
	_ = cmd.MarkFlagRequired("episode")
	return cmd
}

func parseAnswer(words []string) (status.Action, error) {
	if len(words) == 1 && slices.Contains(wordAnswers, words[0]) {
		return status.Action{Answer: words[0]}, nil
	}
	action := status.Action{Answer: status.Choose}
	for _, word := range words {
		choice, isNumbers := status.ParseOptions(word)
		if text, isText := strings.CutPrefix(word, "text:"); isText {
			choice.Text = text
		} else if !isNumbers {
			return action, usagef("%q is no answer; use allow, allow-session or deny, or for each question a number, 1,3 or text:WORDS", word)
		}
		action.Choices = append(action.Choices, choice)
	}
	return action, nil
}

func completeAnswer(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) == 1 {
		return wordAnswers, cobra.ShellCompDirectiveNoFileComp
	}
	return completeSession(cmd, args, typed)
}
