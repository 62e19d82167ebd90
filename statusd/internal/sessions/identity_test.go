package sessions_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentlight/internal/proc"
	"agentlight/internal/proc/proctest"
	"agentlight/internal/status"
	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/resolve"
)

// in fires one hook of a session from the given process.
func (s session) in(pid int, id, event, fields string) {
	s.t.Helper()
	s.pass(2 * time.Second)
	s.hook(s.agent, event, fmt.Sprintf(`{"session_id":%q,"cwd":"/home/dev/shop"%s}`, id, strings.TrimSuffix(","+fields, ",")), pid, nil)
}

// wantAll is want for any number of rows.
func (s session) wantAll(want ...status.State) []status.Session {
	s.t.Helper()
	s.pass(time.Second)
	rows := s.rows()
	var got []status.State
	for _, row := range rows {
		got = append(got, row.State)
	}
	if diff := cmp.Diff(want, got) + cmp.Diff(rows, s.fresh().Sessions); diff != "" {
		s.t.Fatal(diff)
	}
	return rows
}

// claudeFile writes the status file of the Claude Code with this pid.
func (s session) claudeFile(pid int, fields string) {
	s.pass(20 * time.Millisecond)
	s.write(filepath.Join(s.home, ".claude", "sessions", fmt.Sprint(pid, ".json")), fmt.Sprintf(
		`{"sessionId":"s","cwd":"/home/dev/shop","procStart":"%d","startedAt":%[1]d,"statusUpdatedAt":%d,%s}`,
		s.table.ID(pid).Start, s.now.UnixMilli(), fields))
}

const claudeAsks = `"status":"waiting","waitingFor":"permission prompt"`

func (w *world) wantNoStop() {
	w.t.Helper()
	for _, change := range w.changes {
		if change.After.State.Light() == status.Stopped {
			w.t.Errorf("a row stopped: %+v", change.After)
		}
	}
}

func TestSecondTerminalOnAConversationLeavesTheFirstOnesRequest(t *testing.T) {
	for agent, events := range map[string][3]string{
		"claude": {"PermissionRequest", "UserPromptSubmit", "Stop"},
		"gemini": {"Notification", "BeforeAgent", "AfterAgent"},
	} {
		s := newSession(t, agent)
		s.in(agentPID, "s", events[0], `"notification_type":"ToolPermission"`)
		first := s.want(status.AwaitingInput)
		s.start(101, proctest.Process{Name: agent})
		s.in(101, "s", "SessionStart", "")
		s.in(101, "s", events[1], "")
		s.in(101, "s", events[2], "")
		s.wantAll(status.AwaitingInput, status.Done)
		s.in(101, "s", "SessionEnd", "")
		if diff := cmp.Diff(first, s.want(status.AwaitingInput)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestSecondTerminalKeepsItsRowWhenTheFirstLeaves(t *testing.T) {
	s := newSession(t, "claude")
	s.in(agentPID, "s", "SessionStart", "")
	s.claudeFile(agentPID, `"status":"idle"`)
	s.start(101, proctest.Process{Name: "claude"})
	s.claudeFile(101, claudeAsks)
	s.in(101, "s", "PermissionRequest", bash)
	second := s.wantAll(status.AwaitingInput, status.Idle)[0]
	s.kill(agentPID)
	s.pass(time.Hour) // the first record is swept
	s.in(101, "s", "Notification", `"notification_type":"permission_prompt"`)
	if row := s.want(status.AwaitingInput); row.ID != second.ID || row.Episode != second.Episode {
		t.Errorf("%+v became %+v", second, row)
	}
}

func TestOneConversationInTwoTerminalsWithoutHooksIsTwoRows(t *testing.T) {
	s := newSession(t, "claude")
	s.claudeFile(agentPID, claudeAsks)
	s.start(101, proctest.Process{Name: "claude"})
	s.claudeFile(101, `"status":"idle"`)
	s.wantAll(status.AwaitingInput, status.Idle)
}

func TestSessionsWithOneHashAreTwoRows(t *testing.T) {
	const a, b = "job-104852", "job-130756"
	if status.Hash(a) != status.Hash(b) {
		t.Fatal("the ids do not collide")
	}
	s := newSession(t, "claude")
	s.in(agentPID, a, "PermissionRequest", bash)
	s.in(agentPID, b, "UserPromptSubmit", "")
	s.in(agentPID, b, "Stop", "")
	s.wantAll(status.AwaitingInput, status.Done)
}

func TestAttachedBackgroundSessionIsOneRowInTheClientsPane(t *testing.T) {
	s := newSession(t, "claude")
	job := map[string]string{"CLAUDE_CODE_SESSION_ATTENDED": "0", "CLAUDE_JOB_DIR": "/jobs/s", "CLAUDE_CODE_ENTRYPOINT": "cli"}
	s.hook("claude", "PermissionRequest", "{"+s.ids+","+bash+"}", agentPID, job)
	s.claudeFile(agentPID, `"kind":"bg","unwatched":true,`+claudeAsks)
	if row := s.want(status.AwaitingInput); !row.Headless || row.Tool != "Bash" {
		t.Errorf("before anyone attaches: %+v", row)
	}
	s.start(101, proctest.Process{Name: "claude", Args: []string{"claude", "attach", "s"}, Env: map[string]string{"TMUX_PANE": "%4"}})
	s.claudeFile(agentPID, `"kind":"bg",`+claudeAsks)
	s.observe("screen", resolve.Observation{Source: status.FromScreen, Agent: "claude", Process: s.table.ID(101), State: status.AwaitingInput})
	if row := s.want(status.AwaitingInput); row.Headless || row.PID != 101 || row.Pane["TMUX_PANE"] != "%4" {
		t.Errorf("attached: %+v", row)
	}
}

func TestClientOfAnOpencodeServerJoinsItsSession(t *testing.T) {
	s := newSession(t, "opencode")
	s.start(agentPID, proctest.Process{Name: "opencode", Args: []string{"opencode", "serve", "--port=5000"}})
	s.send(`permission.asked "properties":{"sessionID":"s","id":"p1"}`)
	for pid, url := range map[int]string{101: "http://localhost:5000", 102: "http://localhost:6000"} {
		s.start(pid, proctest.Process{Name: "opencode", Args: []string{"opencode", "attach", url}})
	}
	s.observe("a", resolve.Observation{Source: status.FromScreen, Agent: "opencode", Process: s.table.ID(101), State: status.AwaitingInput})
	s.observe("b", resolve.Observation{Source: status.FromScreen, Agent: "opencode", Process: s.table.ID(102), State: status.Idle})
	s.wantAll(status.AwaitingInput, status.Idle)
}

func TestScreenDoesNotAnnounceAgainWhenTheHooksRowEnds(t *testing.T) {
	s := newSession(t, "claude")
	s.send("UserPromptSubmit", "Stop")
	s.screen(status.Done, "prompt")
	before := s.want(status.Done)
	s.changes = nil
	s.send("SessionEnd")
	s.pass(time.Hour)
	if row := s.want(status.Idle); row.ID != before.ID {
		t.Errorf("the row %s became %s", before.ID, row.ID)
	}
	s.wantNoStop()
	s.kill(agentPID)
	s.want(gone)
}

func TestLauncherThatOutlivesItsAgentDoesNotAnnounceAgain(t *testing.T) {
	s := newSession(t, "codex")
	s.start(90, proctest.Process{Name: "node"})
	s.start(agentPID, proctest.Process{Name: "codex", Parent: 90})
	s.send("UserPromptSubmit", "Stop")
	s.observe("screen", resolve.Observation{Source: status.FromScreen, Agent: "codex", Process: s.table.ID(90), State: status.Done})
	s.changes = nil
	s.kill(agentPID)
	s.wantNoStop()
}

func TestAgentInAnotherPidNamespaceFollowsItsHooksAndLapses(t *testing.T) {
	s := newSession(t, "claude")
	s.hookNamespace = "box"
	s.send("UserPromptSubmit", "PreToolUse "+bashCall, "PermissionRequest "+bash)
	// Outside, it has another pid.
	inside := s.table[agentPID]
	inside.Namespace = "box"
	s.table[900] = inside
	s.kill(agentPID)
	if row := s.want(status.AwaitingInput); row.PID != 0 || row.Process != (proc.ID{}) {
		t.Errorf("its pid is offered for keys: %+v", row)
	}
	s.observe("screen", resolve.Observation{Source: status.FromScreen, Agent: "claude", Process: s.table.ID(900), State: status.AwaitingInput})
	s.want(status.AwaitingInput)
	// A daemon that starts later has never seen it, and cannot tell a hidden namespace from one that has ended.
	delete(s.table, 900)
	s.live = s.newTable(s.world)
	s.says("busy", "")
	s.want(status.Executing)
	s.pass(24 * time.Hour)
	s.want(gone)
}

func TestCommandInASandboxDeletesNothingWhoseWriterItCannotSee(t *testing.T) {
	s := newSession(t, "claude")
	s.namespace, s.hookNamespace = "host", "host"
	s.live = s.newTable(s.world)
	s.send("SessionStart")
	s.tell("remote", evidence.File{Namespace: "host", Remote: &evidence.HostReport{Sessions: []status.Session{{ID: "far"}}}})
	s.tell("older", evidence.File{Remote: &evidence.HostReport{}})
	clear(s.table)
	s.namespace, s.now = "box", s.now.Add(48*time.Hour)
	command := s.newTable(nil)
	command.Settle(s.now)
	command.Sweep(s.now)
	records, _ := os.ReadDir(s.dirs.Sessions())
	if kept, _ := os.ReadDir(s.dirs.Evidence()); len(kept) != 2 || len(records) != 1 {
		t.Errorf("left %v and %v", kept, records)
	}
}

func TestOnlySweepDeletes(t *testing.T) {
	s := newSession(t, "claude")
	s.send("SessionStart", "SessionEnd")
	later, command := s.now.Add(time.Hour), s.newTable(nil)
	command.Settle(later)
	before, _ := os.ReadDir(s.dirs.Sessions())
	command.Sweep(later)
	if after, _ := os.ReadDir(s.dirs.Sessions()); len(before) != 1 || len(after) != 0 {
		t.Errorf("before the sweep %v, after it %v", before, after)
	}
}
