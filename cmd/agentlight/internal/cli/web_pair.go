package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"agentlight/internal/status"
	"agentlight/statusd"
)

func (a *app) newPairing(cmd *cobra.Command, verb status.Verb) (statusd.Pairing, error) {
	return statusd.NewPairing(cmd.Context(), statusd.Open(a.dirs), statusd.Connect(a.dirs), status.Action{Verb: verb, Unattended: !attended(cmd)})
}

func attended(cmd *cobra.Command) bool {
	return isTerminal(cmd.InOrStdin()) || isTerminal(cmd.OutOrStdout())
}

func webPairCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "pair", Short: "Show a QR code, a link and a code that pair one device", Args: cobra.NoArgs,
		Long: "Show a QR code, a link and a code that pair one device. They work once, for two minutes.\n" +
			"No agent may call it, and with no terminal it needs control.enabled.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			pairing, err := a.newPairing(cmd, status.DoPair)
			if err != nil {
				return err
			} else if asJSON {
				return printJSON(cmd, map[string]any{"version": 1, "url": pairing.Link, "code": pairing.Code})
			}
			modules, err := pairing.QR()
			if err != nil {
				return err
			}
			cmd.Print(drawQR(modules, colourful(cmd)))
			cmd.Printf("Scan it, or open %s\nIn an app on the home screen, type the code %s. It works once, for two minutes.\n", pairing.Link, pairing.Code)
			if a.settings(cmd).Web.URL == "" {
				cmd.Println("web.url is not set, so this link works only on this machine. `agentlight web on` says how to reach a phone.")
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// drawQR puts two rows of modules on each line, and inks the light ones. That is
// right on a dark terminal, and with colours it is made right on a light one too.
func drawQR(dark [][]bool, coloured bool) string {
	const whiteOnBlack, reset = "\x1b[38;5;231;48;5;16m", "\x1b[m"
	var out strings.Builder
	for y := 0; y < len(dark); y += 2 {
		var line strings.Builder
		for x, upper := range dark[y] {
			lower := y+1 < len(dark) && dark[y+1][x]
			line.WriteString(map[[2]bool]string{{false, false}: "█", {false, true}: "▀", {true, false}: "▄", {true, true}: " "}[[2]bool{upper, lower}])
		}
		if coloured {
			out.WriteString(whiteOnBlack + line.String() + reset + "\n")
		} else {
			out.WriteString(line.String() + "\n")
		}
	}
	return out.String()
}

func webOpenCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "open", Short: "Open the page in this desk's browser, paired until agentlight ends", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			pairing, err := a.newPairing(cmd, status.DoPairDesk)
			if err != nil {
				return err
			}
			if err = openInBrowser(pairing.Link); err != nil && attended(cmd) {
				return fmt.Errorf("no browser opened: %w\nOpen this within two minutes: %s", err, pairing.Link)
			} else if err != nil {
				return fmt.Errorf("no browser opened: %w", err)
			}
			return nil
		},
	}
}

// openInBrowser waits only long enough to hear of a failure: xdg-open may last as long as the browser that it starts.
func openInBrowser(link string) error {
	const failsWithin = 2 * time.Second
	browser.Stdout, browser.Stderr = nil, nil // or the browser would write to the terminal for as long as it runs
	opened := make(chan error, 1)
	go func() { opened <- browser.OpenURL(link) }()
	select {
	case err := <-opened:
		return err
	case <-time.After(failsWithin):
		return nil
	}
}
