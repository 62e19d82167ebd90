package sessions_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentlight/internal/proc/proctest"
	"agentlight/internal/status"
)

// rollout adds an event to Codex's log.
func (s session) rollout(kind, fields string) {
	s.pass(20 * time.Millisecond)
	s.appendLine(s.log(), fmt.Sprintf(`{"timestamp":%s,"type":"event_msg","payload":{"type":%q%s}}`,
		asJSON(s.now), kind, strings.TrimSuffix(","+fields, ",")))
}

// transcript adds a line to Gemini's.
func (s session) transcript(kind, content string) {
	s.pass(20 * time.Millisecond)
	s.appendLine(s.log(), asJSON(map[string]any{"type": kind, "timestamp": s.now, "content": content}))
}

const (
	spoke  = `"last_agent_message":"x"`
	silent = `"last_agent_message":null`
)

func TestGoalIsOneStretchOfWork(t *testing.T) {
	s := newSession(t, "codex")
	s.send("SessionStart")
	s.rollout("thread_goal_updated", `"goal":{"status":"active"}`)
	for turn := range 10 {
		s.rollout("task_started", "")
		if turn == 9 {
			s.rollout("thread_goal_updated", `"goal":{"status":"complete"}`)
		}
		s.send("Stop")
		s.rollout("task_complete", spoke)
	}
	if row := s.want(status.Done); row.RanSeconds != 20 {
		t.Errorf("ran %d s, want 20", row.RanSeconds)
	}
	s.wantHistory(status.Idle, working, status.Done)
}

func TestCodexIsNotDoneWhileTheUsersStopHookRuns(t *testing.T) {
	s := newSession(t, "codex")
	s.rollout("task_started", "")
	s.send("UserPromptSubmit", "Stop")
	s.pass(8 * time.Minute)
	s.want(status.Thinking)
	s.rollout("task_complete", spoke)
	if row := s.rows()[0]; row.State != status.Done || s.now.Sub(row.Since) > time.Second {
		t.Errorf("the finish is not news: %+v", row)
	}
}

func TestCodexTurnWithNoMessage(t *testing.T) {
	for name, c := range map[string]struct {
		kind, fields string
		want         status.State
	}{
		"a limit with no error": {"token_count", `"rate_limits":{"primary":{"used_percent":100.0}}`, status.Limited},
		"a refused prompt":      {"token_count", `"rate_limits":{"primary":{"used_percent":99}}`, status.Idle},
		"a plan":                {"item_completed", `"item":{"type":"Plan"}`, status.AwaitingInput},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t, "codex")
			s.rollout("task_started", "")
			s.send("UserPromptSubmit")
			s.rollout(c.kind, c.fields)
			s.rollout("task_complete", silent)
			s.want(c.want)
			s.wantHistory(working, c.want)
		})
	}
}

func TestPlanDialogIsOneRequestUntilItIsClosed(t *testing.T) {
	s := newSession(t, "codex")
	for _, closed := range []status.State{status.Thinking, status.Idle} {
		s.rollout("task_started", "")
		s.send("UserPromptSubmit")
		s.rollout("item_completed", `"item":{"type":"Plan"}`)
		s.send("Stop")
		s.rollout("task_complete", silent)
		asked := s.want(status.AwaitingInput)
		s.screen(status.AwaitingInput, "plan")
		if row := s.want(status.AwaitingInput); row.Episode != asked.Episode || row.Kind != status.Question {
			t.Errorf("%+v became %+v", asked, row)
		}
		if closed == status.Thinking {
			s.rollout("task_started", "")
		}
		s.screen(closed, "any")
		s.want(closed)
	}
	s.wantNoStop()
}

func TestUsersStopHookHoldsTheFinishUntilItEnds(t *testing.T) {
	s := newSession(t, "gemini")
	hook := proctest.Process{Parent: agentPID, Args: []string{"bash", "-c", "make test"}, Env: map[string]string{"GEMINI_SESSION_ID": "s"}}
	s.send("BeforeAgent")
	s.start(500, proctest.Process{Parent: agentPID, Name: "a server that a tool started"})
	s.send("AfterAgent")
	s.pass(10 * time.Millisecond)
	s.start(501, hook)
	s.pass(time.Minute)
	s.want(status.Thinking)
	s.kill(501)
	s.transcript("warning", "Agent execution blocked: the tests fail")
	s.pass(time.Minute)
	s.want(status.Thinking)
	s.start(502, hook)
	s.send("AfterAgent")
	s.pass(20 * time.Second)
	s.kill(502)
	s.pass(time.Second)
	s.want(status.Done)
	s.wantHistory(working, status.Done)
}

func TestHooksOfALaterEventDoNotTakeAFinishBack(t *testing.T) {
	s := newSession(t, "qwen")
	s.send("UserPromptSubmit", "Stop")
	s.pass(300 * time.Millisecond)
	s.want(status.Done)
	s.start(501, proctest.Process{Parent: agentPID, Args: []string{"notify-send", "idle"}, Env: map[string]string{"QWEN_PROJECT_DIR": "/api"}})
	s.hook("qwen", "Notification", `{"session_id":"s","notification_type":"idle_prompt"}`, agentPID, nil)
	s.want(status.Done)
	s.wantHistory(working, status.Done)
}

func TestALaterEventDoesNotHideAStopHookThatStillRuns(t *testing.T) {
	s := newSession(t, "qwen")
	s.send("UserPromptSubmit")
	s.start(501, proctest.Process{Parent: agentPID, Args: []string{"make", "test"}, Env: map[string]string{"QWEN_PROJECT_DIR": "/api"}})
	s.send("Stop")
	s.hook("qwen", "Notification", `{"session_id":"s","notification_type":"idle_prompt"}`, agentPID, nil)
	s.pass(time.Minute)
	s.want(status.Thinking)
	s.wantNoStop()
}

// Our hook's write wakes the daemon just as that hook ends and loses its command line.
func TestHookThatIsEndingDoesNotHoldTheFinish(t *testing.T) {
	s := newSession(t, "qwen")
	s.send("UserPromptSubmit")
	s.start(501, proctest.Process{Parent: agentPID, Args: []string{}, Env: map[string]string{"QWEN_PROJECT_DIR": "/api"}})
	s.send("Stop")
	s.pass(300 * time.Millisecond)
	s.want(status.Done)
}

func TestRunThatAnotherAgentStartedHasNoRow(t *testing.T) {
	headless := map[string]string{"CLAUDE_CODE_SESSION_ATTENDED": "0"}
	for name, c := range map[string]struct {
		run  proctest.Process
		env  map[string]string
		want []status.State
	}{
		"as a tool":             {proctest.Process{Parent: 400}, headless, []status.State{status.Thinking}},
		"and let go":            {proctest.Process{Env: map[string]string{"CODEX_THREAD_ID": "s"}}, headless, []status.State{status.Thinking}},
		"with a piped prompt":   {proctest.Process{Env: map[string]string{"CODEX_THREAD_ID": "s"}}, nil, []status.State{status.Thinking}},
		"not by an agent":       {proctest.Process{}, headless, []status.State{status.Thinking, status.Done}},
		"in a terminal for you": {proctest.Process{Parent: 400, Foreground: 401}, nil, []status.State{status.Thinking, status.Done}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t, "codex")
			s.send("UserPromptSubmit")
			s.start(400, proctest.Process{Name: "bash", Parent: agentPID})
			s.start(401, c.run)
			s.hook("claude", "UserPromptSubmit", `{"session_id":"child"}`, 401, c.env)
			s.hook("claude", "Stop", `{"session_id":"child"}`, 401, c.env)
			if rows := s.wantAll(c.want...); len(rows) == 1 {
				s.wantNoStop()
			}
		})
	}
}

func TestSpinnerOfClearIsNoFinish(t *testing.T) {
	s := newSession(t, "gemini")
	s.send("SessionStart")
	s.screen(status.Thinking, "spinner")
	s.pass(5 * time.Second)
	s.screen(status.Done, "prompt")
	s.want(status.Idle)
	s.wantNoStop()
}

func TestRefusedPromptIsNotWorking(t *testing.T) {
	s := newSession(t, "gemini")
	s.send("BeforeAgent")
	s.transcript("warning", "Agent execution blocked: no secrets")
	s.want(status.Idle)
	s.send("BeforeAgent")
	s.transcript("user", "x")
	s.transcript("warning", "Agent execution blocked: not that tool")
	s.want(status.Thinking)

	s = newSession(t, "cursor")
	s.screen(status.Idle, "prompt")
	s.send("beforeSubmitPrompt")
	s.want(status.Thinking)
	s.pass(15 * time.Second)
	s.want(status.Idle)
}

func TestSuspendedAgentIsNotWorking(t *testing.T) {
	s := newSession(t, "claude")
	s.start(agentPID, proctest.Process{Name: "claude", Foreground: agentPID})
	s.send("UserPromptSubmit")
	for _, want := range []status.State{status.Idle, status.Thinking} {
		p := s.table[agentPID]
		p.Stopped = !p.Stopped
		s.table[agentPID] = p
		s.pass(4 * time.Second)
		s.want(want)
	}
	s.send("Stop")
	s.pass(time.Hour)
	if next := s.live.Next(s.now); !next.IsZero() {
		t.Errorf("the poll outlasts the turn: %v", next)
	}
}

func TestRequestAfterItsCallEndedIsNone(t *testing.T) {
	for agent, steps := range map[string][]string{
		"claude":  {"PreToolUse " + bashCall, "PostToolUse " + bashCall, "PermissionRequest " + bash, `Notification "notification_type":"permission_prompt"`},
		"codex":   {"PreToolUse " + bashCall, "PostToolUse " + bashCall, "PermissionRequest " + bash},
		"gemini":  {"BeforeTool " + geminiShell, "AfterTool " + geminiShell, fmt.Sprintf(geminiAsks, "exec")},
		"copilot": {"PreToolUse " + bash, "PostToolUse " + bash, `notification "notification_type":"permission_prompt"`},
	} {
		s := newSession(t, agent)
		s.send(steps[:3]...)
		s.now = s.now.Add(-2 * time.Second)
		s.send(steps[3:]...)
		s.wantHistory(working)
	}
}

func TestCommandThatIsAskedForTwiceAsksTwice(t *testing.T) {
	again := bash + `,"tool_use_id":"t2"`
	for _, second := range [][]string{{"PreToolUse " + again, "PermissionRequest " + bash}, {"PermissionRequest " + bash, "PreToolUse " + again}} {
		s := newSession(t, "claude")
		s.send("PreToolUse "+bashCall, "PermissionRequest "+bash, "PostToolUse "+bashCall, second[0])
		s.now = s.now.Add(-1990 * time.Millisecond) // the two hooks race
		s.send(second[1], "PostToolUse "+again)
		s.wantHistory(working, status.AwaitingInput, working, status.AwaitingInput, working)
	}
}

// kimiFile is a file of Kimi's session.
func (s session) kimiFile(name string) string {
	return filepath.Join(s.home, ".kimi-code", "sessions", "wd_shop_0", "s", filepath.FromSlash(name))
}

func (s session) wire(kind, reason string) {
	s.pass(20 * time.Millisecond)
	s.appendLine(s.kimiFile("agents/main/wire.jsonl"), fmt.Sprintf(`{"type":%q,"reason":%q,"time":%d}`, kind, reason, s.now.UnixMilli()))
}

func TestKimiFinishesWhenItsLogEndsTheTurn(t *testing.T) {
	s := newSession(t, "kimi")
	s.wire("metadata", "")
	s.send("UserPromptSubmit", "Stop")
	s.wire("agent.turn.started", "") // the log is behind
	s.wire("agent.turn.ended", "")
	s.pass(5 * time.Minute)
	s.want(status.Thinking)
	// The user's hook sends it back, and no second Stop comes.
	s.wire("agent.turn.started", "")
	s.send(`PreToolUse "tool_name":"Read","tool_call_id":"c"`, `PostToolUse "tool_name":"Read","tool_call_id":"c"`)
	s.want(status.Thinking)
	s.wire("turn.ended", "completed")
	s.want(status.Done)
	s.wantHistory(working, status.Done)

	s.wire("agent.turn.started", "")
	s.send("UserPromptSubmit", `StopFailure "error_type":"APIProviderRateLimitError"`)
	s.wire("turn.ended", "failed")
	s.want(status.Limited)
}

func TestKimiWithAnotherLogStillFinishes(t *testing.T) {
	s := newSession(t, "kimi")
	s.wire("turn.prompt", "")
	s.send("UserPromptSubmit", "Stop")
	s.pass(2 * time.Second)
	s.want(status.Done)
}

func TestKimiIsNamedOnlyByTheUser(t *testing.T) {
	s := newSession(t, "kimi")
	s.write(s.kimiFile("state.json"), `{"title":"the first prompt","isCustomTitle":false}`)
	s.send("UserPromptSubmit")
	if name := s.want(status.Thinking).Name; name != "shop" {
		t.Errorf("its name is %q", name)
	}
	s.write(s.kimiFile("state.json"), `{"title":"billing","isCustomTitle":true}`)
	if name := s.want(status.Thinking).Name; name != "billing" {
		t.Errorf("its name is %q", name)
	}
	if s.write(s.kimiFile("state.json"), ""); s.rows()[0].Name != "billing" {
		t.Error("a rewrite took its name")
	}
}

func TestEscInClaudesGoalIsNoFinishIfItsStatusFileIsFirst(t *testing.T) {
	s := newSession(t, "claude")
	says := func(state string) {
		s.write(filepath.Join(s.home, ".claude", "sessions", fmt.Sprint(agentPID, ".json")),
			asJSON(map[string]any{"sessionId": "s", "status": state, "statusUpdatedAt": s.now.UnixMilli()}))
	}
	s.send("SessionStart")
	s.send("UserPromptSubmit")
	says("busy")
	s.send("Stop")
	s.pass(5 * time.Second)
	says("idle")
	s.pass(50 * time.Millisecond)
	s.hook("claude", "Interrupt", `{"session_id":"s"}`, agentPID, nil)
	s.pass(5 * time.Second)
	s.wantHistory(status.Idle, working, status.Idle)
}

func TestACommandOfClaudesAfterAFinishIsNoWork(t *testing.T) {
	s := newSession(t, "claude")
	s.send("SessionStart", "UserPromptSubmit")
	s.says("busy", "")
	s.send("Stop")
	s.says("idle", "")
	s.pass(5 * time.Second)
	s.says("idle", "") // as after /rename
	s.pass(5 * time.Second)
	s.wantHistory(status.Idle, working, status.Done)
}
