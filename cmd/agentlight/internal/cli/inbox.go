package cli

import (
	"fmt"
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
		inbox, err := statusd.Open(a.dirs).Inbox(all)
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
	rows := [][]string{{"ID", "AGE", "STATUS", "EVENT", "WHERE"}}
	for _, e := range inbox.Events {
		rows = append(rows, []string{e.ID, text.Span(time.Since(e.Time)), e.Status, text.Clean(e.Title, 100), text.Clean(e.Body, 100)})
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
		lines = append(lines, e.Title+" · "+e.Body)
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
				return statusd.Open(a.dirs).AckAll()
			}
			return statusd.Open(a.dirs).Ack(ids...)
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
			cleared, err := statusd.Open(a.dirs).ClearInbox(all)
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
			return statusd.Open(a.dirs).JumpToEvent(cmd.Context(), strings.Join(args, ""))
		},
	}
}

func completeEvent(*cobra.Command, []string, string) (words []cobra.Completion, _ cobra.ShellCompDirective) {
	if dirs, err := paths.Default(); err == nil {
		inbox, _ := statusd.Open(dirs).Inbox(false) // with no inbox there is nothing to offer
		for _, e := range inbox.Events {
			words = append(words, cobra.CompletionWithDesc(e.ID, text.Clean(e.Title+", "+e.Body, 100)))
		}
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}
