package sessions_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"agentlight/internal/proc/proctest"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

func (s session) showsIn(pid int, state status.State) {
	s.pass(100 * time.Millisecond)
	s.observe(fmt.Sprint("screen", pid), resolve.Observation{Source: status.FromScreen, Agent: s.agent, Process: s.table.ID(pid), State: state, Rule: "rule"})
}

// twoCodexTerminals has a session at a dialog, which may be in either.
func twoCodexTerminals(t *testing.T) session {
	s := newSession(t, "codex")
	s.start(daemonPID, proctest.Process{Name: "codex", Args: []string{"codex", "app-server", "--managed-daemon"}})
	for _, pid := range []int{agentPID, 101} {
		s.start(pid, proctest.Process{Name: "codex", Cwd: "/home/dev/shop", Env: map[string]string{"TMUX_PANE": fmt.Sprint("%", pid)}})
	}
	s.in(daemonPID, "s", "UserPromptSubmit", "")
	s.in(daemonPID, "s", "PermissionRequest", bash)
	if row := s.want(status.AwaitingInput); row.PID != 0 {
		t.Fatalf("its terminal was guessed: %+v", row)
	}
	return s
}

func TestScreensTellWhichOfTwoTerminalsHasASession(t *testing.T) {
	s := twoCodexTerminals(t)
	s.showsIn(agentPID, status.Idle)
	s.showsIn(101, status.AwaitingInput)
	s.changed(filepath.Join(s.dirs.Sessions(), status.ID("codex", "s")+".json"))
	if row := s.wantAll(status.AwaitingInput, status.Idle)[0]; row.Pane["TMUX_PANE"] != "%101" || row.Tool != "Bash" {
		t.Errorf("got %+v", row)
	}
	s.kill(101)
	s.wantAll(status.Idle)
}

func TestARequestIsInDoubtOnceATerminalThatMayHoldItCloses(t *testing.T) {
	s := twoCodexTerminals(t)
	s.kill(101)
	s.wantDoubt(status.Idle, true)
	s.kill(agentPID)
	s.want(gone)
}

func TestAKilledSandboxLeavesNoRow(t *testing.T) {
	s := newSession(t, "claude")
	s.hookNamespace = "box"
	outside := s.table[agentPID]
	outside.Namespace = "box"
	s.table[900] = outside
	s.send("UserPromptSubmit")
	s.want(status.Thinking)
	s.kill(900)
	s.want(gone)
}

func TestAClineSessionThatEndsInMidTurnLeavesNoRow(t *testing.T) {
	s := newSession(t, "cline")
	s.hook("cline", "TaskStart", `{"taskId":"s","workspaceRoots":["/home/dev/shop"]}`, agentPID, nil)
	s.want(status.Thinking)
	file := filepath.Join(s.home, ".cline", "data", "sessions", "s", "s.json")
	s.write(file, fmt.Sprintf(`{"interactive":true,"status":"failed","ended_at":%q}`, s.now.Format(time.RFC3339Nano)))
	s.want(gone)
	s.write(file, "") // it is being written again
	if rows := s.rows(); len(rows) > 0 {
		t.Errorf("the row came back as %s", rows[0].State)
	}
}

func TestARequestInAFileThatStaysDamagedDoesNotStand(t *testing.T) {
	s := newSession(t, "cline")
	s.hook("cline", "TaskStart", `{"taskId":"s","workspaceRoots":["/home/dev/shop"]}`, agentPID, nil)
	file := filepath.Join(s.home, ".cline", "data", "sessions", "s", "s.json")
	s.write(file, `{"interactive":true,"status":"pending"}`)
	s.pass(time.Second)
	s.want(status.AwaitingInput)
	s.write(file, `{"interac`)
	if s.pass(time.Second); s.rows()[0].State != status.AwaitingInput {
		t.Error("a rewrite ended the request")
	}
	s.pass(time.Second)
	s.want(status.Thinking)
}

func TestACopilotSessionThatWasReplacedStaysAwayWhileItsListIsRewritten(t *testing.T) {
	s := newSession(t, "copilot")
	s.send("SessionStart")
	s.want(status.Idle)
	opened := s.now
	s.pass(time.Second)
	list := filepath.Join(s.home, ".copilot", "open-sessions-state.json")
	s.write(filepath.Join(s.home, ".copilot", "session-state", "next", fmt.Sprintf("inuse.%d.lock", agentPID)), "")
	s.write(list, fmt.Sprintf(`{"s":{"openedAt":%q},"next":{"openedAt":%q}}`, opened.Format(time.RFC3339Nano), s.now.Format(time.RFC3339Nano)))
	listed := func() bool {
		return slices.ContainsFunc(s.rows(), func(row status.Session) bool { return row.ID == status.ID("copilot", "s") })
	}
	if listed() {
		t.Fatal("it is still listed after /new")
	}
	if s.write(list, ""); listed() {
		t.Error("it came back")
	}
}

func TestClaudesAgentViewAndSpareWorkerHaveNoRows(t *testing.T) {
	s := newSession(t, "claude")
	s.claudeFile(agentPID, `"kind":"bg","unwatched":true,"spare":true,"status":"idle"`)
	s.start(101, proctest.Process{Name: "claude", Args: []string{"claude", "agents"}, Env: map[string]string{"TMUX_PANE": "%4"}})
	s.showsIn(101, status.Idle)
	s.want(gone)

	s.claudeFile(agentPID, `"kind":"bg","unwatched":true,`+claudeAsks)
	s.write(filepath.Join(s.home, ".claude", "daemon", "attach-journal", "1.json"),
		fmt.Sprintf(`{"surface":"fleet","pid":101,"startedAtEpochMs":%d}`, s.now.UnixMilli()))
	s.claudeFile(agentPID, `"kind":"bg",`+claudeAsks)
	s.showsIn(101, status.AwaitingInput)
	if row := s.want(status.AwaitingInput); row.ID != status.ID("claude", "s") || row.Pane["TMUX_PANE"] != "%4" {
		t.Errorf("opened in the view: %+v", row)
	}
}
