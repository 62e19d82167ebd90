package cli

import (
	"bufio"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentlight/hookinstaller"
	"agentlight/hookinstaller/setup"
	"agentlight/internal/paths"
	"agentlight/internal/text"
	"agentlight/statusd"
)

func usageCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "usage", Short: "Show how much of each agent's allowance is used", GroupID: groupLight, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return showUsage(cmd, a, asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	disable := &cobra.Command{
		Use: "disable AGENT", Short: "Stop asking a provider, and forget its figures",
		Args: cobra.ExactArgs(1), ValidArgs: statusd.UsageOnRequest(),
		RunE: func(cmd *cobra.Command, args []string) error {
			store := statusd.OpenUsage(a.dirs)
			p, err := findUsageProvider(store, args[0])
			if err == nil {
				err = store.Consent(p.Agent, false)
			}
			if err == nil {
				cmd.Printf("%s is no longer asked, and its figures are forgotten.\n", p.Name)
			}
			return err
		},
	}
	cmd.AddCommand(usageProvidersCommand(a), usageEnableCommand(a), disable)
	return cmd
}

func showUsage(cmd *cobra.Command, a *app, asJSON bool) error {
	ctx, stop := untilInterrupted(cmd)
	defer stop()
	store, settings := statusd.OpenUsage(a.dirs), a.settings(cmd)
	if err := store.Fetch(ctx); err != nil {
		warn(cmd, err)
	}
	usage, now := store.Read(), time.Now()
	switch {
	case asJSON:
		return printJSON(cmd, usage)
	case !settings.Usage.Enabled:
		cmd.Println("Usage is turned off; `agentlight config set usage.enabled true` turns it on.")
	case len(usage.Meters)+len(usage.Problems) == 0:
		cmd.Println("No usage figures yet. Some agents leave theirs after a turn;\n`agentlight usage providers` shows what else can be read.")
	}
	var rows [][]string
	for _, m := range usage.Meters {
		used, rest := m.Gauge(10)
		rows = append(rows, []string{text.Clean(m.AgentName, 40), text.Clean(m.Label, 60),
			text.Clean(used+rest+" "+m.Value(), 80), m.Resets(now), m.Age(now)})
	}
	err := printTable(cmd.OutOrStdout(), rows)
	if agent, advice := meterAdvice(a.dirs, usage); advice != "" && (agent.Found || len(rows) == 0) {
		cmd.Println(advice)
	}
	for _, p := range usage.Problems {
		message := p.AgentName + ": " + p.Message
		if !p.RetryAt.IsZero() {
			message += " (next try in " + text.Span(p.RetryAt.Sub(now)) + ")"
		}
		warn(cmd, errors.New(message))
	}
	return err
}

// meterAdvice points to --status-line, if the agent that needs it has no meter.
func meterAdvice(dirs paths.Dirs, usage statusd.Usage) (_ hookinstaller.Agent, advice string) {
	agent, found := setup.New(dirs).WithoutMeter()
	if !found || slices.ContainsFunc(usage.Meters, func(m statusd.Meter) bool { return m.Agent == agent.Name && !m.Stale }) {
		return agent, ""
	}
	return agent, asStarted("For a live usage meter of " + agent.Title + ", run `agentlight install " + agent.Name + " --status-line`.")
}

func usageProvidersCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "providers", Short: "List where figures can come from", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			providers := statusd.OpenUsage(a.dirs).Providers()
			if asJSON {
				return printJSON(cmd, map[string]any{"version": 1, "providers": providers})
			}
			rows := [][]string{{"AGENT", "STATE", "READS"}}
			for _, p := range providers {
				row := []string{p.Agent, "off", "files on this machine"}
				if p.Enabled {
					row[1] = "on"
				}
				if p.Consent != "" {
					row[2] = "the vendor's server, after `agentlight usage enable " + p.Agent + "`"
				}
				rows = append(rows, row)
			}
			return printTable(cmd.OutOrStdout(), rows)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func usageEnableCommand(a *app) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use: "enable AGENT", Short: "Let agentlight ask a provider that needs your login",
		Args: cobra.ExactArgs(1), ValidArgs: statusd.UsageOnRequest(),
		RunE: func(cmd *cobra.Command, args []string) error {
			store := statusd.OpenUsage(a.dirs)
			p, err := findUsageProvider(store, args[0])
			if err != nil {
				return err
			}
			if p.Consent != "" && !p.Enabled {
				cmd.Printf("%s\nIt asks at most every 5 minutes, until `agentlight usage disable %s`.\n\n", p.Consent, p.Agent)
				if !yes && !agrees(cmd) {
					return errors.New("nothing was turned on; answer y, or pass --yes")
				}
			}
			if err := store.Consent(p.Agent, true); err != nil {
				return err
			}
			return showUsage(cmd, a, false)
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "consent without being asked")
	return cmd
}

func agrees(cmd *cobra.Command) bool {
	cmd.Print("Allow this? [y/N] ")
	in := bufio.NewScanner(cmd.InOrStdin())
	if !in.Scan() || !isTerminal(cmd.InOrStdin()) {
		cmd.Println()
	}
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(in.Text())))
}

func findUsageProvider(store statusd.UsageStore, agent string) (statusd.UsageProvider, error) {
	for _, p := range store.Providers() {
		if p.Agent == agent {
			return p, nil
		}
	}
	return statusd.UsageProvider{}, usagef("there is no usage provider %q; `agentlight usage providers` lists them", agent)
}
