package cli

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentlight/hooks"
	"agentlight/internal/config"
	"agentlight/internal/pane"
	"agentlight/internal/proc"
	"agentlight/internal/status"
)

func reportCommand(a *app) *cobra.Command {
	var (
		st             hooks.Statement
		kind, resetsIn string
		pid            int
	)
	states := []string{"awaiting_input", "limited", "error", "executing", "thinking", "done", "idle", "gone"}
	cmd := &cobra.Command{
		Use: "report STATE --id ID", Short: "Give a script or a CI job a row of its own", GroupID: groupTerminal,
		Long: "Give a script or a CI job a row of its own.\n\nSTATE is one of " + strings.Join(states, ", ") + ".\n" +
			"The row stays until `gone` is reported, until the process given with --pid ends,\n" +
			"or, with no --pid, for 24 hours after the last report.",
		Example: "  agentlight report executing --id deploy\n  agentlight report done --id deploy",
		Args:    cobra.ExactArgs(1), ValidArgs: states,
		RunE: func(_ *cobra.Command, args []string) error {
			st.State, st.Kind = status.State(strings.ToLower(args[0])), status.Kind(kind)
			switch {
			case st.State == "gone":
				st.State = ""
			case !st.State.Valid():
				return usagef("there is no state %q; use one of %s", args[0], strings.Join(states, ", "))
			}
			if st.Session == "" {
				return usagef("--id is empty")
			}
			if kind != "" && (!st.Kind.Valid() || st.State != status.AwaitingInput) {
				return usagef("--kind is permission, question or auth, and goes with awaiting_input")
			}
			st.Agent = strings.ToLower(st.Agent)
			if !isPlainName(st.Agent) {
				return usagef("--agent takes up to 32 letters, digits, '-', '_' and '.', and starts with a letter or digit")
			}
			if resetsIn != "" {
				wait, err := config.ParseDuration(resetsIn)
				if err != nil || wait <= 0 || st.State != status.Limited {
					return usagef("--resets-in takes a duration such as 90m, and goes with limited")
				}
				st.ResetsAt = time.Now().Add(wait)
			}
			if pid != 0 {
				info, err := proc.Stat(pid)
				if err != nil {
					return fmt.Errorf("--pid %d: %w", pid, err)
				}
				st.Process = info.ID
			}
			st.Cwd, _ = os.Getwd() // the row then has no project
			st.Pane = pane.FromEnv(os.Getenv)
			return hooks.NewStore(a.dirs).Report(st, time.Now())
		},
	}
	cmd.Flags().StringVar(&st.Session, "id", "", "any name for this job, the same in each report")
	cmd.Flags().StringVar(&st.Agent, "agent", "script", "the name shown as its agent")
	cmd.Flags().StringVar(&kind, "kind", "", "what it waits for: permission, question (the default) or auth")
	cmd.Flags().StringVar(&resetsIn, "resets-in", "", "when the limit ends, such as 90m")
	cmd.Flags().IntVar(&pid, "pid", 0, "take the row off the list when this process ends")
	_ = cmd.MarkFlagRequired("id") // the flag exists
	return cmd
}

// isPlainName reports whether a name can be part of a file's name on every system.
func isPlainName(name string) bool {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyz0123456789"
	return name != "" && len(name) <= 32 && strings.Trim(name, alphanumeric+"-_.") == "" && strings.Contains(alphanumeric, name[:1])
}
