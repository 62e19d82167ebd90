package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agentlight/assets"
	"agentlight/hookinstaller"
	"agentlight/internal/config"
	"agentlight/internal/i18n"
)

func configCommand(a *app) *cobra.Command {
	get := &cobra.Command{
		Use: "get KEY", Short: "Print one setting", Args: cobra.ExactArgs(1), ValidArgsFunction: completeSetting,
		RunE: func(cmd *cobra.Command, args []string) error {
			key, err := config.Lookup(args[0])
			if err == nil {
				cmd.Println(key.Value(a.settings(cmd)))
			}
			return err
		},
	}
	set := &cobra.Command{
		Use: "set KEY VALUE", Short: "Change one setting; it applies at once",
		Args: cobra.ExactArgs(2), ValidArgsFunction: completeSetting,
		RunE: func(cmd *cobra.Command, args []string) error {
			results, err := hookinstaller.New(a.dirs).Set(args[0], args[1])
			for _, result := range results {
				_ = printResult(cmd, result, nil, hookinstaller.Options{})
			}
			if err == nil && strings.HasPrefix(args[0], "push.") {
				a.warnOfRefusedPush(cmd)
			}
			if err == nil && args[0] == config.HotkeyKey {
				return a.checkHotkey(cmd)
			}
			if args[0] == config.AnswersKey {
				if settings, _ := config.Load(a.dirs.Settings()); settings.Answers.Enabled {
					cmd.Println(i18n.For(assets.Words).Say("answers.note") + ".")
				}
			}
			return err
		},
	}
	path := &cobra.Command{
		Use: "path", Short: "Print where config.toml is", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) { cmd.Println(a.dirs.Settings()) },
	}
	return parent("config", "Show and change settings", groupFirst, get, set, configListCommand(a), path)
}

func configListCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "list", Short: "List every setting with its value", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, problems := config.Load(a.dirs.Settings())
			values := map[string]any{}
			rows := [][]string{{"KEY", "VALUE", "MEANING"}}
			for _, key := range config.Keys() {
				values[key.Name] = key.Value(settings)
				rows = append(rows, []string{key.Name, fmt.Sprint(values[key.Name]), key.Help})
			}
			var err error
			if asJSON {
				err = printJSON(cmd, map[string]any{"version": 1, "settings": values})
			} else {
				err = printTable(cmd.OutOrStdout(), rows)
			}
			for _, problem := range problems {
				warn(cmd, problem)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func completeSetting(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var words []cobra.Completion
	for _, key := range config.Keys() {
		if len(args) == 0 {
			words = append(words, cobra.CompletionWithDesc(key.Name, key.Help))
		} else if len(args) == 1 && args[0] == key.Name && cmd.Name() == "set" {
			words = key.Choices
		}
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}
