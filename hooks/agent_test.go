package hooks

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// The hook's scanner skips what it does not know, so a slip would pass in silence.
func TestEveryDefinitionUsesOnlyKnownWords(t *testing.T) {
	const fieldNames = "session parent actor turn at cwd log tool call input request error retry_after detail summary title offers actor_name reply call_folder model context_used context_window name"
	for _, agent := range Agents() {
		data, _ := os.ReadFile(filepath.Join("../assets/agents", agent.Name, "agent.json"))
		if !gjson.ValidBytes(data) || agent.Title == "" || len(agent.Events) == 0 || !regexp.MustCompile(`^[a-z][a-z0-9-]*$`).MatchString(agent.Name) {
			t.Fatalf("%s needs a plain name, and valid JSON with a title and events", agent.Name)
		}
		among := func(word, known string) {
			if !slices.Contains(strings.Fields(known), word) {
				t.Errorf("%s: %q is none of: %s", agent.Name, word, known)
			}
		}
		keys := func(object gjson.Result, known string) {
			for key := range object.Map() {
				among(key, known+" comment")
			}
		}
		file := gjson.ParseBytes(data)
		events := strings.Join(jsonValue(file.Get("events.@keys").Raw).Texts(), " ")
		keys(file, "title order like programs home shared process fields details saves_grants delegates main_actor subagents_by_kind unordered_tools events unsubscribed answers oldest since until install keys sample")
		keys(file.Get("home"), "env default join")
		keys(file.Get("process"), "pid_env session_env hook_env server_arg folder_args headless_args headless_if lapses_if lapses_args")
		keys(file.Get("details"), "lead omit commands edits plans command_prefix")
		keys(file.Get("keys"), "yes no except")
		keys(file.Get("fields"), fieldNames)
		keys(file.Get("since"), events)
		keys(file.Get("until"), events)
		keys(file.Get("answers"), events)
		keys(file.Get("install"), "file scripts traces usual_home_for syntax section shell entry command_at variants versioned own only_keys entry_keys status_line waits async switches next shifted")
		for _, rules := range slices.Concat(file.Get("events.@values").Array(), file.Get("unsubscribed.@values").Array()) {
			if rules.Type == gjson.String {
				among(rules.Str, events)
				continue
			}
			for _, rule := range rules.Array() {
				keys(rule, "if is asks answerable tool not_from refused approved unless_subagent if_awaited joins_only within_turn fields")
				keys(rule.Get("fields"), fieldNames)
				among(rule.Get("is").Str, strings.Join(kindNames[:], " ")+" interrupted limited failed")
				if asks := rule.Get("asks"); asks.Exists() {
					among(asks.Str, "permission question auth")
				}
			}
		}
	}
}

func TestEverySampleOpensASession(t *testing.T) {
	for _, agent := range Agents() {
		b := newBench(t)
		d, _ := define(agent.Name)
		b.send(agent.Name, agent.Events[0].Event, string(d.file.get("sample")))
		if r := b.record(agent.Name, "sample"); r.Cwd != "/sample" {
			t.Errorf("%s: got %+v", agent.Name, r)
		}
	}
}

func TestConfigFolder(t *testing.T) {
	home, here := t.TempDir(), t.TempDir()
	t.Chdir(here)
	for value, want := range map[string]string{
		"":       filepath.Join(home, ".config", "x"),
		"~":      filepath.Join(home, "x"),
		"~/work": filepath.Join(home, "work", "x"),
		"near":   filepath.Join(here, "near", "x"),
		here:     filepath.Join(here, "x"),
	} {
		if got := (Home{Env: "V", Default: ".config", Join: "x"}).Folder(home, func(string) string { return value }); got != want {
			t.Errorf("%q gives %s, want %s", value, got, want)
		}
	}
}

// Comments may name the agent that forced some code. The code itself may not.
func TestNoAgentIsNamedOutsideItsOwnFiles(t *testing.T) {
	var names []string
	folders, _ := filepath.Glob("../assets/agents/*/*.json")
	for _, file := range folders {
		if name := filepath.Base(filepath.Dir(file)); name != "cursor" { // which is also an editor, and a part of every terminal
			names = append(names, name)
		}
	}
	named := regexp.MustCompile(`(?i)(?:\b|_)(` + strings.Join(names, "|") + `)(?:\b|_)`)
	read := 0
	_ = filepath.WalkDir("..", func(path string, entry fs.DirEntry, _ error) error {
		if entry.IsDir() && path != ".." && (entry.Name() == "test" || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || named.MatchString(entry.Name()) {
			return nil
		}
		source, _ := os.ReadFile(path)
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile(path, -1, len(source)), source, nil, 0)
		for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
			if (kind == token.STRING || kind == token.IDENT) && named.MatchString(text) && text != "Pi" {
				t.Errorf("%s has %s", path, text)
			}
		}
		read++
		return nil
	})
	if read < 100 {
		t.Errorf("only %d files were read", read)
	}
}
