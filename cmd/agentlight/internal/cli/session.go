package cli

import (
	"github.com/spf13/cobra"

	"agentlight/internal/paths"
	"agentlight/internal/status"
	"agentlight/statusd"
)

// findSession resolves a SESSION argument.
func (a *app) findSession(name string) (status.Session, error) {
	snapshot, sweep, err := statusd.Open(a.dirs).Look()
	defer sweep()
	if err != nil {
		return status.Session{}, err
	}
	return snapshot.Find(name)
}

// do has the daemon carry out an action, or does it here if none runs.
func (a *app) do(cmd *cobra.Command, action status.Action) error {
	return statusd.Connect(a.dirs).Do(cmd.Context(), action)
}

// completeSession completes a first argument that is a SESSION.
func completeSession(_ *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	if dirs, err := paths.Default(); err == nil && len(args) == 0 {
		snapshot, _ := statusd.Open(dirs).Snapshot()
		for _, s := range snapshot.Sessions {
			ids = append(ids, cobra.CompletionWithDesc(s.ID, s.Name+", "+string(s.State)))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
