package sessions_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"agentlight/internal/status"
)

func TestMain(m *testing.M) {
	// The same cases on every run, unless -rapid.seed says otherwise.
	_ = flag.Set("rapid.seed", "20261225")
	_ = flag.Set("rapid.checks", "200")
	os.Exit(m.Run())
}

// Each event of a turn may come in any order, any number of times, or not at all.
func TestShuffledEventsLoseNoRequestAndInventNoDone(t *testing.T) {
	call := func(n int, actor string) string {
		return fmt.Sprintf(`"tool_name":"Bash","tool_input":{"command":"c%d"},"agent_id":%q`, n, actor)
	}
	actors := []string{"", "", "a1"}
	events := []string{"SessionStart", "UserPromptSubmit", "Stop", "Interrupt", "StopFailure", "PostToolBatch",
		`SubagentStart "agent_id":"a1"`, `SubagentStop "agent_id":"a1"`, `Notification "notification_type":"idle_prompt"`}
	for n, actor := range actors {
		withID := fmt.Sprintf(`%s,"tool_use_id":"t%d"`, call(n, actor), n)
		events = append(events, "PreToolUse "+withID, "PermissionRequest "+call(n, actor), "PostToolUse "+withID)
	}
	// Whether an event may settle request n.
	settles := func(event string, n int) bool {
		name, fields, _ := strings.Cut(event, " ")
		switch name {
		case "PostToolUse":
			return strings.HasPrefix(fields, call(n, actors[n]))
		case "UserPromptSubmit", "PostToolBatch", "Stop", "Interrupt", "StopFailure":
			return actors[n] == ""
		case "SubagentStop":
			return actors[n] == "a1"
		}
		return false
	}
	rapid.Check(t, func(r *rapid.T) {
		s := newSession(t, rapid.SampledFrom([]string{"claude", "codex"}).Draw(r, "agent"))
		open, stopped := make([]bool, len(actors)), false
		// A request for a call that has ended is judged by TestRequestAfterItsCallEndedIsNone.
		var running, ended, late [3]bool
		// Claude Code's tool hooks land in any order, so there a start does not undo the end of its call.
		var over [3]bool
		for _, event := range rapid.SliceOfN(rapid.SampledFrom(events), 1, 20).Draw(r, "events") {
			if name, _, _ := strings.Cut(event, " "); s.agent == "codex" && (name == "StopFailure" || name == "PostToolBatch") {
				continue
			}
			s.now = s.now.Add(rapid.SampledFrom([]time.Duration{-2 * time.Second, -1900 * time.Millisecond, 0}).Draw(r, "sooner"))
			s.send(event)
			stopped = stopped || event == "Stop"
			for n := range open {
				asks, settled := event == "PermissionRequest "+call(n, actors[n]), settles(event, n)
				ends := settled && (strings.HasPrefix(event, "PostToolUse") || event == "PostToolBatch" && running[n])
				over[n] = s.agent == "claude" && (ends || over[n] && event != "UserPromptSubmit")
				ended[n] = ended[n] || running[n] && settled || over[n]
				running[n] = running[n] && !settled || !over[n] && strings.HasPrefix(event, "PreToolUse "+call(n, actors[n]))
				late[n] = late[n] || asks && ended[n] && !running[n]
				open[n] = open[n] && !settled || asks && (running[n] || !ended[n])
			}
			state := light(s.live.Snapshot(1, s.now))
			isOpen, waits := slices.Contains(open, true), state == status.AwaitingInput
			if isOpen && !waits || waits && !isOpen && late == [3]bool{} || state == status.Done && !stopped {
				r.Fatalf("after %s: %s with open requests %v, stopped %v", event, state, open, stopped)
			}
		}
	})
}
