package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"agentlight/statusd"
)

func inboxWatchCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "watch", Short: "Print the unread events and then each new one, as a line of JSON", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilInterrupted(cmd)
			defer stop()
			var known map[string]bool
			var unwritten error
			err := statusd.Open(a.dirs).WatchInbox(ctx, true, func(inbox statusd.Inbox) {
				kept := map[string]bool{}
				for _, e := range slices.Backward(inbox.Events) {
					if kept[e.ID] = true; known[e.ID] || known == nil && !e.Unread() {
						continue
					}
					if unwritten = printJSON(cmd, watchedEvent{1, e}); unwritten != nil {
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
