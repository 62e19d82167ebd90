// Command agentlight is a traffic light for coding agents.
package main

import (
	"os"

	"agentlight/cmd/agentlight/internal/cli"
)

func main() { os.Exit(cli.Main()) }
