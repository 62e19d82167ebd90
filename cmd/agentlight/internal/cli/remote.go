package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentlight/hookinstaller"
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
			remotes, _ := statusd.Remotes(a.dirs) // the removal says what is wrong with them
			if err := statusd.RemoveRemote(a.dirs, args[0]); err != nil {
				return err
			}
			cmd.Printf("Removed %s.\n", text.Clean(args[0], 100))
			for _, r := range remotes {
				if r.Name == args[0] && r.Command == "" && r.Check() == nil {
					cmd.Printf("agentlight stays installed there. To take its hooks out: ssh %s '%s uninstall --purge'\n", r.Name, cmp.Or(r.Program, "agentlight"))
					if r.Program == statusd.InstalledProgram {
						cmd.Printf("To delete its programs after that: ssh %s 'rm %s %[2]s-hook'\n", r.Name, r.Program)
					}
				}
			}
			return nil
		},
	}
	return parent("remote", "Watch agents on other machines", groupSetUp, remoteAddCommand(a), remove, remoteListCommand(a))
}

func remoteAddCommand(a *app) *cobra.Command {
	var r statusd.Remote
	var install bool
	var archive string
	cmd := &cobra.Command{
		Use: "add HOST", Short: "See, answer and jump to the agents of another machine", Args: cobra.MaximumNArgs(1),
		Example: "  agentlight remote add build-box --install\n" +
			"  agentlight remote add dev@build-box --path '~/.local/bin/agentlight'\n" +
			"  agentlight remote add dev --command 'docker exec -i dev agentlight link'",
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
			if install {
				r.Program = cmp.Or(r.Program, statusd.InstalledProgram)
			} else if archive != "" {
				return usagef("--archive is for --install")
			}
			if err := r.Check(); err != nil {
				return usageError{err}
			}
			ctx, stop := untilInterrupted(cmd)
			defer stop()
			if install {
				if err := installOnHost(ctx, cmd, r, archive); err != nil {
					return fmt.Errorf("cannot set %s up: %w", r.Name, err)
				}
			}
			store := statusd.Open(a.dirs)
			if err := statusd.AddRemote(a.dirs, r); err != nil {
				return err
			}
			cmd.Printf("Added %s.\n", r.Name)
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
	cmd.Flags().StringVar(&r.Command, "command", "", "instead of ssh, a shell `line` that runs agentlight link")
	cmd.Flags().StringVar(&r.Program, "path", "", "agentlight's `path` on the host, if it is not on PATH there")
	cmd.Flags().BoolVar(&install, "install", false, "first copy agentlight to the host, and install its hooks there")
	cmd.Flags().StringVar(&archive, "archive", "", "the `file` of make dist to install from, for another system or processor")
	cmd.MarkFlagsMutuallyExclusive("command", "path")
	cmd.MarkFlagsMutuallyExclusive("command", "install")
	return cmd
}

// installOnHost looks for archives only beside the running program's checkout: the current folder may be anybody's.
func installOnHost(ctx context.Context, cmd *cobra.Command, r statusd.Remote, archive string) (err error) {
	from := statusd.ProgramSources{Archives: []string{archive}}
	if from.Program, err = os.Executable(); err != nil {
		return err
	} else if from.Hook, err = hookinstaller.BundledHook(); err != nil {
		return err
	}
	if dist := filepath.Join(filepath.Dir(from.Program), "..", "dist"); archive == "" {
		entries, _ := os.ReadDir(dist)
		for _, entry := range entries {
			from.Archives = append(from.Archives, filepath.Join(dist, entry.Name()))
		}
	}
	cmd.Printf("Copying agentlight to %s on %s.\n", r.Program, r.Name)
	report, err := r.Install(ctx, from)
	for line := range strings.Lines(report) {
		cmd.Printf("  %s: %s\n", r.Name, strings.TrimSpace(line))
	}
	if err == nil {
		cmd.Printf("To answer its agents from here, turn answers on here and there: ssh %s '%s config set answers.enabled true'\n", r.Name, r.Program)
	}
	return err
}

// remoteRow is one remote in `remote list --json`.
type remoteRow struct {
	statusd.Remote
	State      string    `json:"state"` // connected, lost, connecting, or off without a daemon
	Problem    string    `json:"problem,omitempty"`
	Since      time.Time `json:"since,omitzero"`
	Sessions   int       `json:"sessions"`
	StatesOnly bool      `json:"states_only,omitempty"`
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
		row.State, row.Problem, row.Since, row.StatesOnly = "connected", host.Problem, host.Since, host.StatesOnly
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
		} else if row.StatesOnly {
			upgrade := "An upgrade there, as by `agentlight remote add " + name + " --install`,"
			if row.Command != "" {
				upgrade = "A command that runs `agentlight link`"
			}
			fmt.Fprintf(&notes, "%s sends only its states. %s would add cards, answers and jumps to the right pane.\n", name, upgrade)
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
