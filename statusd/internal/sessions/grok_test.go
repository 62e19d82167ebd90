package sessions_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"agentlight/internal/status"
)

func TestGroksFailedCompactionEndsAndItsNewSessionReplacesTheOld(t *testing.T) {
	s := newSession(t, "grok")
	ids := fmt.Sprintf(`"sessionId":"s","transcriptPath":%q`, s.log())
	s.hook("grok", "PreCompact", `{`+ids+`,"source":"manual"}`, agentPID, nil)
	s.want(status.Thinking)
	s.write(filepath.Join(s.home, "compaction_requests", "1.json"), "{}")
	s.want(status.Idle)
	s.write(filepath.Join(s.home, ".grok", "active_sessions.json"),
		fmt.Sprintf(`[{"session_id":"new","pid":%d,"opened_at":%q}]`, agentPID, s.now.Format(time.RFC3339Nano)))
	s.want(gone)
}

func TestGroksNoticeOfACallThatWentThroughIsNoRequest(t *testing.T) {
	s := newSession(t, "grok")
	ids := fmt.Sprintf(`"sessionId":"s","transcriptPath":%q`, s.log())
	logs := func(kind string) {
		s.appendLine(filepath.Join(s.home, "events.jsonl"), fmt.Sprintf(`{"type":%q,"wait_ms":11,"ts":%q}`, kind, s.now.Format(time.RFC3339Nano)))
	}
	notifies := func(call string) {
		s.hook("grok", "PreToolUse", `{`+ids+`,"toolName":"run_terminal_command","toolUseId":"`+call+`"}`, agentPID, nil)
		s.hook("grok", "Notification", `{`+ids+`,"notificationType":"permission_prompt","message":"Tool permission requested"}`, agentPID, nil)
	}
	s.hook("grok", "UserPromptSubmit", `{`+ids+`}`, agentPID, nil)
	logs("permission_requested")
	logs("permission_resolved")
	notifies("passed")
	s.want(status.Executing)
	logs("permission_requested")
	notifies("asked")
	s.want(status.AwaitingInput)
}

func TestGroksStopDoesNotEndASubagentThatHasJustStarted(t *testing.T) {
	s := newSession(t, "grok")
	s.hook("grok", "UserPromptSubmit", `{"sessionId":"s"}`, agentPID, nil)
	s.hook("grok", "SubagentStart", `{"sessionId":"s","subagentId":"a","subagentType":"general-purpose"}`, agentPID, nil)
	s.hook("grok", "Stop", `{"sessionId":"s","reason":"end_turn","backgroundTasks":[]}`, agentPID, nil)
	s.pass(5 * time.Second)
	s.want(status.Executing)
}
