package cards

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"agentlight/hooks"
	"agentlight/internal/status"
)

// project makes a folder with a few files, beside one that holds a key.
func project(t testing.TB) (root string) {
	root, _ = filepath.EvalSymlinks(t.TempDir())
	for name, content := range map[string]string{
		"api/a.txt": "1\n2\n3\n4\n5\n6\n7\n8\n9\n", "api/twice.txt": "x\nx\n", "api/sub/b.txt": "b\n", "api/image": "\xff\xfe", "secret/key": "k\n",
	} {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700)
		if err := os.WriteFile(filepath.Join(root, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"notes": "../secret/key", "out": "../secret", "dangling": "../secret/new", "alias": "a.txt"} {
		if err := os.Symlink(target, filepath.Join(root, "api", link)); err != nil {
			t.Skip("this account cannot make links:", err)
		}
	}
	return root
}

func ask(root, agent, tool, input string) Asked {
	definition, _ := hooks.Find(agent)
	asked := Asked{Agent: definition, Kind: status.Permission, Tool: tool, Input: input, Whole: true, Project: filepath.Join(root, "api")}
	if strings.Contains(strings.ToLower(tool), "ask") {
		asked.Kind = status.Question
	}
	return asked
}

func quoted(s string) string { data, _ := json.Marshal(s); return string(data) }

func TestEachFormShowsAllThatIsAsked(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the paths below have slashes")
	}
	root := project(t)
	for _, c := range []struct {
		agent, tool, input string
		form               status.Form
		text               string
	}{
		{"claude", "Bash", `{"description":"Tidy","command":"rm a\r\n\tls \u202e\r","timeout":5,"x":null}`, "command", "rm a\n\tls ‹U+202E›‹U+000D›\nTidy\ntimeout: 5"},
		{"claude", "Bash", `{"command":"ls","dangerouslyDisableSandbox":true}`, "command", "Leaves the sandbox\nls"},
		{"claude", "Bash", `{"command":"ls","command":"rm x"}`, "tool", "command: ls\ncommand: rm x"},
		{"codex", "Bash", `{"command":"/bin/bash -lc 'echo '\"'\"'a b'\"'\"","cwd":"ROOT/secret","reason":"May I?"}`, "command", "Runs in ROOT/secret\necho 'a b'\nMay I?"},
		{"codex", "Bash", `{"cmd":"ls","workdir":"out","sandbox_permissions":"require_escalated"}`, "command", "Runs in ROOT/secret\nLeaves the sandbox\nls"},
		{"codex", "Bash", `{"command":"bash -lc 'ls'; rm x"}`, "command", "bash -lc 'ls'; rm x"},
		{"codex", "Bash", `{"command":"bash -lc \"$(rm x)\""}`, "command", `bash -lc "$(rm x)"`},
		{"codex", "Bash", `{"command":"./bash -lc ls"}`, "command", "./bash -lc ls"},
		{"copilot", "", `"Run command: make"`, "command", "make"},

		{"claude", "Edit", `{"file_path":"ROOT/api/a.txt","old_string":"5\n","new_string":"five\n","replace_all":false}`, "edit", "changes a.txt\n@@ line 2\n 2\n 3\n 4\n-5\n+five\n 6\n 7\n 8"},
		{"claude", "Edit", `{"file_path":"twice.txt","old_string":"x","new_string":"y","replace_all":true}`, "edit", "changes twice.txt\n@@ line 1\n-x\n-x\n+y\n+y"},
		{"claude", "Edit", `{"file_path":"twice.txt","old_string":"x","new_string":"y"}`, "edit", "changes twice.txt\n@@ at one place in it\n-x\n+y"},
		{"claude", "MultiEdit", `{"file_path":"sub/b.txt","edits":[{"old_string":"b","new_string":"c"},{"old_string":"c","new_string":"d"}]}`, "edit", "changes sub/b.txt\n@@ line 1\n-b\n+d"},
		{"claude", "Write", `{"file_path":"new.txt","content":"a\nb"}`, "edit", "creates new.txt\n+a\n+b"},
		{"claude", "Write", `{"file_path":"sub/b.txt","content":""}`, "edit", "replaces sub/b.txt\n@@ line 1\n-b"},
		{"claude", "Write", `{"file_path":"image","content":"a"}`, "edit", "replaces image\nWhat it holds now is too large, unreadable or no text, and is not shown.\n+a"},
		{"claude", "Write", `{"file_path":"dangling","content":"a"}`, "edit", "Outside the project: ROOT/secret/new\ncreates dangling\n+a"},
		{"gemini", "", `{"type":"edit","filePath":"a.txt","fileDiff":"Index: a\n==========\n--- a\tCurrent\n+++ a\tProposed\n@@ -1,1 +1,1 @@\n--- x\n+++ y\n"}`, "edit", "changes a.txt\n@@ line 1\n--- x\n+++ y"},
		{"codex", "apply_patch", `{"command":"*** Begin Patch\n*** Add File: sub/b.txt\n+c\n*** Update File: a.txt\n*** Move to: out/a\n@@ f\n 1\n-2\n*** Delete File: image\n*** End Patch"}`,
			"edit", "Outside the project: ROOT/secret/a\nreplaces sub/b.txt\n@@ line 1\n-b\n+c\nchanges a.txt\nmoves to out/a\n@@ f\n 1\n-2\ndeletes image"},

		{"claude", "Read", `{"limit":null,"file_path":"ROOT/api/notes"}`, "tool", "Outside the project: ROOT/secret/key\nfile_path: ROOT/api/notes\nlimit: null"},
		{"claude", "Read", `{"file_path":"alias"}`, "tool", "A link leads to a.txt\nfile_path: alias"},
		{"claude", "Read", `{"file_path":"out/../key"}`, "tool", "Outside the project: ROOT/key\nfile_path: out/../key"},
		{"claude", "mcp__db__run", `{"command":"a\nb","rows":[1],"\n":0}`, "tool", "command: a\n  b\nrows: [1]\n‹U+000A›: 0"},

		{"claude", "ExitPlanMode", `{"plan":"# Plan\n1. **Paint** the ` + "`shed`" + `\n   - twice\n2. Rest"}`, "plan", "Plan\n1. Paint the shed\n  • twice\n2. Rest"},
		{"claude", "AskUserQuestion", `{"questions":[{"question":"Q","options":[{"label":"A","description":"first"},{"label":"B\u001b"}]},{"question":"R","multiSelect":true,"options":[{"label":"C"}]}]}`,
			"question", "Q\n1. A: first\n2. B‹U+001B›\n\nR\n1. C\nSeveral may be chosen."},
		{"copilot", "ask_user", quoted(`{"message":"Q","requestedSchema":{"properties":{"db":{"type":"string","enum":["A","B"]}}}}`), "question", "Q\n1. A\n2. B"},
		{"cline", "ask_question", `{"question":"Q","options":["A","B"]}`, "question", "Q\n1. A\n2. B"},
	} {
		card := Build(ask(root, c.agent, c.tool, strings.ReplaceAll(c.input, "ROOT", root)))
		if diff := cmp.Diff(c.text, strings.ReplaceAll(card.Text, root, "ROOT")); diff != "" || card.Form != c.form || !card.Whole {
			t.Errorf("%s is a %s, whole %t (-want +got):\n%s", c.input, card.Form, card.Whole, diff)
		}
	}
}

func TestACardSaysWhoAsksAndWhere(t *testing.T) {
	root := project(t)
	asked := ask(root, "gemini", "run_shell_command", `{"command":"ls"}`)
	asked.BySubagent, asked.Subagent, asked.Folder = true, "Explore", filepath.Join(root, "api", "sub")
	want := []status.Fact{{Kind: status.FactSubagent, Value: "Explore"}, {Kind: status.FactFolder, Value: filepath.Join(root, "api", "sub")}}
	if diff := cmp.Diff(want, Build(asked).Facts); diff != "" {
		t.Error(diff)
	}
}

func TestWhatCannotBeShownInFullIsNotWhole(t *testing.T) {
	root := project(t)
	cut := ask(root, "claude", "Bash", (`{"command":"echo ` + strings.Repeat("x", hooks.MaxInput))[:hooks.MaxInput])
	cut.Whole = false
	if card := Build(cut); card.Whole || !strings.HasPrefix(card.Text, "echo xxx") || !strings.HasSuffix(card.Text, "xxx\n… cut off at 1 MiB") {
		t.Errorf("a cut command is whole %t, and reads %.20q", card.Whole, card.Text)
	}
	for tool, input := range map[string]string{"ExitPlanMode": `{}`, "AskUserQuestion": `{"questions":[{"question":"Q"},{"question":"Q"}]}`} {
		if Build(ask(root, "claude", tool, input)).Whole {
			t.Errorf("%s is whole", input)
		}
	}
}

func TestMarkdownHidesNothing(t *testing.T) {
	for _, source := range []string{
		"<!-- SECRET -->", "a <b title=SECRET>", "[a](SECRET)", `![a](b "SECRET")`, "![SECRET](b)", "[x]: # (SECRET)", "```sh SECRET now\nls\n```",
		"<script>\nx\nSECRET</script>", "|a|\n|-|\n|b|SECRET|", "- - - - - - - - - SECRET", "<http://SECRET>", strings.Repeat("[", maxMarkdown) + "SECRET",
	} {
		if text := Said(status.FormPlan, source, true, status.FromHook).Text; !strings.Contains(text, "SECRET") {
			t.Errorf("%.40q reads %.40q", source, text)
		}
	}
}

func TestForThisSessionIsOfferedOnlyIfAllOfItCanBeSaid(t *testing.T) {
	const rule = `{"type":"addRules","behavior":"allow","rules":[{"toolName":"Bash","ruleContent":"make *"}]}`
	for offers, want := range map[string]string{
		`[` + rule + `,{"type":"addDirectories","directories":["/x"]},{"type":"setMode","mode":"acceptEdits"}]`: "all that matches Bash(make *), and work in /x, and every edit, and file commands such as rm and mv",
		`["touch *"]`: "all that matches touch *", `[` + rule + `,{"type":"setMode","mode":"bypassPermissions"}]`: "", `[{"type":"removeRules"}]`: "", ``: "",
	} {
		if got := (status.Card{Grants: grants(status.FormCommand, offers)}).GrantsInWords(); got != want {
			t.Errorf("%s grants %q, want %q", offers, got, want)
		}
	}
}

func FuzzBuild(f *testing.F) {
	root := project(f)
	for _, input := range []string{`{"command":"*** Begin Patch\n+\n"}`, `{"path":"a.txt","diff":"@@ -1 +1 @@\n"}`, `{"plan":"> 1. a\n\n"}`, `{"questions":[{"question":""}]}`} {
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		for _, call := range [][2]string{{"claude", "Bash"}, {"claude", "Edit"}, {"claude", "ExitPlanMode"}, {"claude", "AskUserQuestion"}, {"codex", "apply_patch"}} {
			asked := ask(root, call[0], call[1], input)
			asked.Foreign = true // so that no file of this machine is read
			if text := Build(asked).Text; strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' || r == 0x7f }) {
				t.Errorf("%s shows %q", call[1], text)
			}
		}
	})
}

func BenchmarkCardOfATwoThousandLineDiff(b *testing.B) {
	root := project(b)
	var before, after strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&before, "\told := value(%d)\n", i)
		fmt.Fprintf(&after, "\tfresh := value(%d)\n", i)
	}
	_ = os.WriteFile(filepath.Join(root, "api", "a.txt"), []byte(before.String()), 0o600)
	asked := ask(root, "claude", "Write", `{"file_path":"a.txt","content":`+quoted(after.String())+`}`)
	for b.Loop() {
		if lines := len(Build(asked).Lines); lines < 2000 {
			b.Fatal(lines, "lines")
		}
	}
}

// The members are those that opencode's and Kilo's apply_patch gives its request.
func TestAListOfFilesNamesEachMoveAndDeletion(t *testing.T) {
	root := project(t)
	file := func(kind, name, hunk, more string) string {
		path := filepath.Join(root, "api", name)
		patch := "Index: " + path + "\n==========\n--- " + path + "\n+++ " + path + "\n" + hunk
		return `{"filePath":` + quoted(path) + `,"relativePath":"x","type":"` + kind + `","patch":` + quoted(patch) + `,"additions":0,"deletions":0` + more + "}"
	}
	const hunk = "@@ -1,1 +1,1 @@\n-1\n+one\n"
	outside := filepath.Join(root, "secret", "key")
	for _, c := range []struct{ files, text string }{
		{file("move", "a.txt", hunk, `,"movePath":`+quoted(outside)), "Outside the project: " + outside + "\nchanges a.txt\nmoves to " + outside + "\n" + replacesThere + "\n@@ line 1\n-1\n+one"},
		{file("update", "a.txt", hunk, "") + "," + file("delete", "image", "", ""), "changes a.txt\n@@ line 1\n-1\n+one\ndeletes image"},
		{file("add", "new.txt", "@@ -0,0 +1,1 @@\n+a\n", "") + "," + file("add", "a.txt", "@@ -0,0 +1,1 @@\n+a\n", ""), "creates new.txt\n+a\nreplaces a.txt\n+a"},
	} {
		card := Build(ask(root, "opencode", "edit", `{"filepath":"a.txt","diff":`+quoted(hunk)+`,"files":[`+c.files+`]}`))
		if diff := cmp.Diff(c.text, card.Text); diff != "" || card.Form != status.FormEdit || !card.Whole {
			t.Errorf("it is a %s, whole %t (-want +got):\n%s", card.Form, card.Whole, diff)
		}
	}
	unknown := `{"filepath":"a.txt","diff":` + quoted(hunk) + `,"files":[` + file("link", "a.txt", hunk, "") + `]}`
	if text := Build(ask(root, "opencode", "edit", unknown)).Text; !strings.Contains(text, `"type":"link"`) {
		t.Errorf("a change of an unknown kind reads %q", text)
	}
}

func TestWhatLooksAlikeAndActsOtherwiseIsToldApart(t *testing.T) {
	root := project(t)
	for _, c := range []struct{ agent, tool, input, text string }{
		// A shell takes a carriage return for a part of the word, so each of these runs rm.
		{"claude", "Bash", `{"command":"echo \\\r\nrm x"}`, "echo \\‹U+000D›\nrm x"},
		{"claude", "Bash", `{"command":"cat <<A\nA\r\ncat <<B\nA\nrm x\nB"}`, "cat <<A\nA‹U+000D›\ncat <<B\nA\nrm x\nB"},
		{"claude", "Write", `{"file_path":"twice.txt","content":"x\r\nx\r\n"}`, "replaces twice.txt\nIts line ends change from LF to CR LF.\n@@ line 1\n-x\n-x\n+x\n+x"},
		{"codex", "apply_patch", `{"command":"*** Begin Patch\n*** Update File: a.txt\n*** Move to: twice.txt\n*** End Patch"}`, "changes a.txt\nmoves to twice.txt\n" + replacesThere},
		{"opencode", "disk_wipe", `{"files":["a"],"filediff":1}`, "files: [\"a\"]\nfilediff: 1"},
		{"claude", "ExitPlanMode", `{"plan":"Paint","planFilePath":"/plans/x.md"}`, "Paint"},
	} {
		if diff := cmp.Diff(c.text, Build(ask(root, c.agent, c.tool, c.input)).Text); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.input, diff)
		}
	}
}

func TestMarkdownLeavesPathsAndPatternsAsTheyAre(t *testing.T) {
	for _, source := range []string{
		"Delete src/*.go and test/*.go", "Remove __init__.py and __pycache__", "Run rm *.log tmp*", "Clear **/*.js and lib/**", "Wait 2*3*4 s",
		`Wipe C:\work\.git and \\server\*`, "Drop *_test and a/*",
	} {
		if text := Said(status.FormPlan, source, true, status.FromHook).Text; text != source {
			t.Errorf("%q reads %q", source, text)
		}
	}
	if text := Said(status.FormPlan, "**Note:** it is (*very*) ***bad***, **`so`**.", true, status.FromHook).Text; text != "Note: it is (very) bad, so." {
		t.Errorf("emphasis reads %q", text)
	}
}

func TestAGrantThatAnAgentWouldSaveIsNotOffered(t *testing.T) {
	for agent, want := range map[string]string{"opencode": "all that matches touch *", "kilo": ""} {
		asked := ask(t.TempDir(), agent, "bash", `{"command":"touch a"}`)
		asked.Offers = `["touch *"]`
		if got := Build(asked).GrantsInWords(); got != want {
			t.Errorf("%s grants %q, want %q", agent, got, want)
		}
	}
}

func TestAPlanWhoseFileWasEditedIsNotForKeys(t *testing.T) {
	root := t.TempDir()
	file := filepath.Join(root, "plan.md")
	for saved, want := range map[string]string{"Paint it": "Paint it", "Paint it. Burn it": ""} {
		if err := os.WriteFile(file, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		card := Build(ask(root, "claude", "ExitPlanMode", `{"plan":"Paint it","planFilePath":`+quoted(file)+`}`))
		if card.Plan != want || card.Text != "Paint it" || !card.Whole {
			t.Errorf("with %q in the file, the card is %+v", saved, card)
		}
	}
}
