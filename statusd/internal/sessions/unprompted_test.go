package sessions_test

import (
	"fmt"
	"testing"
	"time"

	"agentlight/internal/status"
)

const qwenAtPrompt = `Notification "notification_type":"idle_prompt"`

// transcribes adds a line to Qwen's transcript.
func (s session) transcribes(kind, subtype, payload string) {
	s.pass(50 * time.Millisecond)
	s.appendLine(s.log(), fmt.Sprintf(`{"timestamp":%s,"type":%q,"subtype":%q,"systemPayload":{%s}}`, asJSON(s.now), kind, subtype, payload))
}

func (s session) qwenGoalIs(state string) {
	s.transcribes("system", "goal_state", `"snapshot":{"goal":{"status":"`+state+`"}}`)
}

func TestQwensGoalIsOneStretchOfWork(t *testing.T) {
	s := newSession(t, "qwen")
	s.send("SessionStart")
	s.qwenGoalIs("active")
	s.transcribes("user", "goal_runtime", "")
	s.send("Stop")
	late := qwenAtPrompt + `,"timestamp":` + asJSON(s.now.Add(time.Millisecond))
	s.transcribes("user", "goal_runtime", "")
	s.send(late)
	s.pass(5 * time.Minute)
	s.want(status.Thinking)
	s.send("Stop")
	s.qwenGoalIs("complete")
	s.want(status.Done)
	s.wantHistory(status.Idle, working, status.Done)
}

func TestEscEndsAQwenTurnThatNoHookOpened(t *testing.T) {
	s := newSession(t, "qwen")
	s.send("UserPromptSubmit", "Stop", qwenAtPrompt)
	s.transcribes("user", "notification", "")
	s.want(status.Thinking)
	s.send(qwenAtPrompt)
	s.want(status.Idle)
	s.wantHistory(working, status.Done, working, status.Idle)
}

func TestQwenIsNotIdleBetweenItsPromptsReturnAndItsFailure(t *testing.T) {
	for _, want := range []status.State{status.Error, status.Idle} {
		s := newSession(t, "qwen")
		s.send("UserPromptSubmit")
		s.pass(time.Second)
		s.hook("qwen", "Notification", `{`+s.ids+`,"notification_type":"idle_prompt"}`, agentPID, nil)
		s.transcribes("system", "ui_telemetry", `"uiEvent":{"event.name":"qwen-code.api_error","status_code":400}`)
		s.pass(500 * time.Millisecond)
		if want == status.Error { // else the user has cancelled a retry
			s.hook("qwen", "StopFailure", `{`+s.ids+`}`, agentPID, nil)
		}
		s.pass(5 * time.Second)
		s.wantHistory(working, want)
	}
}

func TestEscAtQwensDialogIsNeverGreen(t *testing.T) {
	s := newSession(t, "qwen")
	s.send("UserPromptSubmit", "PermissionRequest "+bash, qwenAtPrompt)
	s.want(status.Idle)
	s.wantHistory(working, status.AwaitingInput, status.Idle)
}

func TestQwenIsLimitedWhileItKeepsRetrying(t *testing.T) {
	s := newSession(t, "qwen")
	refuse := func() {
		s.transcribes("system", "ui_telemetry", `"uiEvent":{"event.name":"qwen-code.api_error","status_code":429}`)
	}
	s.send("UserPromptSubmit")
	refuse()
	s.pass(time.Minute)
	s.transcribes("system", "ui_telemetry", `"uiEvent":{"event.name":"qwen-code.api_response"}`)
	s.wantHistory(working)
	for range 7 {
		s.pass(4 * time.Second)
		refuse()
	}
	first := s.want(status.Limited)
	s.pass(time.Minute)
	refuse()
	if second := s.want(status.Limited); second.Episode != first.Episode {
		t.Error("each round of retries is a new episode")
	}
	s.pass(15 * time.Second) // the next try was accepted, and its reply streams
	s.wantHistory(working, status.Limited, working)
}

func TestKimiIsLimitedThroughALongWait(t *testing.T) {
	s := newSession(t, "kimi")
	s.kimiLogs("metadata", "")
	s.send(`TurnStarted "origin_kind":"user"`)
	s.kimiLogs("agent.turn.started", "")
	s.kimiLogs("turn.step.retrying", `,"statusCode":429,"delayMs":60000`)
	s.pass(30 * time.Second)
	s.want(status.Limited)
	s.pass(time.Minute)
	s.wantHistory(working, status.Limited, working)
}

func TestOpencodesRetriesAreOneLimit(t *testing.T) {
	s := newSession(t, "opencode")
	says := func(state string) {
		s.pass(time.Second)
		s.hook("opencode", "session.status", `{"properties":{"sessionID":"s","status":{"type":`+state+`}}}`, agentPID, nil)
	}
	episodes := map[string]bool{}
	for range 3 {
		says(`"busy"`)
		says(`"retry","limit":true`)
		s.pass(time.Minute)
		episodes[s.want(status.Limited).Episode] = true
	}
	says(`"busy"`)
	s.pass(15 * time.Second)
	if s.wantHistory(working, status.Limited, working); len(episodes) != 1 {
		t.Errorf("the episodes are %v", episodes)
	}
}

func TestPisRetriesUnderOneNoticeAreOneLimit(t *testing.T) {
	s := newSession(t, "pi")
	s.ids = `"session":"s"`
	s.send("before_agent_start", `agent_end "status":429`)
	s.screen(status.Limited, "limit-retry")
	first := s.want(status.Limited)
	s.send("agent_start", `agent_end "status":429`, "agent_start", `agent_end "status":429`, `agent_settled "stop":"error","status":429`)
	if last := s.want(status.Limited); last.Episode != first.Episode {
		t.Errorf("the limit %s became %s", first.Episode, last.Episode)
	}
	s.wantHistory(working, status.Limited)
}

func TestPisCompactionIsGreenAndNoFinish(t *testing.T) {
	for _, end := range []string{"session_compact", "session_compact_failed"} {
		s := newSession(t, "pi")
		s.ids = `"session":"s"`
		s.send("session_start", "session_before_compact", end)
		s.wantHistory(status.Idle, working, status.Idle)
	}
}
