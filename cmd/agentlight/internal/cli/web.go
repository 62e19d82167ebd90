package cli

import (
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"agentlight/internal/config"
	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/statusd"
)

func webCommand(a *app) *cobra.Command {
	on := &cobra.Command{
		Use: "on", Short: "Serve the page, on this machine only", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.switchPage(cmd, true); err != nil {
				return err
			}
			printPageAdvice(cmd, a.settings(cmd), statusd.Open(a.dirs).Running())
			return nil
		},
	}
	off := &cobra.Command{
		Use: "off", Short: "Stop serving the page; phones stay paired", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := a.switchPage(cmd, false)
			if err == nil {
				cmd.Println("The page is off. If a tunnel leads to its port, close that too.")
			}
			return err
		},
	}
	revoke := &cobra.Command{
		Use: "revoke ID", Short: "End one device's pairing at once", Args: cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
			devices, _ := statusd.Devices(a.dirs)
			for _, device := range devices {
				ids = append(ids, cobra.CompletionWithDesc(device.ID, device.Name))
			}
			return ids, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			err := a.do(cmd, status.Action{Verb: status.DoRevoke, Text: args[0]})
			if err == nil {
				cmd.Printf("Revoked %s.\n", text.Clean(args[0], 40))
			}
			return err
		},
	}
	return parent("web", "Answer in a browser or on a phone", groupAnswer, on, off, webOpenCommand(a), webPairCommand(a), webDevicesCommand(a), revoke)
}

func (a *app) switchPage(cmd *cobra.Command, on bool) error {
	if err := config.Set(a.dirs, config.WebKey, strconv.FormatBool(on)); err != nil {
		return err
	}
	return a.do(cmd, status.Action{Verb: status.DoApplyPage})
}

func printPageAdvice(cmd *cobra.Command, settings config.Settings, running bool) {
	when := ""
	if !running {
		when = " once agentlight runs"
	}
	cmd.Printf("The page is at %s%s. `agentlight web open` opens it here.\n", settings.Web.Loopback(), when)
	if public := settings.Web.Public(); public != "" {
		cmd.Printf("Phones reach it at %s, if your HTTPS tunnel leads there, as after `tailscale serve --bg %d`.\n", public, settings.Web.Port)
		cmd.Println("`agentlight web pair` pairs one.")
	} else {
		cmd.Printf("For a phone, offer it through an HTTPS tunnel of your own, such as `tailscale serve --bg %d`.\n", settings.Web.Port)
		cmd.Println("Then run `agentlight config set web.url https://ITS-ADDRESS` and `agentlight web pair`.")
	}
	if !settings.Answers.Enabled {
		cmd.Println("Answers are off, so the page only shows. To answer there: agentlight config set answers.enabled true")
	}
}

func webDevicesCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "devices", Short: "List the paired devices", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			devices, err := statusd.Devices(a.dirs)
			switch {
			case err != nil:
				return fmt.Errorf("%w; no device is let in until it is mended, or one is paired anew", err)
			case asJSON:
				return printJSON(cmd, map[string]any{"version": 1, "devices": devices})
			case len(devices) == 0:
				cmd.Println("No device is paired. `agentlight web pair` pairs one.")
				return nil
			}
			rows := [][]string{{"ID", "NAME", "LAST USED", "PAIRED"}}
			for _, device := range devices {
				paired := device.PairedAt.Local().Format("2006-01-02 15:04")
				if device.Desk {
					paired += ", until agentlight ends"
				}
				rows = append(rows, []string{text.Clean(device.ID, 40), text.Clean(device.Name, 60), text.Span(time.Since(device.LastUsed)) + " ago", paired})
			}
			return printTable(cmd.OutOrStdout(), rows)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
