package cli

import (
	"github.com/spf13/cobra"

	"agentlight/internal/desktop/login"
	"agentlight/internal/paths"
	"agentlight/internal/text"
)

func autostartCommand(*app) *cobra.Command {
	turn := func(use, short string, change func() ([]string, error)) *cobra.Command {
		return &cobra.Command{
			Use: use, Short: short, Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error {
				notes, err := change()
				if err == nil {
					printAutostart(cmd, login.AutostartStatus())
					printNotes(cmd, notes)
				}
				return err
			},
		}
	}
	var asJSON bool
	status := &cobra.Command{
		Use: "status", Short: "Say whether the tray starts at login", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			state := login.AutostartStatus()
			if asJSON {
				return printJSON(cmd, struct {
					Version int `json:"version"`
					login.Autostart
				}{1, state})
			}
			printAutostart(cmd, state)
			return nil
		},
	}
	status.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return parent("autostart", "Start the tray at login", groupSetUp,
		turn("on", "Start the tray at login", login.EnableAutostart),
		turn("off", "Stop starting the tray at login", login.DisableAutostart),
		status)
}

func printAutostart(cmd *cobra.Command, state login.Autostart) {
	switch {
	case state.On:
		cmd.Println(text.Clean("on: "+paths.Short(state.Place)+" starts "+paths.Short(state.Program), 2000))
		for _, caveat := range state.Caveats() {
			cmd.Println("  But " + asStarted(text.Clean(caveat.Error(), 2000)) + ".")
		}
	case state.Problem != "":
		cmd.Println(text.Clean("off: "+state.Problem+"; `agentlight autostart on` mends that", 2000))
	default:
		cmd.Println("off")
	}
}
