//go:build e2e

package e2e

import (
	"encoding/json"
	"maps"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/test/rig"
	"agentlight/test/rig/model"
)

// answering makes a world in which the agent has its hooks, and `answer` is allowed.
func answering(t *testing.T, agent string) *rig.World {
	rig.Need(t, agent)
	w := rig.New(t)
	w.Run("agentlight", "install", agent)
	w.Set("answers.enabled", "true")
	w.Set("control.enabled", "true")
	return w
}

func awaitAnswering(w *rig.World) {
	w.Until("the daemon listens to hooks", func() bool { _, err := os.Stat(w.Dirs.RequestSocket()); return err == nil })
}

// awaitRequest waits until peek shows a request with these words that can be answered by the route.
func awaitRequest(w *rig.World, words string, route status.Route) (d status.Card) {
	w.Until("peek offers "+words+" by "+string(route), func() bool {
		out, _ := w.Try("agentlight", "peek", "api", "--json")
		d = status.Card{}
		return json.Unmarshal([]byte(out), &d) == nil && d.Whole && strings.Contains(d.Text, words) && d.Route == route
	})
	return d
}

func answer(w *rig.World, d status.Card, choice string) error {
	_, err := w.Try("agentlight", "answer", d.Session, choice, "--episode", d.Episode)
	return err
}

func mustAnswer(w *rig.World, d status.Card, choice string) {
	w.Run("agentlight", "answer", d.Session, choice, "--episode", d.Episode)
}

func made(w *rig.World, file string) bool {
	_, err := os.Stat(filepath.Join(w.Project, file))
	return err == nil
}

// hookWaits reports whether a hook that may wait is running below a process.
func hookWaits(pid int) bool {
	return slices.ContainsFunc(rig.Family(pid), func(pid int) bool { return slices.Contains(proc.Args(pid), "answer") })
}

var directRoutes = map[string]status.Route{"claude": status.ByHook, "codex": status.BySocket}

func TestTheFirstAnswerWinsAndNothingElseDecides(t *testing.T) {
	t.Parallel()
	for name, route := range directRoutes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := answering(t, name)
			daemon := w.Daemon()
			awaitAnswering(w)
			agent, tool := w.Agent(name, rig.Launch{}), w.Tool()
			tooLate := func(d status.Card, choice string) {
				t.Helper()
				w.Until("no hook waits", func() bool { return !hookWaits(agent.PID) })
				if err := answer(w, d, choice); err == nil || !strings.Contains(err.Error(), "nothing was sent") {
					t.Fatalf("a late %s gives %v", choice, err)
				}
			}

			agent.Prompt("RUN " + tool.Command)
			approved := awaitRequest(w, tool.Command, route)
			agent.Approve()
			w.Reaches(name, rig.Working...)
			tooLate(approved, status.Deny)
			w.Until("the command runs", tool.Started)
			tool.Release()
			w.Reaches(name, status.Done)

			agent.Prompt("RUN touch escaped")
			escaped := awaitRequest(w, "touch escaped", route)
			if answer(w, approved, status.Allow) == nil {
				t.Fatal("an old episode answered a new request")
			}
			agent.AwaitDialog()
			agent.Answer("Escape")
			w.Reaches(name, status.Idle)
			tooLate(escaped, status.Allow)

			agent.Prompt("RUN touch orphan")
			orphan := awaitRequest(w, "touch orphan", route)
			daemon.Kill()
			tooLate(orphan, status.Allow)
			if w.Settles(name, status.AwaitingInput); made(w, "orphan") || made(w, "escaped") {
				t.Fatal("a command ran that nobody allowed")
			}
			agent.Approve()
			w.Until("the dialog still works", func() bool { return made(w, "orphan") })
		})
	}
}

func TestTheSameCommandTwiceIsTwoRequestsWhenClaudesToolHooksAreLate(t *testing.T) {
	t.Parallel()
	for name, delays := range map[string]map[string]string{
		"punctual": {}, "starts": {"PreToolUse": "1"}, "ends": {"PostToolUse": "1", "PostToolBatch": "0.5"},
		"all": {"PreToolUse": "0.9", "PostToolUse": "0.4", "PostToolBatch": "1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := answering(t, "claude")
			settings := w.ReadFile(".claude/settings.json")
			for event, seconds := range delays {
				entry := "hooks." + event + ".0.hooks.0"
				if !gjson.Get(settings, entry+".async").Bool() {
					t.Fatalf("Claude Code would wait for %s", event)
				}
				settings, _ = sjson.Set(settings, entry+".command", "sleep "+seconds+"; "+gjson.Get(settings, entry+".command").Str)
			}
			w.Daemon()
			awaitAnswering(w)
			w.WriteFile(".claude/settings.json", settings)
			agent := w.Agent("claude", rig.Launch{})
			const command = "echo ran >>runs"
			agent.Prompt("EACH " + command + " + " + command)
			first := awaitRequest(w, command, status.ByHook)
			mustAnswer(w, first, status.Allow)
			second := awaitRequest(w, command, status.ByHook)
			if second.Episode == first.Episode || answer(w, first, status.Allow) == nil {
				t.Fatal("the first episode names the second dialog too")
			}
			// The late hooks land meanwhile, and must leave the request and its route alone.
			w.Settles("claude", status.AwaitingInput)
			mustAnswer(w, second, status.Deny)
			if w.Settles("claude", status.Done); w.ReadFile("api/runs") != "ran\n" {
				t.Errorf("the runs were %q, want one", w.ReadFile("api/runs"))
			}
		})
	}
}

func TestTwoRequestsAtOnceEachGetTheirOwnAnswer(t *testing.T) {
	t.Parallel()
	for name, route := range directRoutes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := answering(t, name)
			w.Daemon()
			awaitAnswering(w)
			w.WriteFile("other.txt", "The other file.\n")
			agent := w.Agent(name, rig.Launch{})
			agent.Prompt("TWO")
			w.Until("both are open", func() bool { return awaitRequest(w, ".txt", route).Others == 1 })
			// The card is the newer request's until the screen shows a dialog, and then that dialog's.
			// An answer that comes just after that change is refused.
			owed := map[string]string{"other.txt": status.Allow, "outside.txt": status.Deny}
			w.Until("each has taken its answer", func() bool {
				card := awaitRequest(w, ".txt", route)
				maps.DeleteFunc(owed, func(file, choice string) bool {
					if !strings.Contains(card.Text, file) {
						return false
					}
					err := answer(w, card, choice)
					if err != nil && !strings.Contains(err.Error(), "its dialog shows another now") {
						t.Fatal(err)
					}
					return err == nil
				})
				return len(owed) == 0
			})
			w.Reaches(name, status.Done)
			transcripts := w.Run("sh", "-c", "cat ~/.claude/projects/*/*.jsonl 2>/dev/null || true")
			allowed := made(w, "other.txt") || strings.Contains(transcripts, "The other file.")
			if denied := !made(w, "outside.txt") && !strings.Contains(transcripts, "Reading this needs approval."); !allowed || !denied {
				t.Errorf("allowed is %t and denied %t:\n%s", allowed, denied, agent.Screen())
			}
		})
	}
}

func TestASubagentsRequestIsAnsweredWithoutAWaitingHook(t *testing.T) {
	t.Parallel()
	for name, route := range map[string]status.Route{"claude": status.ByKeys, "codex": status.BySocket} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := answering(t, name)
			w.Daemon()
			awaitAnswering(w)
			agent := w.Agent(name, rig.Launch{})
			agent.Prompt("SUBAGENT RUN touch delegated")
			agent.AwaitDialog()
			d := awaitRequest(w, "touch delegated", route)
			w.Until("no hook waits", func() bool { return !hookWaits(agent.PID) })
			mustAnswer(w, d, status.Allow)
			w.Until("the command has run", func() bool { return made(w, "delegated") })
		})
	}
}

func TestOpencodeIsAnsweredThroughItsPlugin(t *testing.T) {
	t.Parallel()
	w := answering(t, "opencode")
	w.Daemon()
	awaitAnswering(w)
	agent := w.Agent("opencode", rig.Launch{})
	for _, step := range []struct {
		prompt, words, answer string
		ends                  status.State
	}{
		{"RUN touch allowed", "touch allowed", status.Allow, status.Done},
		{"RUN touch denied", "touch denied", status.Deny, status.Idle},
		{"ASK", "2. Spaces", "2", status.Done},
	} {
		agent.Prompt(step.prompt)
		mustAnswer(w, awaitRequest(w, step.words, status.ByHook), step.answer)
		w.Reaches("opencode", step.ends)
		agent.AwaitPrompt()
	}
	if agent.Await(`Tabs or spaces\?\n.* Spaces`); !made(w, "allowed") || made(w, "denied") {
		t.Errorf("the project holds %s", w.Run("ls", w.Project))
	}
}

// A hook that waited here would hold the run for a day.
func TestNoHookWaitsUnderPrintModeOrAStdioHost(t *testing.T) {
	t.Parallel()
	w := answering(t, "claude")
	w.Daemon()
	awaitAnswering(w)
	// The variables are those that a run inherits when another Claude Code starts it.
	start := func(args ...string) []string {
		return w.AgentCommand("claude", rig.Launch{Args: args, Env: []string{"CLAUDE_CODE_ENTRYPOINT=cli", "CLAUDE_CODE_SESSION_ATTENDED=1"}})
	}
	// The shell outlives it: tmux scrolls a pane's first line away when it says that the pane is dead.
	w.Pane(append([]string{"sh", "-c", `"$@"; exec sleep infinity`, "sh"}, start("-p", "RUN touch printed")...)...).Await(model.Finished)

	const prompt = `{"type":"user","message":{"role":"user","content":"RUN touch hosted"}}`
	host := w.Start("sh", append([]string{"-c", `(echo "$0"; exec sleep infinity) | "$@"`, prompt},
		start("--input-format", "stream-json", "--output-format", "stream-json", "--verbose", "--permission-prompt-tool", "stdio",
			"--include-hook-events")...)...)
	w.Until("the host is asked, and the hook has ended", func() bool {
		out := host.Output()
		return strings.Contains(out, "can_use_tool") && slices.ContainsFunc(strings.Split(out, "\n"), func(line string) bool {
			return strings.Contains(line, `"hook_response"`) && strings.Contains(line, "PermissionRequest")
		})
	})
	if made(w, "printed") || made(w, "hosted") {
		t.Error("a command ran that nobody allowed")
	}
}

func TestWhatIsShownAndAnsweredReachesNoFileLogNotificationOrPush(t *testing.T) {
	t.Parallel()
	w := answering(t, "claude")
	w.X11(rig.NoPanel)
	notifications, phone := overhearNotifications(t, w), new(pushServer)
	server := httptest.NewServer(phone)
	defer server.Close()
	w.Set("push.ntfy_url", server.URL+"/topic")
	w.Set("push.webhook_url", server.URL+"/webhook")
	w.Set("notify.command", "cat >>"+w.Path("alerts"))
	daemon := w.Daemon()
	awaitAnswering(w)
	agent, panel := w.Agent("claude", rig.Launch{}), w.Pane("agentlight", "panel")

	agent.Prompt("RUN touch MARKER")
	panel.Await(`^  touch MARKER(?s:.*) y allow`)
	w.Until("every alert is out", func() bool {
		return len(notifications.all()) > 0 && phone.count("/topic") > 0 && phone.count("/webhook") > 0 && w.ReadFile("alerts") != ""
	})
	check := func() {
		t.Helper()
		signalsFindNoMarker(t, w)
		for what, output := range map[string]string{
			"status": w.Run("agentlight", "status", "--json") + w.Run("agentlight", "status"), "explain": w.Run("agentlight", "explain", "--json"),
			"the inbox": w.Run("agentlight", "inbox", "--json"), "the daemon's output": daemon.Output(),
			"a notification": strings.Join(notifications.all(), "\n"), "notify.command": w.ReadFile("alerts"),
		} {
			if strings.Contains(output, "MARKER") {
				t.Errorf("%s holds content: %s", what, output)
			}
		}
		if phone.count("MARKER") > 0 {
			t.Error("a push holds content")
		}
	}
	check()
	w.Holds("the request stays", rig.Hold, func() bool { return panel.Shows(`y allow`) })
	panel.Press("y")
	w.Until("the command has run", func() bool { return made(w, "MARKER") })
	awaitAlertDecision(w, w.Row("claude").ID, "answer.*allow.*the panel.*hook")
	check()
}
