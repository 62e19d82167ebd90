package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"agentlight/internal/config"
)

const docs = "../../../../docs"

func readPage(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// tableRows returns the cells of the rows that start with a word in backticks.
func tableRows(page string) [][]string {
	var rows [][]string
	for line := range strings.Lines(page) {
		if strings.HasPrefix(line, "| `") {
			rows = append(rows, strings.Split(strings.Trim(line, "| \n"), " | "))
		}
	}
	return rows
}

func TestManualListsEverySettingWithItsDefault(t *testing.T) {
	want, got := map[string]string{}, map[string]string{}
	for _, key := range config.Keys() {
		want[key.Name] = key.Default
	}
	for _, row := range tableRows(readPage(t, filepath.Join(docs, "settings.md"))) {
		got[strings.Trim(row[0], "`")] = strings.Trim(row[1], "`\"")
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("docs/settings.md (-code +manual):\n%s", diff)
	}
}

func TestManualListsEveryCommandWithItsFlags(t *testing.T) {
	want, got := map[string][]string{}, map[string][]string{}
	var visit func(*cobra.Command)
	visit = func(parent *cobra.Command) {
		for _, cmd := range parent.Commands() {
			if cmd.Hidden || cmd.Name() == "help" || cmd.Name() == "completion" { // these two are cobra's
				continue
			}
			flags := []string{}
			cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
				if !flag.Hidden {
					flags = append(flags, "--"+flag.Name)
				}
			})
			if !cmd.HasSubCommands() || len(flags) > 0 {
				want[strings.TrimPrefix(cmd.CommandPath(), "agentlight ")] = flags
			}
			visit(cmd)
		}
	}
	visit(newRoot(new(bool)))
	want["completion"] = []string{}
	name, flag := regexp.MustCompile("^`([a-z][a-z-]*(?: [a-z][a-z-]*)*)[ `]"), regexp.MustCompile(`--[a-z][a-z-]*`)
	for _, row := range tableRows(readPage(t, filepath.Join(docs, "commands.md"))) {
		got[name.FindStringSubmatch(row[0])[1]] = append([]string{}, slices.Sorted(slices.Values(flag.FindAllString(row[0], -1)))...)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("docs/commands.md (-code +manual):\n%s", diff)
	}
}

func TestManualsLinksLeadSomewhereAndTheReadmeListsEveryPage(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(docs, "*.md"))
	readme := filepath.Join(docs, "..", "README.md")
	for _, page := range pages {
		if !strings.Contains(readPage(t, readme), "(docs/"+filepath.Base(page)+")") {
			t.Errorf("the README does not list %s", filepath.Base(page))
		}
	}
	for _, page := range append(pages, readme) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)(?:#[^)]*)?\)`).FindAllStringSubmatch(readPage(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s links to %s, which is missing", filepath.Base(page), link[1])
			}
		}
	}
}
