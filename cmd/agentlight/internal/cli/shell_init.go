package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"agentlight/assets"
)

func shellInitCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use: "shell-init SHELL", GroupID: groupTerminal, Short: "Print the prompt marks' snippet, for nested and remote shells",
		Long:    "Print the code that makes a shell mark its prompts and commands. The shells are\n" + strings.Join(shellNames(), ", ") + ".",
		Example: `  eval "$(agentlight shell-init bash)"`,
		Args:    cobra.ExactArgs(1), ValidArgs: shellNames(),
		RunE: func(cmd *cobra.Command, args []string) error {
			shell, known := findShell(args[0])
			if !known {
				return usagef("there is no snippet for %q; the shells are %s", args[0], strings.Join(shellNames(), ", "))
			}
			snippet, err := shell.Snippet(assets.Shell())
			if err == nil {
				_, err = io.WriteString(cmd.OutOrStdout(), snippet)
			}
			return err
		},
	}
}
