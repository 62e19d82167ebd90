package cli

import (
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentlight/internal/text"
	"agentlight/statusd"
)

func inboxLedgerCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "ledger", Short: "Tell how long agents waited for you", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ledger, err := statusd.Open(a.dirs).Ledger()
			if err != nil {
				return err
			} else if asJSON {
				return printJSON(cmd, ledger)
			}
			return printLedger(cmd, ledger)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printLedger(cmd *cobra.Command, ledger statusd.Ledger) error {
	const barWidth = 30
	span := func(seconds int) string { return text.Span(time.Duration(seconds) * time.Second) }
	rows := [][]string{
		{"Waited today", span(ledger.TodaySeconds)},
		{"Median", span(ledger.MedianSeconds)},
		{"Longest", span(ledger.LongestSeconds)},
		{"Waiting now", strconv.Itoa(ledger.WaitingNow)},
		nil,
	}
	most := 1
	for _, day := range ledger.Week {
		most = max(most, day.Seconds)
	}
	for _, day := range ledger.Week {
		date, _ := time.Parse(time.DateOnly, day.Date) // the ledger has just formatted it
		bar := strings.Repeat("█", (max(day.Seconds, 0)*barWidth+most-1)/most)
		rows = append(rows, []string{date.Format("Mon 2 Jan"), span(day.Seconds), bar})
	}
	return printTable(cmd.OutOrStdout(), rows)
}
