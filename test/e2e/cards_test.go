//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"agentlight/internal/status"
	"agentlight/test/rig"
	"agentlight/test/rig/model"
)

type object = map[string]any

// idRoutes has the agents that can be answered in any terminal.
var idRoutes = map[string]status.Route{"claude": status.ByHook, "codex": status.BySocket, "opencode": status.ByHook}

// longEdit returns the prompt on which an agent replaces notes.txt with 40 new lines, and those lines.
func longEdit(w *rig.World, agent string) (prompt, content string) {
	for i := range 40 {
		content += fmt.Sprintf("MARKER line %d\n", i+1)
	}
	path := filepath.Join(w.Project, "notes.txt")
	return map[string]string{
		"claude":   model.Calling("Write", object{"file_path": path, "content": content}),
		"opencode": model.Calling("write", object{"filePath": path, "content": content}),
		"codex": model.Calling("apply_patch", object{
			"patch": "*** Begin Patch\n*** Add File: notes.txt\n+" + strings.ReplaceAll(strings.TrimSpace(content), "\n", "\n+") + "\n*** End Patch\n",
		}),
	}[agent], content
}

// twoQuestions returns the prompt on which an agent asks two questions. The second takes several choices, except in Codex, which has none such.
func twoQuestions(agent string) string {
	question := func(id, text string, labels ...string) object {
		var options []object
		for _, label := range labels {
			options = append(options, object{"label": label, "description": "Use " + label})
		}
		return object{"header": id, "question": text, "options": options}
	}
	one, several := question("db", "Which database?", "Postgres", "SQLite"), question("parts", "Which parts?", "Auth", "Cache", "Search")
	switch agent {
	case "claude":
		one["multiSelect"], several["multiSelect"] = false, true
	case "opencode":
		several["multiple"] = true
	case "codex":
		one["id"], several["id"] = "db", "parts"
	}
	tool := map[string]string{"claude": "AskUserQuestion", "codex": "request_user_input", "opencode": "question"}[agent]
	return model.Calling(tool, object{"questions": []object{one, several}})
}

func awaitHeard(w *rig.World, pattern string) {
	w.Until("the model has heard "+pattern, func() bool { return regexp.MustCompile(pattern).MatchString(w.Model().Heard()) })
}

func TestWholeAnswersReachEachAgent(t *testing.T) {
	t.Parallel()
	for name, route := range idRoutes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := answering(t, name)
			w.Daemon()
			awaitAnswering(w)
			launch := rig.Launch{}
			if name == "codex" { // only then does an edit ask
				launch.Args = []string{"--sandbox", "read-only"}
			}
			agent, panel := w.Agent(name, launch), w.Pane("agentlight", "panel")
			finish := func() { w.Reaches(name, status.Done); agent.AwaitPrompt() }
			typeInPanel := func(title, words string) {
				panel.Await(title)
				panel.Enter(words)
			}

			agent.Prompt("RUN touch denied")
			awaitRequest(w, "touch denied", route)
			panel.Await("t deny and say why")
			panel.Press("t")
			typeInPanel("tell it why", "use the staging one")
			panel.Await("Denied the request")
			awaitHeard(w, "use the staging one")
			finish()

			prompt, content := longEdit(w, name)
			agent.Prompt(prompt)
			edit := awaitRequest(w, "creates notes.txt\n+MARKER line 1\n", route)
			if edit.Form != status.FormEdit || !slices.Contains(edit.Answers, status.AllowSession) || len(edit.Grants) == 0 {
				t.Fatalf("the card is %+v", edit)
			}
			signalsFindNoMarker(t, w)
			mustAnswer(w, edit, status.AllowSession)
			finish()
			if got := w.ReadFile("api/notes.txt"); got != content || made(w, "denied") || made(w, ".claude/settings.local.json") {
				t.Fatalf("the project holds %s", w.Run("ls", "-AR", w.Project))
			}

			if name == "codex" {
				agent.Command("/plan")
				agent.Await("Plan mode")
			}
			agent.Prompt(twoQuestions(name))
			asked := awaitRequest(w, "Which parts?", route)
			if answer(w, asked, "2") == nil {
				t.Fatal("one answer was taken for two questions")
			}
			parts, heard := "1,3", `Auth\W+Search`
			if !asked.Questions[1].Multiple {
				parts, heard = "3", `parts\W+answers\W+Search`
			}
			panel.Await("t type the answer")
			panel.Press("t")
			typeInPanel("1 of 2", "DuckDB, if it is quick")
			typeInPanel("2 of 2", parts)
			panel.Await("Answered api")
			awaitHeard(w, "DuckDB, if it is quick")
			awaitHeard(w, heard)
		})
	}
}

var planFile = regexp.MustCompile(`/[\w/.-]+/plans/[\w-]+\.md`)

// proposePlan has Claude Code, which must be in plan mode, ask for the approval of a plan. It reads that from a file which it names first.
func proposePlan(w *rig.World, prompt func(string), plan string) {
	if !planFile.MatchString(w.Model().Heard()) {
		prompt("hello")
		w.Reaches("claude", status.Done)
	}
	w.WriteFile(planFile.FindString(w.Model().Heard()), plan)
	prompt(model.Calling("ExitPlanMode", object{}))
}

func TestAPlanIsSentBackAndThenApproved(t *testing.T) {
	t.Parallel()
	w := answering(t, "claude")
	w.Daemon()
	awaitAnswering(w)
	claude := w.Agent("claude", rig.Launch{Args: []string{"--permission-mode", "plan"}})
	proposePlan(w, claude.Prompt, "# Plan\n1. Paint the **shed**\n")
	plan := awaitRequest(w, "Plan\n1. Paint the shed", status.ByHook)
	w.Run("agentlight", "answer", "api", "deny", "--message", "sand it first", "--episode", plan.Episode)
	awaitHeard(w, "sand it first")
	w.Reaches("claude", status.Done)

	proposePlan(w, claude.Prompt, "1. Sand the shed\n")
	mustAnswer(w, awaitRequest(w, "Sand the shed", status.ByHook), status.AllowSession)
	claude.Await("accept edits on")
}

func TestACommandsCardNamesTheFolderThatOnlyCodexsLogHas(t *testing.T) {
	t.Parallel()
	w := answering(t, "codex")
	w.Daemon()
	awaitAnswering(w)
	w.WriteFile("important/keep", "")
	codex := w.Agent("codex", rig.Launch{Args: []string{"--no-daemon"}})
	codex.Prompt(model.Calling("exec_command", object{
		"cmd": "touch there", "workdir": w.Path("important"), "sandbox_permissions": "require_escalated", "justification": "May I?",
	}))
	awaitRequest(w, "Runs in "+w.Path("important")+"\nLeaves the sandbox\ntouch there\nMay I?", status.ByKeys)
}

// Kilo saves its "always" in the user's config, where it would outlast the session.
func TestKiloIsAllowedOnlyOnce(t *testing.T) {
	t.Parallel()
	w := answering(t, "kilo")
	w.Daemon()
	awaitAnswering(w)
	w.Agent("kilo", rig.Launch{}).Prompt("RUN touch allowed")
	card := awaitRequest(w, "touch allowed", status.ByHook)
	if answer(w, card, status.AllowSession) == nil {
		w.Reaches("kilo", status.Done)
		t.Fatalf("it was allowed for the session, and its config has: %s", w.Run("grep", "-r", "touch", filepath.Join(w.Home, ".config", "kilo"), "--include=*.json*", "--exclude-dir=node_modules"))
	}
	mustAnswer(w, card, status.Allow)
	w.Until("the command has run", func() bool { return made(w, "allowed") })
}

func TestAScriptCannotAllowACardThatChangedSinceItsPeek(t *testing.T) {
	t.Parallel()
	w := answering(t, "claude")
	w.Daemon()
	awaitAnswering(w)
	prompt, _ := longEdit(w, "claude")
	w.Agent("claude", rig.Launch{}).Prompt(prompt)
	card := awaitRequest(w, "creates notes.txt", status.ByHook)
	w.Run("ln", "-s", filepath.Join(w.Home, "elsewhere"), filepath.Join(w.Project, "notes.txt"))
	for range 2 {
		if answer(w, card, status.Allow) == nil {
			t.Fatal("a write out of the project was allowed as one in it")
		}
	}
	mustAnswer(w, awaitRequest(w, "Outside the project", status.ByHook), status.Allow)
}
