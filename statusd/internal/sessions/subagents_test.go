package sessions_test

import (
	"fmt"
	"testing"
	"time"

	"agentlight/internal/proc/proctest"
	"agentlight/internal/status"
)

// kimiLogs adds a line to Kimi's log.
func (s session) kimiLogs(kind, fields string) {
	s.pass(20 * time.Millisecond)
	s.appendLine(s.kimiFile("agents/main/wire.jsonl"), fmt.Sprintf(`{"type":%q,"time":%d%s}`, kind, s.now.UnixMilli(), fields))
}

func kimiWithTwoSubagents(t *testing.T) session {
	s := newSession(t, "kimi")
	s.kimiLogs("metadata", "")
	s.send(`TurnStarted "origin_kind":"user"`)
	s.kimiLogs("agent.turn.started", "")
	for _, id := range []string{"agent-0", "agent-1"} {
		s.send(`SubagentStart "agent_name":"coder"`)
		s.kimiLogs("subagent.started", `,"subagentId":"`+id+`"`)
	}
	return s
}

func (s session) kimiTurnEnds() {
	s.send("Stop")
	s.kimiLogs("turn.ended", `,"reason":"completed"`)
}

// kimiSubagentEnds includes the turn in which the main agent hears of it.
func (s session) kimiSubagentEnds(id string) {
	s.send("Stop", `SubagentStop "agent_name":"coder"`)
	s.kimiLogs("subagent.completed", `,"subagentId":"`+id+`"`)
	s.hook("kimi", "TurnStarted", "{"+s.ids+`,"origin_kind":"task"}`, agentPID, nil)
	s.kimiLogs("agent.turn.started", "")
	s.kimiTurnEnds()
}

func TestKimiFinishesOnceAfterTheLastOfTwoSubagentsOfOneKind(t *testing.T) {
	s := kimiWithTwoSubagents(t)
	s.kimiTurnEnds()
	s.kimiSubagentEnds("agent-0")
	s.pass(time.Minute)
	s.want(status.Executing)
	s.kimiSubagentEnds("agent-1")
	s.want(status.Done)
	s.wantHistory(working, status.Done)
}

func TestKimiSubagentsRequestOutlastsAllThatOthersDo(t *testing.T) {
	s := kimiWithTwoSubagents(t)
	const call = `"tool_name":"Bash","tool_call_id":"c1"`
	s.send("PreToolUse "+call, `PermissionRequest "id":"q","agent_id":"agent-1",`+call)
	s.kimiTurnEnds()
	s.kimiSubagentEnds("agent-0")
	s.send(`TurnStarted "origin_kind":"user"`, "Interrupt")
	s.want(status.AwaitingInput)
	s.send(`PermissionResult "id":"q","agent_id":"agent-1"`)
	s.wantHistory(working, status.AwaitingInput, working)
}

func TestKimiGoesOnWhenOnlyASubagentIsCancelled(t *testing.T) {
	s := kimiWithTwoSubagents(t)
	s.send("Interrupt")
	s.kimiLogs("subagent.cancelled", `,"subagentId":"agent-0"`)
	s.kimiLogs("subagent.cancelled", `,"subagentId":"agent-1"`)
	s.pass(time.Minute)
	s.want(status.Thinking)
	s.kimiTurnEnds()
	s.want(status.Done)
	s.wantHistory(working, status.Done)
}

func TestEscEndsOnlyTheSubagentsThatTheTurnWaitsFor(t *testing.T) {
	const agent, esc = `"tool_name":"agent","tool_call_id":"c1"`, `Notification "notification_type":"idle_prompt"`
	s := newSession(t, "qwen")
	s.send("UserPromptSubmit", "PreToolUse "+agent, `SubagentStart "agent_id":"front"`, esc)
	s.want(status.Idle)
	s.send("UserPromptSubmit", "PreToolUse "+agent, `SubagentStart "agent_id":"back"`, "PostToolUse "+agent, esc)
	s.want(status.Executing)
	s.send(`SubagentStop "agent_id":"back"`)
	s.want(status.Idle)
}

func TestQwenAsksForEachForegroundSubagentAndForNoBackgroundOne(t *testing.T) {
	s := newSession(t, "qwen")
	asks := func(id string) string { return `"agent_id":"` + id + `",` + bash }
	s.send("UserPromptSubmit", `SubagentStart "agent_id":"back"`, `PreToolUse "tool_name":"agent","tool_call_id":"c1"`,
		`SubagentStart "agent_id":"a"`, `SubagentStart "agent_id":"b"`, "PermissionRequest "+asks("back"))
	s.want(status.Executing)
	s.send("PermissionRequest "+asks("a"), "PermissionRequest "+asks("b"), `Notification "notification_type":"permission_prompt","agent_id":"a"`,
		"PreToolUse "+asks("b"), "PostToolUse "+asks("b"), `PostToolBatch "agent_id":"b"`, `SubagentStop "agent_id":"b"`)
	if row := s.want(status.AwaitingInput); row.Tool != "Bash" {
		t.Errorf("row %+v", row)
	}
	s.send("PreToolUse " + asks("a"))
	s.wantHistory(working, status.AwaitingInput, working)
}

func TestATeamFinishesOnce(t *testing.T) {
	const stop = `Stop "background_tasks":[{"id":"t1","type":"teammate","status":"running"}]`
	s := newSession(t, "claude")
	s.send("UserPromptSubmit")
	s.says("busy", "")
	s.send(`SubagentStart "agent_id":"amate"`, stop, `SubagentStop "agent_id":"amate"`)
	s.says("idle", "")
	s.pass(1200 * time.Millisecond)
	s.says("busy", "")
	s.send(stop)
	s.says("idle", "")
	if row := s.want(status.Done); row.RanSeconds != 9 {
		t.Errorf("ran %d s, want 9", row.RanSeconds)
	}
	s.wantHistory(working, status.Done)
}

func TestARunThatOutlivesItsParentsTurnKeepsThatRowWorking(t *testing.T) {
	const childPID = 101
	s := newSession(t, "pi")
	send := func(pid int, event string) {
		s.pass(2 * time.Second)
		s.hook("pi", event, fmt.Sprintf(`{"session":"%d","cwd":"/src","interactive":%v}`, pid, pid == agentPID), pid, nil)
	}
	s.start(agentPID, proctest.Process{Name: "pi", Foreground: agentPID})
	send(agentPID, "before_agent_start")
	s.pass(time.Second)
	s.start(childPID, proctest.Process{Name: "node", Parent: agentPID, Args: []string{"node", "/bin/pi", "-p", "work"}})
	send(agentPID, "agent_settled")
	send(childPID, "session_start")
	send(childPID, "before_agent_start")
	s.pass(time.Minute)
	s.want(status.Executing)
	send(childPID, "agent_settled")
	s.kill(childPID)
	s.wantHistory(working, status.Done)
}
