//go:build manual

package cli

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// The build tag keeps the Markdown renderer out of the program that is shipped.
func init() { commands = append(commands, manualCommand) }

func manualCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use: "manual FOLDER", Short: "Write the man pages and completions for packaging", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			root, folder := cmd.Root(), args[0]
			root.DisableAutoGenTag = true
			return errors.Join(
				os.MkdirAll(folder, 0o755),
				doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "agentlight " + release, Manual: "User Commands"}, folder),
				root.GenBashCompletionFileV2(filepath.Join(folder, "agentlight"), true),
				root.GenZshCompletionFile(filepath.Join(folder, "_agentlight")),
				root.GenFishCompletionFile(filepath.Join(folder, "agentlight.fish"), true),
				root.GenPowerShellCompletionFileWithDesc(filepath.Join(folder, "agentlight.ps1")),
			)
		},
	}
}
