package manual

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"agentlight/assets"
	"agentlight/internal/config"
	"agentlight/internal/screenrules"
	"agentlight/internal/status"
)

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(page string) (anchors []string) {
	for _, match := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(fence.ReplaceAllString(page, ""), -1) {
		anchors = append(anchors, strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return anchors
}

func TestEveryLinkLeadsSomewhereAndEverythingIsLinkedTo(t *testing.T) {
	pages, linked := Pages(t), map[string]bool{"README.md": true}
	for name, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(page, -1) {
			target := name
			if link[1] != "" {
				target = path.Join(path.Dir(name), link[1])
				linked[target] = true
			}
			if _, err := os.Stat(filepath.Join(Root(t), target)); err != nil || link[2] != "" && !slices.Contains(anchorsOf(pages[target]), link[2]) {
				t.Errorf("%s has the dead link %s", name, link[0])
			}
		}
	}
	files, _ := filepath.Glob(filepath.Join(Root(t), "docs", "*", "*"))
	for _, file := range files {
		if name, _ := filepath.Rel(Root(t), file); !linked[filepath.ToSlash(name)] {
			t.Errorf("nothing links to %s", name)
		}
	}
}

func TestTheGuideStaysShort(t *testing.T) {
	words := 0
	for name, page := range Pages(t) {
		if path.Dir(name) == "docs/guide" {
			words += len(strings.Fields(page))
		}
	}
	if words < 3000 || words > 8000 {
		t.Errorf("the guide has %d words, and should have 3,000 to 8,000", words)
	}
}

func TestExamplesInJSONAndTOMLAreTakenByTheProduct(t *testing.T) {
	scratch := func(name, content string) string {
		file := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return file
	}
	tried := map[string]int{}
	for name, page := range Pages(t) {
		for _, example := range Examples(page, "toml") {
			tried["settings"]++
			if _, problems := config.Load(scratch("config.toml", example)); len(problems) > 0 {
				t.Errorf("%s: %v", name, problems)
			}
		}
		for _, example := range Examples(page, "json") {
			strict := json.NewDecoder(strings.NewReader(example))
			strict.DisallowUnknownFields()
			var err error
			switch {
			case strings.Contains(example, `"counts"`):
				tried["status"]++
				err = strict.Decode(new(status.Snapshot))
			case strings.Contains(example, `"MY_BOT"`):
				tried["rules"]++
				_, _, err = screenrules.Open(assets.Rules(), t.TempDir()).Check(scratch("my-bot.json", example))
			default:
				err = json.Unmarshal([]byte(example), new(any))
			}
			if err != nil {
				t.Errorf("%s: %v in\n%s", name, err, example)
			}
		}
	}
	if len(tried) != 3 {
		t.Errorf("only these examples were found: %v", tried)
	}
}

func TestEveryMakeTargetAndSettingThatIsNamedExists(t *testing.T) {
	var makefiles []byte
	for _, name := range []string{"Makefile", "assets/packaging/packaging.mk"} {
		data, err := os.ReadFile(filepath.Join(Root(t), name))
		if err != nil {
			t.Fatal(err)
		}
		makefiles = append(makefiles, data...)
	}
	target := regexp.MustCompile(`^(?:\w+=\S+ )*make ([a-z][\w-]*)`)
	setting := regexp.MustCompile(`^((?:light|popin|screen|notify|push|presence|details|answers|control|web|usage)\.[a-z_]+)(?:$| =)`)
	for name, page := range Pages(t) {
		for _, text := range slices.Concat(ShellLines(page), Spans(page)) {
			if m := target.FindStringSubmatch(text); m != nil && !regexp.MustCompile(`(?m)^`+m[1]+`:`).Match(makefiles) {
				t.Errorf("%s names `%s`", name, m[0])
			}
			if m := setting.FindStringSubmatch(text); m != nil && path.Ext(m[1]) != ".json" {
				if _, err := config.Lookup(m[1]); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			}
		}
	}
}

func TestManualListsTheSettings(t *testing.T) {
	rows := [][]string{{"Setting", "Default", "What it does", "It takes"}}
	for _, key := range config.Keys() {
		value := key.Default
		if value == "" {
			value = `""`
		}
		rows = append(rows, []string{"`" + key.Name + "`", "`" + value + "`", Sentence(key.Help), key.Takes})
	}
	Keep(t, "docs/reference/settings.md", "settings", Table(rows))
}
