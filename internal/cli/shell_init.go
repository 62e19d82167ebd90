package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"agentlight/assets"
	"agentlight/internal/shellinit"
)

func shellInitCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use: "shell-init SHELL", GroupID: groupTerminal, Short: "Print the prompt marks' snippet, for nested and remote shells",
		Long:    "Print the code that makes a shell mark its prompts and commands. The shells are\n" + strings.Join(shellinit.Names(), ", ") + ".",
		Example: `  eval "$(agentlight shell-init bash)"`,
		Args:    cobra.ExactArgs(1), ValidArgs: shellinit.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			shell, known := shellinit.Find(args[0])
			if !known {
				return usagef("there is no snippet for %q; the shells are %s", args[0], strings.Join(shellinit.Names(), ", "))
			}
			snippet, err := shell.Snippet(assets.Shell())
			if err == nil {
				_, err = io.WriteString(cmd.OutOrStdout(), snippet)
			}
			return err
		},
	}
}
