package cli

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"agentlight/internal/config"
	"agentlight/internal/paths"
	"agentlight/test/manual"
)

// describe writes one command as an entry of a list, followed by those below it.
func describe(page *strings.Builder, cmd *cobra.Command) {
	if len(cmd.Commands()) == 0 || cmd.HasAvailableLocalFlags() || cmd.Long != "" {
		about := manual.Sentence(cmd.Short)
		if cmd.Long != "" {
			item, as := regexp.MustCompile(`\n  (\S+) +(.*)`), " `$1` gives: $2."
			if first := item.FindString(cmd.Long); first != "" && strings.Contains(cmd.Parent().Long, first) {
				as = "" // the entry above has the list already
			}
			about = item.ReplaceAllString(cmd.Long, as)
		}
		fmt.Fprintf(page, "- `%s`\n\n  %s\n", strings.TrimSuffix(cmd.UseLine(), " [flags]"), strings.Join(strings.Fields(about), " "))
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if flag.Hidden {
				return
			}
			value, usage := pflag.UnquoteUsage(flag)
			if value != "" && flag.DefValue != "" && flag.DefValue != "0" && flag.DefValue != "[]" {
				usage += " (default: " + flag.DefValue + ")"
			}
			fmt.Fprintf(page, "  - `%s`: %s\n", strings.TrimSpace("--"+flag.Name+" "+strings.ToUpper(value)), usage)
		})
		page.WriteString("\n")
	}
	for _, child := range cmd.Commands() {
		describe(page, child)
	}
}

func TestManualListsTheCommands(t *testing.T) {
	root := newRoot(new(bool))
	var page strings.Builder
	for _, group := range append(root.Groups(), &cobra.Group{Title: "Others"}) {
		fmt.Fprintf(&page, "## %s\n\n", strings.TrimSuffix(group.Title, ":"))
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID && cmd.IsAvailableCommand() && cmd.Name() != "completion" { // that one is cobra's
				describe(&page, cmd)
			}
		}
	}
	manual.Keep(t, "docs/reference/commands.md", "commands", page.String())
}

var (
	// call finds our program as a command of a shell line, and its words up to the end of that command.
	call = regexp.MustCompile(`(?:^|\$\(|[|&] |exec |^(?:\w+=\S+ )+)(?:bin/)?agentlight((?: +(?:'[^']*'|"[^"]*"|[^\s|)>'"#;][^\s)]*))+)`)
	word = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)
)

// checkCall does all that the program would do with these words, short of running the command.
// Running text may name a command without its arguments, so there only what is given must be right.
func checkCall(t *testing.T, words []string, whole bool) error {
	cmd, rest, err := newRoot(new(bool)).Find(words)
	if err != nil || cmd.DisableFlagParsing {
		return err
	}
	cmd.InitDefaultHelpFlag()
	if err := cmd.ParseFlags(rest); err != nil {
		return err
	}
	args := cmd.Flags().Args()
	if whole || cmd.HasSubCommands() {
		err = cmd.ValidateArgs(args)
	}
	if whole && err == nil {
		err = cmd.ValidateRequiredFlags()
	}
	if cmd.CommandPath() == "agentlight config set" && len(args) == 2 && args[0] != "KEY" {
		return config.Set(paths.Under(t.TempDir()), args[0], args[1])
	}
	return err
}

func TestEveryCommandInTheManualIsOneThatTheProgramTakes(t *testing.T) {
	checked := 0
	for name, page := range manual.Pages(t) {
		for whole, lines := range map[bool][]string{true: manual.ShellLines(page), false: manual.Spans(page)} {
			for _, line := range lines {
				for _, match := range call.FindAllStringSubmatch(line, -1) {
					words := word.FindAllString(match[1], -1)
					for i := range words {
						words[i] = strings.Trim(words[i], `'"`)
					}
					if checked++; name == "docs/reference/commands.md" { // its usage lines are generated
						continue
					} else if err := checkCall(t, words, whole); err != nil {
						t.Errorf("%s: agentlight%s: %v", name, match[1], err)
					}
				}
			}
		}
	}
	if checked < 100 {
		t.Errorf("only %d commands were found", checked)
	}
	for _, wrong := range []string{"nonsense", "web nonsense", "status --nonsense", "config set popin.on nonsense", "snooze", "answer api allow"} {
		if checkCall(t, strings.Fields(wrong), true) == nil {
			t.Errorf("%q passes the check", wrong)
		}
	}
}
