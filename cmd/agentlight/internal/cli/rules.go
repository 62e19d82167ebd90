package cli

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"agentlight/assets"
	"agentlight/internal/paths"
	"agentlight/internal/screenrules"
	"agentlight/internal/text"
)

func rulesCommand(a *app) *cobra.Command {
	return parent("rules", "List, export, check and try screen rules", groupTerminal,
		rulesListCommand(a), rulesExportCommand(a), rulesCheckCommand(a), rulesTestCommand(a), rulesCaptureCommand(a))
}

// screenRules returns the rules in effect. Their Warnings name the overrides that are not.
func (a *app) screenRules() *screenrules.Library {
	return screenrules.Open(assets.Rules(), a.dirs.Rules())
}

func warnOfOverrides(cmd *cobra.Command, library *screenrules.Library) {
	for _, warning := range library.Warnings() {
		warn(cmd, warning)
	}
}

type listedRules struct {
	Agent     string   `json:"agent"`
	AgentName string   `json:"agent_name"`
	Kind      string   `json:"kind"`
	Source    string   `json:"source"`
	Path      string   `json:"path,omitempty"`
	Processes []string `json:"processes"`
	Rules     []string `json:"rules"`
}

func rulesListCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "list", Short: "List the agents that have rules, and where each file comes from", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			library := a.screenRules()
			defer warnOfOverrides(cmd, library)
			var list []listedRules
			rows := [][]string{{"AGENT", "NAME", "RULES", "PROCESSES", "SOURCE"}}
			for _, agent := range library.Agents() {
				rules, err := agent.Rules()
				if err != nil {
					return err
				}
				entry := listedRules{agent.Name, agent.DisplayName, rules.Kind, "bundled", agent.Override, agent.ProcessNames, rules.IDs()}
				source := entry.Source
				if agent.Override != "" {
					entry.Source, source = "override", "override "+text.Clean(paths.Short(agent.Override), 500)
				}
				list = append(list, entry)
				rows = append(rows, []string{
					agent.Name, agent.DisplayName, strconv.Itoa(len(entry.Rules)), text.Clean(strings.Join(agent.ProcessNames, " "), 60), source,
				})
			}
			if !asJSON {
				return printTable(cmd.OutOrStdout(), rows)
			}
			warnings := []string{}
			for _, warning := range library.Warnings() {
				warnings = append(warnings, warning.Error())
			}
			return printJSON(cmd, map[string]any{"version": 1, "agents": list, "warnings": warnings})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func rulesExportCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "export AGENT", Short: "Print an agent's bundled rule file, to start an override from",
		Args: cobra.ExactArgs(1), ValidArgsFunction: completeScreenAgent,
		RunE: func(cmd *cobra.Command, args []string) error {
			library := a.screenRules()
			agent, err := library.Find(args[0])
			if err != nil {
				return usageError{err}
			}
			data, err := library.Export(agent)
			if err == nil {
				_, err = cmd.OutOrStdout().Write(data)
			}
			return err
		},
	}
}

func rulesCheckCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "check FILE...", Short: "Check a rule file, and name the place of its first mistake", Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			library := a.screenRules()
			var failures []error
			for _, path := range args {
				agent, rules, err := library.Check(path)
				if err != nil {
					failures = append(failures, err)
					continue
				}
				cmd.Printf("%s: ok; rules for %s: %d\n", text.Clean(path, 500), agent, len(rules.IDs()))
			}
			return errors.Join(failures...)
		},
	}
}

func rulesTestCommand(a *app) *cobra.Command {
	var name string
	var asJSON bool
	cmd := &cobra.Command{
		Use: "test --agent AGENT FILE", Short: "Show the verdict on a saved screen (- reads standard input)", Args: cobra.ExactArgs(1),
		Example: withAgent("  tmux capture-pane -p -t %3 | agentlight rules test --agent AGENT -"),
		RunE: func(cmd *cobra.Command, args []string) error {
			library := a.screenRules()
			warnOfOverrides(cmd, library)
			agent, err := library.Find(name)
			if err != nil {
				return usageError{err}
			}
			rules, err := agent.Rules()
			if err != nil {
				return err
			}
			fixture, err := readFixture(cmd, args[0])
			if err != nil {
				return err
			}
			return printVerdict(cmd, agent.Name, rules.Judge(fixture.Screen), asJSON)
		},
	}
	cmd.Flags().StringVar(&name, "agent", "", "whose rules to apply")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	_ = cmd.MarkFlagRequired("agent") // these fail only for a flag that does not exist
	_ = cmd.RegisterFlagCompletionFunc("agent", func(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return completeScreenAgent(cmd, nil, typed)
	})
	return cmd
}

func readFixture(cmd *cobra.Command, path string) (screenrules.Fixture, error) {
	if path != "-" {
		return screenrules.ReadFixture(path)
	}
	data, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), screenrules.MaxFile+1))
	if err != nil {
		return screenrules.Fixture{}, err
	}
	return screenrules.ParseFixture("standard input", data)
}

func printVerdict(cmd *cobra.Command, agent string, v screenrules.Finding, asJSON bool) error {
	for _, id := range v.TooSlow {
		warn(cmd, fmt.Errorf("the rule %q ran out of time and was skipped; simplify its pattern", id))
	}
	if asJSON {
		return printJSON(cmd, struct {
			Version int               `json:"version"`
			Agent   string            `json:"agent"`
			State   screenrules.State `json:"state"`
			Rule    string            `json:"rule"`
		}{1, agent, v.State, v.Rule})
	}
	if v.Rule == "" {
		cmd.Printf("%s (no rule matched; this is the fallback)\n", v.State)
		return nil
	}
	cmd.Printf("%s by rule %s\n", v.State, v.Rule)
	if line := text.Clean(v.Line, 200); line != "" {
		cmd.Println("  " + line)
	}
	return nil
}

func completeScreenAgent(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	if dirs, err := paths.Default(); err == nil && len(args) == 0 {
		for _, agent := range screenrules.Open(assets.Rules(), dirs.Rules()).Agents() {
			names = append(names, cobra.CompletionWithDesc(agent.Name, agent.DisplayName))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
