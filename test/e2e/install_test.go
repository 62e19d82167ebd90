//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/test/rig"
	"agentlight/test/rig/model"
)

// installComplaint is what the agents print about a hook or a config that they dislike.
var installComplaint = regexp.MustCompile(`(?i)hook.*(fail|error|warning|blocked|timeout)|settings (warning|error)|invalid|execution blocked`)

func installDoctor(w *rig.World, agent string) gjson.Result {
	out, _ := w.Try("agentlight", "doctor", "--json")
	return gjson.Get(out, `agents.#(agent=="`+agent+`")`)
}

func TestInstalledHooksFireAndTheirLossGoesUnnoticed(t *testing.T) {
	for _, name := range rig.Agents {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := rig.New(t)
			w.Setenv("XDG_DATA_HOME", w.Path("Ann O'Neil $HOME & 用户"))
			w.Run("agentlight", "install", name)
			if trusted := installDoctor(w, name).Get("trusted"); trusted.Bool() {
				t.Error("doctor calls the hooks trusted before any review")
			}
			agent := w.Agent(name, rig.Launch{})
			// The answer is not in the prompt, whose echo oh-my-pi leaves out now and then, with or without hooks.
			agent.Prompt(model.Saying("first answer"))
			w.Until("a hook has written", func() bool { return !hooks.NewStore(w.Dirs).LastEvents()[name].IsZero() })
			agent.Await(`first answer`)
			agent.AwaitPrompt()
			if got := installDoctor(w, name); !got.Get("dry_run_passed").Bool() || got.Get("trusted").Raw == "false" {
				t.Errorf("doctor says %s", got)
			}

			if err := os.Remove(filepath.Join(w.Getenv("XDG_DATA_HOME"), "agentlight/bin/agentlight-hook")); err != nil {
				t.Fatal(err)
			}
			agent.Prompt("RUN touch ran")
			agent.Approve()
			agent.Await(model.Finished)
			if _, err := os.Stat(w.Path("api/ran")); err != nil {
				t.Errorf("without the hook, the tool did not run: %v", err)
			}
			if complaint := installComplaint.FindString(agent.Screen()); complaint != "" {
				t.Errorf("the agent complains: %s", complaint)
			}
		})
	}
}

func TestInstallChainsClaudesStatusLine(t *testing.T) {
	t.Parallel()
	const settings = `{"statusLine": {"type": "command", "command": "grep -q session_id && echo \"it's mine\""}}`
	w := rig.New(t)
	w.WriteFile(".claude/settings.json", settings)
	w.Run("agentlight", "install", "claude", "--status-line")
	claude := w.Agent("claude", rig.Launch{Subscriber: true})
	claude.Prompt("SAY")
	claude.Await(`it's mine`)
	w.Until("the hook has kept the usage figures", func() bool {
		kept, _ := os.ReadDir(filepath.Join(w.Dirs.State, "quotas"))
		return len(kept) > 0
	})
	w.Run("agentlight", "uninstall")
	if got := w.ReadFile(".claude/settings.json"); got != settings {
		t.Errorf("the settings came back as %s", got)
	}
}
