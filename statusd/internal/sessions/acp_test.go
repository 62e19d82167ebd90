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

func underACP(t *testing.T, agent string, args ...string) session {
	s := newSession(t, agent)
	s.start(agentPID, proctest.Process{Name: agent, Args: append([]string{agent}, args...)})
	return s
}

func (s session) logs(kind, more string) {
	s.pass(100 * time.Millisecond)
	s.appendLine(s.log(), fmt.Sprintf(`{"type":%q,"timestamp":%q%s}`, kind, s.now.Format(time.RFC3339Nano), more))
}

func (s session) schedules(tool string) {
	s.logs("gemini", fmt.Sprintf(`,"toolCalls":[{"name":%q,"status":"scheduled"}]`, tool))
}

func TestGeminisRequestUnderACPLastsUntilItsCommandStarts(t *testing.T) {
	s := underACP(t, "gemini", "--acp")
	s.send("BeforeAgent")
	s.schedules("google_web_search")
	s.want(status.Thinking)
	s.logs("user", "")
	s.schedules("run_shell_command")
	s.want(status.AwaitingInput)
	s.start(101, proctest.Process{Parent: agentPID, Name: "bash"})
	s.pass(time.Minute)
	s.wantDoubt(status.Thinking, false)
}

func TestGeminisCancelUnderACPIsIdleOrElseUnsure(t *testing.T) {
	for line, want := range map[string]status.State{
		`{"$rewindTo":"a"}`:                               status.Idle,
		`{"$patch":{"updates":[],"removeIds":["a"]}}`:     status.Idle,
		`{"$patch":{"updates":[]}}`:                       status.Thinking,
		`{"$patch":{"removeIds":["a"],"orderIds":["b"]}}`: status.Thinking,
		`{"type":"gemini","toolCalls":[{"status":"success","result":["Command was cancelled by user before it could complete."]}]}`: status.Idle,
	} {
		s := underACP(t, "gemini", "--acp")
		s.send("BeforeAgent")
		s.logs("user", "")
		s.appendLine(s.log(), line)
		s.want(want)
	}
	s := underACP(t, "gemini", "--acp")
	s.send("BeforeAgent")
	s.schedules("write_file")
	s.wantDoubt(status.AwaitingInput, false)
	s.pass(time.Minute)
	s.wantDoubt(status.AwaitingInput, true)
}

func TestGeminisFailureUnderACPIsToldFromACancelByItsReport(t *testing.T) {
	for _, c := range []struct {
		message string
		after   time.Duration
		want    status.State
	}{
		{"400 Bad request", time.Millisecond, status.Error},
		{"429 RESOURCE_EXHAUSTED", time.Millisecond, status.Limited},
		{"400 of an earlier turn", -time.Second, status.Idle},
	} {
		s, temp := newSession(t, "gemini"), t.TempDir()
		s.start(agentPID, proctest.Process{Name: "gemini", Args: []string{"gemini", "--acp"}, Env: map[string]string{"TMPDIR": temp}})
		s.send("BeforeAgent")
		s.logs("user", "")
		stamp := strings.Replace(s.now.Add(c.after).UTC().Format("2006-01-02T15-04-05.000Z"), ".", "-", 1)
		s.appendLine(s.log(), `{"$patch":{"updates":[],"removeIds":["a"]}}`)
		s.pass(50 * time.Millisecond)
		s.appendLine(filepath.Join(temp, "gemini-client-error-Turn.run-sendMessageStream-"+stamp+".json"), `{"error":{"message":"`+c.message+`"}}`)
		s.pass(time.Minute)
		s.wantHistory(working, c.want)
	}
}

func TestQwensRefusalUnderACPEndsTheTurnAndSilenceIsUnsure(t *testing.T) {
	s := underACP(t, "qwen", "--acp")
	s.send("UserPromptSubmit", "PermissionRequest "+bash)
	s.want(status.AwaitingInput)
	s.logs("tool_result", `,"toolCallResult":{"status":"cancelled"}`)
	s.wantDoubt(status.Idle, false)
	s.send("UserPromptSubmit")
	s.wantDoubt(status.Thinking, false)
	s.pass(time.Minute)
	s.wantDoubt(status.Thinking, true)
}

func TestClaudeCodeThatAsksAnEditorIsNotHeadless(t *testing.T) {
	s := underACP(t, "claude", "--permission-prompt-tool", "stdio")
	s.hook("claude", "PermissionRequest", "{"+s.ids+","+bash+"}", agentPID, map[string]string{"CLAUDE_CODE_SESSION_ATTENDED": "0"})
	if row := s.want(status.AwaitingInput); row.Headless || row.Tool != "Bash" {
		t.Errorf("got %+v", row)
	}
}

func TestOhMyPisCallUnderACPMayBeARequest(t *testing.T) {
	for mode, unsure := range map[string]bool{"acp": true, "--mode=rpc": false} {
		s := underACP(t, "omp", mode)
		s.hook("omp", "tool_execution_start", `{"session":"s1","cwd":"/api","tool":"bash","call":"1"}`, agentPID, nil)
		s.pass(time.Minute)
		if rows := s.rows(); len(rows) != 1 || rows[0].State != status.Executing || rows[0].Unsure != unsure {
			t.Errorf("%s: got %+v", mode, rows)
		}
	}
}

func TestOhMyPisCompactionMayHaveFailed(t *testing.T) {
	s := underACP(t, "omp")
	s.hook("omp", "compaction_start", `{"session":"s1","cwd":"/api"}`, agentPID, nil)
	s.pass(time.Minute)
	if rows := s.rows(); len(rows) != 1 || rows[0].Light != status.Working || !rows[0].Unsure {
		t.Errorf("got %+v", rows)
	}
}
