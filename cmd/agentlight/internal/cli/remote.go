package cli

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/statusd"
)

func remoteCommand(a *app) *cobra.Command {
	remove := &cobra.Command{
		Use: "remove NAME", Short: "Stop watching a remote", Args: cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
			remotes, _ := statusd.Remotes(a.dirs)
			for _, r := range remotes {
				names = append(names, r.Name)
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			err := statusd.RemoveRemote(a.dirs, args[0])
			if err == nil {
				cmd.Printf("Removed %s.\n", text.Clean(args[0], 100))
			}
			return err
		},
	}
	return parent("remote", "Watch agents on other machines", groupSetUp, remoteAddCommand(a), remove, remoteListCommand(a))
}

func remoteAddCommand(a *app) *cobra.Command {
	var r statusd.Remote
	cmd := &cobra.Command{
		Use: "add HOST", Short: "Merge another machine's sessions into the light", Args: cobra.MaximumNArgs(1),
		Example: "  agentlight remote add build-box\n" +
			"  agentlight remote add dev@build-box --path '~/.local/bin/agentlight'\n" +
			"  agentlight remote add dev --command 'docker exec dev agentlight status --watch --json'",
		RunE: func(cmd *cobra.Command, args []string) error {
			switch words := strings.Fields(r.Command); {
			case cmd.Flags().Changed("command") && len(words) == 0:
				return usagef("--command is empty")
			case len(args) == 1:
				r.Name = args[0]
			case len(words) > 0:
				r.Name = strings.TrimSuffix(filepath.Base(strings.Trim(words[0], `"'`)), ".exe")
			default:
				return usagef("name a host, or give a --command")
			}
			if err := r.Check(); err != nil {
				return usageError{err}
			}
			store := statusd.Open(a.dirs)
			if err := statusd.AddRemote(a.dirs, r); err != nil {
				return err
			}
			cmd.Printf("Added %s.\n", r.Name)
			ctx, stop := untilInterrupted(cmd)
			defer stop()
			// A host that is down now is still worth watching, so a failure is only a warning.
			if count, err := r.Probe(ctx); err == nil {
				cmd.Printf("It answers. Sessions there: %d.\n", count)
			} else if ctx.Err() == nil {
				warn(cmd, fmt.Errorf("%s: %w\nIt shows as lost until it answers; `agentlight remote remove %[1]s` forgets it", r.Name, err))
			}
			if !store.Running() {
				cmd.Println("Its sessions show while `agentlight` or `agentlight daemon` runs.")
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&r.Command, "command", "", "instead of ssh, a shell `line` that runs agentlight status --watch --json")
	cmd.Flags().StringVar(&r.Program, "path", "", "agentlight's `path` on the host, if it is not on PATH there")
	cmd.MarkFlagsMutuallyExclusive("command", "path")
	return cmd
}

// remoteRow is one remote in `remote list --json`.
type remoteRow struct {
	statusd.Remote
	State    string    `json:"state"` // connected, lost, connecting, or off without a daemon
	Problem  string    `json:"problem,omitempty"`
	Since    time.Time `json:"since,omitzero"`
	Sessions int       `json:"sessions"`
}

func describeRemote(r statusd.Remote, snapshot status.Snapshot, running bool) remoteRow {
	row := remoteRow{Remote: r, State: "off"}
	if running {
		row.State = "connecting"
	}
	for _, host := range snapshot.Hosts {
		if host.Name != r.Name {
			continue
		}
		row.State, row.Problem, row.Since = "connected", host.Problem, host.Since
		if host.Problem != "" {
			row.State = "lost"
		}
	}
	for _, s := range snapshot.Sessions {
		if s.Host == r.Name {
			row.Sessions++
		}
	}
	return row
}

func remoteListCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "list", Short: "List the remotes and how each is doing", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			store := statusd.Open(a.dirs)
			remotes, err := statusd.Remotes(a.dirs)
			if err != nil {
				return err
			}
			snapshot, err := store.Snapshot()
			if err != nil {
				return err
			}
			rows, running := []remoteRow{}, store.Running()
			for _, r := range remotes {
				rows = append(rows, describeRemote(r, snapshot, running))
			}
			if asJSON {
				return printJSON(cmd, map[string]any{"version": 1, "remotes": rows})
			}
			return printRemotes(cmd, rows, running)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printRemotes(cmd *cobra.Command, rows []remoteRow, running bool) error {
	if len(rows) == 0 {
		cmd.Println("No remotes. `agentlight remote add HOST` adds one.")
		return nil
	}
	table := [][]string{{"NAME", "STATE", "SESSIONS", "VIA"}}
	var notes strings.Builder
	for _, row := range rows {
		name := text.Clean(row.Name, 100)
		table = append(table, []string{name, row.State, strconv.Itoa(row.Sessions), text.Clean(row.Via(), 200)})
		if row.Problem != "" {
			fmt.Fprintf(&notes, "%s, lost %s ago: %s\n", name, text.Span(time.Since(row.Since)), text.Clean(row.Problem, 500))
		}
	}
	if !running {
		notes.WriteString("Remotes are watched only while `agentlight` or `agentlight daemon` runs.\n")
	}
	err := printTable(cmd.OutOrStdout(), table)
	if notes.Len() > 0 {
		cmd.Print("\n", notes.String())
	}
	return err
}
