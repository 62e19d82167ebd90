package sessions_test

import (
	"os"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentlight/hooks"
	"agentlight/internal/proc/proctest"
	"agentlight/internal/status"
	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/resolve"
)

func TestScreenAndHooksAreOneRowThroughALauncher(t *testing.T) {
	s := newSession(t, "gemini")
	s.start(90, proctest.Process{Name: "node"})
	s.start(agentPID, proctest.Process{Name: "node", Parent: 90})
	trust := resolve.Observation{Source: status.FromScreen, Agent: "gemini", Process: s.table.ID(90), State: status.AwaitingInput, Rule: "trust"}
	s.observe("screen", trust)
	s.want(status.AwaitingInput)
	s.observe("screen", resolve.Observation{Source: status.FromScreen, Agent: "gemini", Process: s.table.ID(90), State: status.Idle})
	s.send("SessionStart", "BeforeAgent")
	if row := s.want(status.Thinking); row.ID != status.ID("gemini", "s") {
		t.Errorf("row %+v", row)
	}
}

func TestQuietScreenNeverEndsAHooksTurnNorItsRequest(t *testing.T) {
	s := newSession(t, "gemini")
	s.send("BeforeAgent")
	s.screen(status.Done, "prompt")
	s.want(status.Thinking)
	s.send(`Notification "notification_type":"ToolPermission"`)
	s.screen(status.Idle, "prompt")
	s.want(status.AwaitingInput)
	s.screen(status.Thinking, "spinner")
	s.want(status.Thinking)
}

func TestScreenShowsWhatHooksMiss(t *testing.T) {
	s := newSession(t, "cursor")
	s.send("beforeSubmitPrompt")
	s.screen(status.AwaitingInput, "approval")
	s.send(`postToolUse "tool_name":"Read"`)
	s.want(status.AwaitingInput)
	s.screen(status.Limited, "limit")
	limited := s.want(status.Limited)
	s.send(`stop "status":"error"`)
	if after := s.want(status.Limited); after.Episode != limited.Episode {
		t.Errorf("one limit became the episodes %s and %s", limited.Episode, after.Episode)
	}
	s.send("beforeSubmitPrompt")
	s.want(status.Thinking)
}

func TestTrailingScreenDoesNotReopenAnAnsweredRequest(t *testing.T) {
	s := newSession(t, "claude")
	s.send("UserPromptSubmit", "PreToolUse "+bashCall, "PermissionRequest "+bash)
	s.screen(status.AwaitingInput, "approval")
	if row := s.want(status.AwaitingInput); !cmp.Equal(row.Sources, []status.Source{status.FromHook, status.FromScreen}) {
		t.Errorf("sources %v", row.Sources)
	}
	s.send("PostToolUse " + bashCall)
	s.want(status.Thinking)
}

func TestOSCOutranksTheScreen(t *testing.T) {
	s := newSession(t, "codex")
	s.observe("osc", resolve.Observation{Source: status.FromOSC, Agent: "codex", Process: s.table.ID(agentPID), State: status.Done})
	s.screen(status.AwaitingInput, "approval")
	s.want(status.Done)
}

func TestEvidenceEndsWithItsWriter(t *testing.T) {
	s := newSession(t, "aider")
	s.screen(status.AwaitingInput, "question")
	s.want(status.AwaitingInput)
	s.kill(writerPID)
	s.want(gone)
	if files, _ := os.ReadDir(s.dirs.Evidence()); len(files) > 0 {
		t.Errorf("left %v", files)
	}
}

func (w *world) mark(id string, change func(*evidence.Mark)) {
	w.must(evidence.UpdateMarks(w.dirs, w.now, func(m *evidence.Marks) { m.Edit(id, w.now, change) }))
	w.changed(evidence.MarksPath(w.dirs))
}

func (w *world) see(row status.Session) {
	w.mark(row.ID, func(m *evidence.Mark) { m.Seen = row.Episode })
}

func TestSeenNamesOneTurn(t *testing.T) {
	s := newSession(t, "claude")
	s.send("UserPromptSubmit", "Stop")
	s.see(s.want(status.Done))
	s.want(status.Idle)
	s.send("UserPromptSubmit", "PermissionRequest "+bash)
	s.see(s.want(status.AwaitingInput))
	s.want(status.AwaitingInput)
	s.send(`StopFailure "error":"server_error"`)
	s.see(s.want(status.Error))
	if row := s.want(status.Error); !row.Seen || s.fresh().Light != status.Off {
		t.Errorf("a seen error: %+v", row)
	}
	s.send("UserPromptSubmit", "Stop")
	if s.want(status.Done); s.fresh().Light != status.Stopped {
		t.Error("the next stop does not drive the light")
	}
	s.pass(10 * time.Minute)
	if row := s.want(status.Done); !row.Seen || s.fresh().Light != status.Off {
		t.Errorf("an old stop: %+v", row)
	}
}

func TestSnoozeEndsAndACorruptOneSilencesNothing(t *testing.T) {
	s := newSession(t, "claude")
	s.send("UserPromptSubmit")
	id, until := s.rows()[0].ID, s.now.Add(time.Hour)
	s.mark(id, func(m *evidence.Mark) { m.SnoozedUntil = hooks.MillisOf(until) })
	if got := s.want(status.Thinking).SnoozedUntil; !got.Equal(until) {
		t.Errorf("snoozed until %v", got)
	}
	s.pass(time.Hour)
	ended := s.want(status.Thinking).SnoozedUntil
	s.mark(id, func(m *evidence.Mark) { m.SnoozedUntil = hooks.MillisOf(s.now.AddDate(1, 0, 0)) })
	if corrupt := s.want(status.Thinking).SnoozedUntil; !ended.IsZero() || !corrupt.IsZero() {
		t.Errorf("after its end %v, with a corrupt value %v", ended, corrupt)
	}
}

func TestRowsAreMostUrgentThenLongestWaitingFirst(t *testing.T) {
	s := newSession(t, "claude")
	for _, step := range [][2]string{{"idle", "SessionStart"}, {"done", "Stop"}, {"older", "PermissionRequest"}, {"busy", "UserPromptSubmit"},
		{"newer", "PermissionRequest"}, {"\x1b[31mfailed\u202e", "StopFailure"}} {
		s.pass(time.Second)
		s.hook("claude", step[1], asJSON(map[string]string{"session_id": step[0], "cwd": "/" + step[0]}), agentPID, nil)
	}
	s.tell("remote", evidence.File{Remote: &evidence.HostReport{Host: status.Host{Name: "box"}, Sessions: []status.Session{
		{ID: "far", Project: "far", Host: "box", State: status.Limited, Light: status.Stopped, Since: s.now},
	}}})
	var got []string
	for _, row := range s.rows() {
		got = append(got, row.Project)
	}
	if diff := cmp.Diff([]string{"older", "newer", "far", "[31mfailed", "busy", "done", "idle"}, got); diff != "" {
		t.Error(diff)
	}
	if got, want := s.fresh().Counts, (status.Counts{Waiting: 2, Limited: 1, Error: 1, Working: 1, Done: 1, Idle: 1}); got != want {
		t.Errorf("counts %+v", got)
	}
}
