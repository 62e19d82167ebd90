package cli

import (
	"runtime"

	"github.com/spf13/cobra"
)

// release is set by the linker.
var release = "dev"

func version() string { return release + " " + runtime.GOOS + "/" + runtime.GOARCH }

func versionCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) { cmd.Println("agentlight", version()) },
	}
}
