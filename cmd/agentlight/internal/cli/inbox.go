package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentlight/internal/paths"
	"agentlight/internal/text"
	"agentlight/statusd"
)

func inboxCommand(a *app) *cobra.Command {
	var all, asJSON, waybar bool
	cmd := parent("inbox", "List what wants your attention", groupAlerts,
		inboxAckCommand(a), inboxClearCommand(a), inboxJumpCommand(a), inboxWatchCommand(a), inboxLedgerCommand(a))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		inbox, err := statusd.OpenInbox(a.dirs).Read(all)
		switch {
		case err != nil:
			return err
		case asJSON:
			return printJSON(cmd, inbox)
		case waybar:
			return printInboxWaybar(cmd, inbox)
		}
		return printInbox(cmd, inbox, all)
	}
	cmd.Flags().BoolVar(&all, "all", false, "list read events too")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&waybar, "waybar", false, "print the unread count for a waybar module")
	cmd.MarkFlagsMutuallyExclusive("waybar", "json")
	cmd.MarkFlagsMutuallyExclusive("waybar", "all")
	return cmd
}

func printInbox(cmd *cobra.Command, inbox statusd.Inbox, all bool) error {
	if len(inbox.Events) == 0 {
		if all {
			cmd.Println("The inbox is empty.")
		} else {
			cmd.Println("Nothing is unread.")
		}
		return nil
	}
	rows := [][]string{{"ID", "AGE", "STATUS", "NAME", "EVENT"}}
	for _, e := range inbox.Events {
		rows = append(rows, []string{e.ID, text.Span(time.Since(e.Time)), e.Status, text.Clean(e.Who(), 100), text.Clean(e.What(), 100)})
	}
	err := printTable(cmd.OutOrStdout(), rows)
	if more := inbox.Unread - len(inbox.Events); more > 0 {
		cmd.Printf("and %d more; --all lists them\n", more)
	}
	return err
}

func printInboxWaybar(cmd *cobra.Command, inbox statusd.Inbox) error {
	const listed = 10
	if inbox.Unread == 0 {
		return printWaybar(cmd, "", "", "empty")
	}
	var lines []string
	class := "unread"
	for _, e := range inbox.Events[:min(len(inbox.Events), listed)] {
		lines = append(lines, e.Who()+" · "+e.What())
	}
	if inbox.Unread > listed {
		lines = append(lines, fmt.Sprintf("and %d more", inbox.Unread-listed))
	}
	if inbox.NeedsYou > 0 {
		class = "needs-you"
	}
	return printWaybar(cmd, strconv.Itoa(inbox.Unread), strings.Join(lines, "\n"), class)
}

func inboxAckCommand(a *app) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use: "ack ID…|--all", Short: "Mark events read", ValidArgsFunction: completeEvent,
		RunE: func(_ *cobra.Command, ids []string) error {
			if all == (len(ids) > 0) {
				return usagef("name the events, or else give --all")
			} else if all {
				return statusd.OpenInbox(a.dirs).AckAll()
			}
			return statusd.OpenInbox(a.dirs).Ack(ids...)
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "mark every event read")
	return cmd
}

func inboxClearCommand(a *app) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use: "clear", Short: "Remove the events that are read", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cleared, err := statusd.OpenInbox(a.dirs).Clear(all)
			if err == nil {
				cmd.Printf("Events removed: %d\n", cleared)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "remove unread events too")
	return cmd
}

func inboxJumpCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "jump [ID]", Short: "Go to an event's pane; by default, the oldest unread request's",
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: completeEvent,
		RunE: func(cmd *cobra.Command, args []string) error {
			return statusd.OpenInbox(a.dirs).Jump(cmd.Context(), statusd.Connect(a.dirs), strings.Join(args, ""))
		},
	}
}

func completeEvent(*cobra.Command, []string, string) (words []cobra.Completion, _ cobra.ShellCompDirective) {
	if dirs, err := paths.Default(); err == nil {
		inbox, _ := statusd.OpenInbox(dirs).Read(false) // with no inbox there is nothing to offer
		for _, e := range inbox.Events {
			words = append(words, cobra.CompletionWithDesc(e.ID, text.Clean(e.Who()+", "+e.What(), 100)))
		}
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}

func inboxWatchCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "watch", Short: "Print the unread events and then each new one, as a line of JSON", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilInterrupted(cmd)
			defer stop()
			onReaderGone(cmd.OutOrStdout(), stop)
			var known map[string]bool
			var unwritten error
			err := statusd.OpenInbox(a.dirs).Watch(ctx, true, func(inbox statusd.Inbox) {
				kept := map[string]bool{}
				for _, e := range slices.Backward(inbox.Events) {
					kept[e.ID] = true
					if known[e.ID] || known == nil && !e.Unread() {
						continue
					}
					unwritten = printJSON(cmd, watchedEvent{1, e})
					if unwritten != nil {
						stop()
						return
					}
				}
				known = kept
			})
			return cmp.Or(unwritten, err)
		},
	}
}

type watchedEvent struct {
	Version int `json:"version"`
	statusd.InboxEvent
}

func inboxLedgerCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "ledger", Short: "Tell how long agents waited for you", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ledger, err := statusd.OpenInbox(a.dirs).Ledger()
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
