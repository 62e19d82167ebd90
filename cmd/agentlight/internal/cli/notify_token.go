package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"agentlight/internal/desktop"
	"agentlight/statusd"
)

func notifyTokenCommand() *cobra.Command {
	names := statusd.PushSecrets()
	// Its errors quote no argument, which could be a token.
	oneName := func(_ *cobra.Command, args []string) error {
		if len(args) != 1 || !slices.Contains(names, args[0]) {
			return fmt.Errorf("give only the name, one of %s; a token is read from standard input", strings.Join(names, ", "))
		}
		return nil
	}
	set := &cobra.Command{
		Use: "set NAME", Short: "Store a token, typed at a prompt or piped in", Args: oneName, ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			token, err := desktop.ReadSecret(cmd.InOrStdin(), cmd.ErrOrStderr(), args[0]+": ")
			if err != nil {
				return err
			}
			return desktop.OwnSecret(args[0]).Set(cmd.Context(), token)
		},
	}
	remove := &cobra.Command{
		Use: "delete NAME", Short: "Remove a token", Args: oneName, ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error { return desktop.OwnSecret(args[0]).Delete(cmd.Context()) },
	}
	cmd := parent("token", "Keep the tokens for push in the system's keyring", "", set, remove)
	cmd.Long = cmd.Short + ".\n\nNAME is one of " + strings.Join(names, ", ") + "."
	return cmd
}
