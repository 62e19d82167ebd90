package cli

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentlight/internal/config"
	"agentlight/internal/status"
	"agentlight/statusd"
)

// notifyStatus is the document of `notify status --json`.
type notifyStatus struct {
	Version    int                  `json:"version"`
	Enabled    bool                 `json:"enabled"`
	Done       bool                 `json:"done"`
	Private    bool                 `json:"private"`
	Sound      bool                 `json:"sound"`
	Push       []string             `json:"push"`
	MutedUntil time.Time            `json:"muted_until,omitzero"`
	Snoozed    map[string]time.Time `json:"snoozed"` // by session id
	Running    bool                 `json:"running"`
}

func notifyStatusCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "status", Short: "Tell what is switched on, and what keeps quiet until when", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			store := statusd.Open(a.dirs)
			snapshot, err := store.Snapshot()
			if err != nil {
				return err
			}
			s := newNotifyStatus(a.settings(cmd), snapshot)
			if s.Running = store.Running(); asJSON {
				return printJSON(cmd, s)
			}
			return s.print(cmd, snapshot.Sessions)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func newNotifyStatus(settings config.Settings, snapshot status.Snapshot) notifyStatus {
	n := settings.Notify
	s := notifyStatus{
		Version: 1, Enabled: n.Enabled, Done: n.Done, Private: n.Private, Sound: n.Sound,
		Push: settings.Push.Services(), MutedUntil: snapshot.MutedUntil, Snoozed: map[string]time.Time{},
	}
	for _, session := range snapshot.Sessions {
		if !session.SnoozedUntil.IsZero() {
			s.Snoozed[session.ID] = session.SnoozedUntil
		}
	}
	return s
}

func (s notifyStatus) print(cmd *cobra.Command, sessions []status.Session) error {
	word := map[bool]string{true: "on", false: "off"}
	rows := [][]string{
		{"Notifications", word[s.Enabled]},
		{"When done", word[s.Done]},
		{"Private", word[s.Private]},
		{"Sound", word[s.Sound]},
		{"Push", cmp.Or(strings.Join(s.Push, ", "), "off")},
	}
	if !s.MutedUntil.IsZero() {
		rows = append(rows, []string{"Muted", "until " + quietEnd(s.MutedUntil)})
	}
	for _, session := range sessions {
		if until, snoozed := s.Snoozed[session.ID]; snoozed {
			rows = append(rows, []string{"Snoozed", session.ID + " (" + session.Name() + ") until " + quietEnd(until)})
		}
	}
	err := printTable(cmd.OutOrStdout(), rows)
	if !s.Running {
		cmd.Println("Nothing is sent until `agentlight` or `agentlight daemon` runs.")
	}
	return err
}
