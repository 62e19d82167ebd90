package cli

import (
	"github.com/spf13/cobra"

	"agentlight/internal/paths"
	"agentlight/internal/status"
	"agentlight/statusd"
)

// findSession resolves a SESSION argument.
func findSession(store *statusd.Store, name string) (status.Session, error) {
	snapshot, sweep, err := statusd.Look(store)
	defer sweep()
	if err != nil {
		return status.Session{}, err
	}
	return snapshot.Find(name)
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
