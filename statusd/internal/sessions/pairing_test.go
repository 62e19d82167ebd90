package sessions_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"agentlight/internal/proc/proctest"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

const (
	geminiShell = `"tool_name":"run_shell_command","tool_input":{"command":"make"}`
	geminiAsks  = `Notification "notification_type":"ToolPermission","details":{"type":%q}`
)

func TestSubagentThatNeverEndedDoesNotHideLaterStops(t *testing.T) {
	s := newSession(t, "codex")
	s.send("UserPromptSubmit", "PreToolUse "+helper, "UserPromptSubmit", "Stop")
	s.want(status.Done)

	s.send("UserPromptSubmit", `SubagentStart "agent_id":"a1"`, "Stop")
	s.want(status.Executing)
	s.observe("feed", resolve.Observation{Source: status.FromSocket, Agent: "codex", Session: status.ID("codex", "a1"), State: status.Error})
	s.send("UserPromptSubmit", "Stop")
	s.want(status.Done)
}

func TestGeminiCommandThatNeededNoApprovalAnswersNothing(t *testing.T) {
	s := newSession(t, "gemini")
	free := `"tool_name":"run_shell_command","tool_input":{"command":"ls"}`
	s.send("BeforeAgent", "BeforeTool "+geminiShell, fmt.Sprintf(geminiAsks, "exec"), "BeforeTool "+free)
	s.start(501, proctest.Process{Parent: agentPID})
	s.want(status.AwaitingInput)
	s.kill(501)
	s.send("AfterTool " + free)
	s.want(status.AwaitingInput)
}

func TestGeminiEditAndCommandInOneBatchAreSettledApart(t *testing.T) {
	s := newSession(t, "gemini")
	edit := `"tool_name":"replace","tool_input":{"file_path":"x"}`
	s.send("BeforeAgent", "BeforeTool "+edit, "BeforeTool "+geminiShell,
		fmt.Sprintf(geminiAsks, "edit"), fmt.Sprintf(geminiAsks, "exec"), "AfterTool "+edit)
	s.want(status.AwaitingInput)
	s.start(501, proctest.Process{Parent: agentPID})
	s.want(status.Executing)
}

func (s session) copilotAnswers() {
	s.appendLine(filepath.Join(s.home, ".copilot", "session-state", "s", "events.jsonl"),
		`{"type":"permission.completed","timestamp":`+asJSON(s.now)+`,"data":{"requestId":"1"}}`)
}

func TestCopilotQuestionAfterADenialEndsWithItsAnswer(t *testing.T) {
	s := newSession(t, "copilot")
	question := `"tool_name":"AskUserQuestion","tool_input":{"message":"which?"}`
	s.send("UserPromptSubmit", "PreToolUse "+bash, `notification "notification_type":"permission_prompt"`)
	s.pass(time.Second)
	s.copilotAnswers()
	s.send("PreToolUse "+question, `notification "notification_type":"elicitation_dialog"`, "PostToolUse "+question)
	s.wantHistory(working, status.AwaitingInput, working, status.AwaitingInput, working)
}

func TestCopilotNotificationThatLandsAfterItsAnswerOpensNothing(t *testing.T) {
	s := newSession(t, "copilot")
	s.ids = `"sessionId":"s"`
	s.send("UserPromptSubmit", "PreToolUse "+bash)
	late := fmt.Sprintf(`notification "notification_type":"permission_prompt","timestamp":%d`, s.now.UnixMilli())
	s.pass(time.Second)
	s.copilotAnswers()
	s.send("PostToolUse "+bash, late, "Stop", late)
	s.wantHistory(working, status.Done)
}

func TestClaudesMenuAfterASilentInterruptStaysIdle(t *testing.T) {
	s := newSession(t, "claude")
	s.send("UserPromptSubmit")
	s.says("idle", "")
	s.pass(time.Minute)
	s.says("waiting", "dialog open")
	s.pass(time.Minute)
	s.wantHistory(working, status.Idle)
}
