package sessions_test

import (
	"testing"
	"time"

	"agentlight/internal/proc/proctest"
	"agentlight/internal/status"
)

const geminiAsksForMCP = `Notification "notification_type":"ToolPermission","details":{"type":"mcp"}`

func inTerminal(t *testing.T, agent string) session {
	s := newSession(t, agent)
	s.start(agentPID, proctest.Process{Name: agent, Foreground: agentPID})
	return s
}

func (s session) presses() {
	s.pass(time.Second)
	s.live.Typed(terminal, s.now)
	s.settle()
	s.pass(2 * time.Second)
}

func (s session) wantDoubt(state status.State, unsure bool) {
	s.t.Helper()
	if row := s.want(state); row.Unsure != unsure {
		s.t.Fatalf("unsure is %v: %s", row.Unsure, row.Why)
	}
}

func TestAnAnswerThatNothingTellsIsDoubtedAfterAKey(t *testing.T) {
	s := inTerminal(t, "gemini")
	s.send("BeforeAgent", `BeforeTool "tool_name":"mcp_s_slow"`, geminiAsksForMCP)
	if next := s.live.Next(s.now); !next.IsZero() {
		t.Errorf("a request at rest asks to be woken at %v", next)
	}
	s.pass(time.Hour)
	s.wantDoubt(status.AwaitingInput, false)
	s.presses()
	s.wantDoubt(status.AwaitingInput, true)
	s.send(`AfterTool "tool_name":"mcp_s_slow"`)
	s.wantDoubt(status.Thinking, false)
	s.send(`BeforeTool "tool_name":"mcp_s_other"`, geminiAsksForMCP)
	s.pass(time.Minute)
	s.wantDoubt(status.AwaitingInput, false)
}

func TestACommandThatStartsWithItsDialogIsDoubtedAfterAKey(t *testing.T) {
	s := inTerminal(t, "codex")
	s.send("UserPromptSubmit", "PreToolUse "+bashCall, "PermissionRequest "+bash)
	s.pass(100 * time.Millisecond)
	s.start(502, proctest.Process{Parent: agentPID, Env: map[string]string{"CODEX_THREAD_ID": "s"}})
	s.presses()
	s.wantDoubt(status.AwaitingInput, true)
}

func TestWithNoTerminalDoubtComesWithinAMinute(t *testing.T) {
	s := newSession(t, "gemini")
	s.send("BeforeAgent", `BeforeTool "tool_name":"mcp_s_slow"`, geminiAsksForMCP)
	s.wantDoubt(status.AwaitingInput, false)
	s.pass(55 * time.Second)
	s.wantDoubt(status.AwaitingInput, true)
}

func TestARequestThatHasASignalIsNeverDoubted(t *testing.T) {
	for agent, ask := range map[string]func(s session){
		"claude": func(s session) {
			s.send("UserPromptSubmit", "PermissionRequest "+bash)
			s.says("waiting", "permission prompt")
		},
		"codex": func(s session) { s.send("UserPromptSubmit", "PreToolUse "+bashCall, "PermissionRequest "+bash) },
		"qwen":  func(s session) { s.send("UserPromptSubmit", "PermissionRequest "+bash) },
		"kimi":  func(s session) { s.send("TurnStarted", "PermissionRequest "+bash) },
		"gemini": func(s session) {
			s.send("BeforeAgent", geminiAsksForMCP)
			s.screen(status.AwaitingInput, "approval")
		},
	} {
		t.Run(agent, func(t *testing.T) {
			s := inTerminal(t, agent)
			ask(s)
			s.presses()
			s.pass(time.Minute)
			s.wantDoubt(status.AwaitingInput, false)
		})
	}
}
