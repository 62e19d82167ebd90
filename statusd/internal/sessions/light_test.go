package sessions_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentlight/internal/config"
	"agentlight/internal/proc/proctest"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// session is one agent in a world, with short ways to say what it does.
type session struct {
	*world
	agent string
	ids   string // the fields of every payload
}

func newSession(t testing.TB, agent string) session {
	s := session{world: newWorld(t), agent: agent}
	s.ids = map[string]string{
		"cursor":      `"conversation_id":"s","cursor_version":"3.24.1","workspace_roots":["/home/dev/shop"]`,
		"antigravity": `"conversationId":"s","workspacePaths":["/home/dev/shop"]`,
		"copilot":     `"session_id":"s","timestamp":"2026-12-01T09:30:00Z","cwd":"/home/dev/shop"`,
	}[agent]
	if s.ids == "" {
		s.ids = `"session_id":"s","cwd":"/home/dev/shop","transcript_path":` + asJSON(s.log())
	}
	s.start(agentPID, proctest.Process{Name: agent})
	return s
}

func (s session) log() string { return filepath.Join(s.home, "log.jsonl") }

// send fires hooks, each written "Event" or "Event fields", two seconds apart.
func (s session) send(steps ...string) {
	s.t.Helper()
	for _, step := range steps {
		event, fields, _ := strings.Cut(step, " ")
		s.pass(2 * time.Second)
		s.hook(s.agent, event, "{"+strings.Join(slices.DeleteFunc([]string{s.ids, fields}, func(f string) bool { return f == "" }), ",")+"}", agentPID, nil)
	}
}

// says writes Claude Code's status file.
func (s session) says(state, waitingFor string) {
	s.pass(20 * time.Millisecond)
	s.write(filepath.Join(s.home, ".claude", "sessions", "100.json"), fmt.Sprintf(
		`{"sessionId":"s","cwd":"/home/dev/shop","procStart":"%d","startedAt":%[1]d,"status":%q,"waitingFor":%q,"statusUpdatedAt":%d}`,
		s.table.ID(agentPID).Start, state, waitingFor, s.now.UnixMilli()))
}

func (s session) screen(state status.State, rule string) {
	s.pass(200 * time.Millisecond)
	s.observe("screen", resolve.Observation{Source: status.FromScreen, Agent: s.agent, Process: s.table.ID(agentPID), State: state, Rule: rule})
}

// want requires that, a second from now, there is one row in this state, for
// the daemon and for a fresh look alike.
func (s session) want(state status.State) status.Session {
	s.t.Helper()
	s.pass(time.Second)
	rows := s.rows()
	if diff := cmp.Diff(rows, s.fresh().Sessions); diff != "" {
		s.t.Fatalf("a fresh look differs:\n%s", diff)
	}
	if state == gone && len(rows) == 0 {
		return status.Session{}
	}
	if len(rows) != 1 || rows[0].State != state {
		s.t.Fatalf("want one row that is %s, got %+v", state, rows)
	}
	return rows[0]
}

func (w *world) wantHistory(want ...status.State) {
	w.t.Helper()
	var got []status.State
	for _, m := range w.shown {
		got = append(got, m.state)
	}
	if got = slices.DeleteFunc(got, func(s status.State) bool { return s == gone }); !slices.Equal(got, want) {
		w.t.Errorf("the light went %v, want %v", got, want)
	}
}

const (
	bash     = `"tool_name":"Bash","tool_input":{"command":"make"}`
	bashCall = bash + `,"tool_use_id":"t1"`
	helper   = `"agent_id":"a1","tool_name":"Read","tool_input":{"file_path":"x"},"tool_use_id":"t2"`
)

func TestEscWithNoStopEventIsIdleAndNeverDone(t *testing.T) {
	s := newSession(t, "claude")
	s.send("UserPromptSubmit", "PreToolUse "+bashCall, "PermissionRequest "+bash)
	s.says("waiting", "permission prompt")
	s.pass(5 * time.Second)
	s.says("idle", "")
	s.want(status.Idle)
	s.wantHistory(working, status.AwaitingInput, status.Idle)
}

func TestApprovedCommandIsGreenFromTheApprovalOn(t *testing.T) {
	s := newSession(t, "claude")
	s.send("UserPromptSubmit", "PreToolUse "+bashCall, "PermissionRequest "+bash)
	s.says("waiting", "permission prompt")
	if row := s.want(status.AwaitingInput); row.Tool != "Bash" || row.Kind != status.Permission || row.Project != "shop" {
		t.Errorf("row %+v", row)
	}
	s.says("busy", "")
	s.want(status.Executing)
	s.pass(2 * time.Minute)
	s.send("PostToolUse "+bashCall, "Stop")
	s.says("idle", "")
	s.want(status.Done)
	s.wantHistory(working, status.AwaitingInput, working, status.Done)
}

func TestSubagentsToolsCannotHideTheParentsRequest(t *testing.T) {
	s := newSession(t, "claude")
	s.send("UserPromptSubmit", `SubagentStart "agent_id":"a1"`, "PreToolUse "+bashCall, "PermissionRequest "+bash,
		"PreToolUse "+helper, "PostToolUse "+helper, `PostToolBatch "agent_id":"a1"`, `SubagentStop "agent_id":"a1"`,
		`UserPromptSubmit "prompt":"<task-notification>"`)
	s.want(status.AwaitingInput)
	s.send("PostToolUse " + bashCall)
	s.wantHistory(working, status.AwaitingInput, working)
}

func TestStopWithBackgroundSubagentsIsOneStopAfterTheLast(t *testing.T) {
	s := newSession(t, "claude")
	s.send("UserPromptSubmit", `Stop "background_tasks":[{"id":"a1","type":"subagent"},{"id":"a2","type":"subagent"},{"id":"b","type":"shell"}]`,
		`SubagentStop "agent_id":"a1"`)
	s.want(status.Executing)
	s.send(`SubagentStop "agent_id":"a2"`)
	if row := s.want(status.Done); row.RanSeconds != 7 {
		t.Errorf("ran %d s, want 7", row.RanSeconds)
	}
	s.wantHistory(working, status.Done)
}

func TestQuietToolInALiveProcessIsStillWorking(t *testing.T) {
	s := newSession(t, "claude")
	s.send("UserPromptSubmit", "PreToolUse "+bashCall)
	if next := s.live.Next(s.now); !next.IsZero() {
		t.Errorf("a quiet session asks to be woken at %v", next)
	}
	s.pass(48 * time.Hour)
	s.want(status.Executing)
}

func TestProcessThatExitsLeavesNoRowAndLaterNoFile(t *testing.T) {
	s := newSession(t, "claude")
	s.send("SessionStart")
	s.want(status.Idle)
	s.kill(agentPID)
	s.start(agentPID, proctest.Process{Name: "another program with the same pid"})
	s.want(gone)
	s.pass(11 * time.Minute)
	if files, _ := os.ReadDir(s.dirs.Sessions()); len(files) > 0 || len(s.watched) > 0 || !s.live.Next(s.now).IsZero() {
		t.Errorf("files %v, watched %v, next %v", files, s.watched, s.live.Next(s.now))
	}
}

func TestLateEventsDoNotUndoAnEnd(t *testing.T) {
	s := newSession(t, "claude")
	s.send("UserPromptSubmit", `Stop "prompt_id":"p1"`, `PermissionRequest "prompt_id":"p1",`+bash, "PostToolUse "+bashCall,
		`Notification "notification_type":"idle_prompt"`, `Notification "notification_type":"permission_prompt"`)
	s.want(status.Done)
	s.send("SessionEnd", "Stop", "PreToolUse "+bashCall)
	s.want(gone)
}

func TestUnknownNotificationIsNotedAndChangesNoState(t *testing.T) {
	s := newSession(t, "claude")
	s.send("UserPromptSubmit", `Notification "notification_type":"something_new"`)
	noticed := s.now
	s.send(`Notification "notification_type":"idle_prompt"`)
	if row := s.want(status.Thinking); !row.NoticedAt.Equal(noticed) {
		t.Errorf("noticed at %v, want %v", row.NoticedAt, noticed)
	}
}

func TestUsersOwnMenuIsNotYellow(t *testing.T) {
	s := newSession(t, "claude")
	s.send("UserPromptSubmit", "PreToolUse "+bashCall, "PermissionRequest "+bash)
	s.says("busy", "")
	s.pass(time.Second)
	s.says("waiting", "dialog open")
	if s.pass(time.Minute); light(s.fresh()) != working {
		t.Errorf("a fresh look shows %s", light(s.fresh()))
	}
	s.wantHistory(working, status.AwaitingInput, working)
}

func TestSessionRunningBeforeTheHooksAppearsAndStaysOneRow(t *testing.T) {
	s := newSession(t, "claude")
	s.says("waiting", "input needed")
	if row := s.want(status.AwaitingInput); row.Kind != status.Question || row.Source != status.FromSide {
		t.Errorf("row %+v", row)
	}
	s.says("busy", "")
	s.send("Stop")
	s.says("idle", "")
	s.want(status.Done)
	s.wantHistory(status.AwaitingInput, working, status.Done)
}

func TestSecondConfigFolderIsReadToo(t *testing.T) {
	s := newSession(t, "claude")
	work := filepath.Join(s.home, "work")
	s.hook("claude", "PermissionRequest", `{"session_id":"s"}`, agentPID, map[string]string{"CLAUDE_CONFIG_DIR": work})
	s.pass(time.Second)
	s.write(filepath.Join(work, "sessions", "100.json"), fmt.Sprintf(`{"sessionId":"s","status":"busy","statusUpdatedAt":%d}`, s.now.UnixMilli()))
	s.want(status.Thinking)
}

func TestChangedSideFormatFallsBackToHooksAndIsReported(t *testing.T) {
	s := newSession(t, "claude")
	s.send("UserPromptSubmit", "PermissionRequest "+bash)
	s.says("pondering", "")
	s.want(status.AwaitingInput)
	if problems := s.live.Problems(); len(problems) != 1 || !strings.Contains(problems[0].Error(), "100.json: its format") {
		t.Errorf("problems %v", problems)
	}
	s.send("Stop")
	s.want(status.Done)
}

func TestSettingsHideHeadlessRunsAndStopSideSignals(t *testing.T) {
	s := newSession(t, "claude")
	s.hook("claude", "UserPromptSubmit", `{"session_id":"s"}`, agentPID, map[string]string{"CLAUDE_CODE_SESSION_ATTENDED": "0"})
	s.hook("claude", "PermissionRequest", `{"session_id":"s"}`, agentPID, map[string]string{"CLAUDE_CODE_SESSION_ATTENDED": "0"})
	s.want(status.Thinking)
	s.says("idle", "")
	s.want(status.Idle)
	settings := config.Defaults()
	settings.SideSignals = false
	s.live.Configure(settings)
	if s.settle(); s.rows()[0].State != status.Thinking || len(s.paths) != 3 {
		t.Errorf("without side signals: %s, watching %v", s.rows()[0].State, s.paths)
	}
	settings.HideHeadless = true
	s.live.Configure(settings)
	if s.settle(); len(s.rows()) > 0 {
		t.Errorf("rows %+v", s.rows())
	}
}

func TestClockSetBackDelaysNothing(t *testing.T) {
	s := newSession(t, "claude")
	s.send("UserPromptSubmit", "PermissionRequest "+bash)
	s.says("busy", "")
	s.now = s.now.Add(-time.Hour)
	if s.changed(filepath.Join(s.home, ".claude", "sessions", "100.json")); s.rows()[0].Light != status.Working {
		t.Errorf("row %+v", s.rows()[0])
	}
	s.send("Stop")
	s.says("idle", "")
	s.want(status.Done)
}

func TestGeminiEmptyReplyIsDoneIfTheTranscriptShowsNoFailure(t *testing.T) {
	s := newSession(t, "gemini")
	s.send("BeforeAgent")
	s.pass(time.Second)
	s.appendLine(s.log(), `{"type":"gemini","timestamp":`+asJSON(s.now)+`}`)
	s.send(`AfterAgent "prompt_response":"[no response text]"`)
	s.want(status.Done)
	s.send("BeforeAgent", `AfterAgent "prompt_response":"[no response text]"`)
	s.want(status.Error)
}

func TestOnlyItsOwnCommandAnswersACodexRequest(t *testing.T) {
	s := newSession(t, "codex")
	s.send("UserPromptSubmit", "PreToolUse "+bashCall, "PermissionRequest "+bash)
	s.pass(time.Second)
	s.start(501, proctest.Process{Parent: agentPID, Env: map[string]string{"CODEX_THREAD_ID": "another"}})
	s.want(status.AwaitingInput)
	s.start(502, proctest.Process{Parent: agentPID, Env: map[string]string{"CODEX_THREAD_ID": "s"}})
	if s.want(status.Executing); !s.live.Next(s.now).IsZero() {
		t.Error("the poll goes on after the gap")
	}
}

func TestCodexPromptAfterALimitShowsNoFailureInBetween(t *testing.T) {
	s := newSession(t, "codex")
	s.send("UserPromptSubmit")
	s.pass(100 * time.Millisecond)
	s.observe("feed", resolve.Observation{Source: status.FromSocket, Agent: "codex", Session: status.ID("codex", "s"), State: status.Error})
	s.appendLine(s.log(), `{"type":"event_msg","payload":{"type":"task_complete","error":{"codex_error_info":"usage_limit_exceeded"}}}`)
	s.pass(time.Minute)
	s.appendLine(s.log(), `{"type":"event_msg","payload":{"type":"task_started"}}`)
	s.send("UserPromptSubmit")
	s.wantHistory(working, status.Limited, working)
}

// These three could not be recorded: the payloads follow their vendors' documentation.
func TestAgentsKnownOnlyFromTheirContracts(t *testing.T) {
	type step struct {
		send string
		want status.State
	}
	for agent, steps := range map[string][]step{
		"cursor": {
			{`postToolUse "tool_name":"Shell"`, gone}, {"sessionStart", status.Idle}, {"beforeSubmitPrompt", status.Thinking},
			{"sessionStart", status.Thinking}, {`postToolUseFailure "is_interrupt":false`, status.Thinking},
			{`stop "status":"completed"`, status.Done}, {"beforeSubmitPrompt", status.Thinking}, {`stop "status":"aborted"`, status.Idle},
			{"postToolUse", status.Idle}, {"beforeSubmitPrompt", status.Thinking}, {`stop "status":"error"`, status.Error}, {"sessionEnd", gone},
		},
		"antigravity": {
			{"PostToolUse", gone}, {`PreInvocation "invocationNum":0`, status.Thinking}, {`PostToolUse "toolCall":null`, status.Thinking},
			{`Stop "terminationReason":"NO_TOOL_CALL","fullyIdle":false`, status.Done},
			{`Stop "terminationReason":"model_stop","fullyIdle":true`, status.Done}, {"PostToolUse", status.Done},
			{`Stop "terminationReason":"user_canceled"`, status.Idle}, {`Stop "terminationReason":"MAX_STEPS"`, status.Error},
			{`Stop "terminationReason":"ERROR","error":"Quota exhausted"`, status.Limited},
			{"PreInvocation", status.Thinking}, {`Stop "error":"Out of credits"`, status.Limited},
		},
		"copilot": { // in VS Code
			{"UserPromptSubmit", status.Thinking}, {`SessionStart "source":"new"`, status.Thinking},
			{`PreToolUse "tool_name":"run_in_terminal","tool_use_id":"t1"`, status.Executing},
			{`notification "notification_type":"permission_prompt"`, status.AwaitingInput},
			{`PostToolUse "tool_name":"run_in_terminal","tool_use_id":"t1"`, status.Thinking},
			{`PreToolUse "tool_name":"vscode_askQuestions","tool_use_id":"t2"`, status.AwaitingInput},
			{`PostToolUse "tool_name":"vscode_askQuestions","tool_use_id":"t2"`, status.Thinking},
			{`ErrorOccurred "recoverable":true`, status.Thinking}, {"Stop", status.Done}, {"UserPromptSubmit", status.Thinking},
			{`ErrorOccurred "recoverable":false,"error":{"message":"Rate limit hit"}`, status.Limited},
		},
	} {
		t.Run(agent, func(t *testing.T) {
			s := newSession(t, agent)
			for _, step := range steps {
				t.Log(step.send)
				s.send(step.send)
				if row := s.want(step.want); step.want != gone && row.Project != "shop" {
					t.Fatalf("project %q", row.Project)
				}
			}
		})
	}
}

func TestAgentThatCannotReportAnInterruptLapses(t *testing.T) {
	s := newSession(t, "antigravity")
	s.send("PreInvocation")
	s.pass(29 * time.Minute)
	s.want(status.Thinking)
	s.pass(time.Minute)
	s.want(status.Idle)
	s.pass(12 * time.Hour)
	s.want(gone)
}
