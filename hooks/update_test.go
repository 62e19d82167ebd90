package hooks

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"agentlight/internal/status"
)

func TestRecordThatCannotBeReadIsNotReplaced(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a symbolic link")
	}
	b := newBench(t)
	b.send("claude", "PermissionRequest", `{"session_id":"s"}`)
	// A link to itself fails to open, as a file does when descriptors have run out.
	path := b.store.Path(status.ID("claude", "s"))
	_, _ = os.Remove(path), os.Symlink(path, path)
	hookErr, retireErr := b.try("claude", "PreToolUse", `{"session_id":"s"}`), b.store.Retire(status.ID("claude", "s"), 0)
	if _, err := os.Readlink(path); err != nil || hookErr == nil || retireErr == nil {
		t.Errorf("the file gives %v after the errors %v and %v", err, hookErr, retireErr)
	}
}

func TestHeldLockDelaysOneHookOfOneSession(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open lock file cannot be deleted")
	}
	b := newBench(t)
	release, err := b.store.lock(status.ID("claude", "s"), 0)
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	for n := range 64 {
		b.send("claude", "SessionStart", `{"session_id":"other`+strings.Repeat("x", n)+`"}`)
	}
	if b.try("claude", "UserPromptSubmit", `{"session_id":"s"}`) == nil {
		t.Error("the lock was not held")
	}
	b.send("claude", "Stop", `{"session_id":"s"}`)
}

func TestHookThatWasStoppedDoesNotUndoLaterEvents(t *testing.T) {
	b := newBench(t)
	b.now = time.Now().Add(-time.Minute).Round(0)
	b.send("claude", "UserPromptSubmit", `{"session_id":"s"}`)
	b.now = b.now.Add(30 * time.Second)
	stopped := false
	// It reads its environment between reading the record and writing it, and stands still there.
	err := b.store.Handle(Invocation{
		Agent: "claude", Event: "PreToolUse", Payload: `{"session_id":"s","tool_name":"Read"}`,
		Now: time.Now().Add(-50 * time.Second), Parent: 10, Processes: b.table,
		Getenv: func(name string) string {
			if name == "CLAUDE_JOB_DIR" && !stopped {
				stopped = true
				_ = b.try("claude", "Stop", `{"session_id":"s"}`) // it reports the held lock
			}
			return ""
		},
	})
	if r := b.record("claude", "s"); err != nil || !stopped || r.Turn.Outcome != status.Done || len(r.Calls) > 0 {
		t.Errorf("%v, %+v", err, r)
	}
}

func TestCallWhoseInputIsCutOffStillEndsItsRequest(t *testing.T) {
	b := newBench(t)
	for _, event := range []string{"PreToolUse", "PermissionRequest", "PostToolUse"} {
		payload := `{"session_id":"s","hook_event_name":"` + event + `","tool_name":"Write","tool_input":{"content":"` + strings.Repeat("x", maxPayload)
		b.send("claude", event, payload[:maxPayload])
	}
	if r := b.record("claude", "s"); len(r.Requests)+len(r.Calls) > 0 {
		t.Errorf("still open: %+v %+v", r.Requests, r.Calls)
	}
}

func TestAToolsEndThatComesLateClosesNoLaterRequestAndOpensNoTurn(t *testing.T) {
	b := newBench(t)
	send := func(event, call string) {
		b.send("claude", event, `{"session_id":"s","tool_name":"Bash","tool_input":{"command":"make"},"tool_use_id":"`+call+`"}`)
	}
	for _, step := range [][2]string{
		{"UserPromptSubmit"}, {"PreToolUse", "a"}, {"PostToolBatch"}, {"PreToolUse", "b"}, {"PermissionRequest"}, {"PostToolUse", "a"},
	} {
		send(step[0], step[1])
	}
	if requests := b.record("claude", "s").Requests; len(requests) != 1 {
		t.Errorf("the requests are %+v", requests)
	}
	send("Stop", "")
	send("PostToolUse", "b")
	if turn := b.record("claude", "s").Turn; turn.Open() || turn.Outcome != status.Done {
		t.Errorf("the turn is %+v", turn)
	}
}

func TestTurnThatStopsAtARefusalIsNoFinish(t *testing.T) {
	type step struct{ event, payload string }
	main := func(event, fields string) step {
		return step{event, `{"properties":{"sessionID":"s",` + fields + `}}`}
	}
	busy := main("session.status", `"status":{"type":"busy"}`)
	for name, c := range map[string]struct {
		between []step
		want    status.State
	}{
		"nothing follows":               {nil, status.Idle},
		"the call's start is told late": {[]step{main("message.part.updated", `"part":{"callID":"c","state":{"status":"running"}}`)}, status.Idle},
		"a subagent works on": {[]step{
			{"session.status", `{"root":"s","properties":{"sessionID":"sub","status":{"type":"busy"}}}`},
			{"permission.replied", `{"root":"s","properties":{"sessionID":"sub","requestID":"other","reply":"once"}}`},
		}, status.Idle},
		"the agent goes on": {[]step{busy}, status.Done},
	} {
		b := newBench(t)
		refusal := []step{busy, main("permission.asked", `"id":"q","tool":{"callID":"c"}`), main("permission.replied", `"requestID":"q","reply":"reject"`)}
		for _, s := range slices.Concat(refusal, c.between, []step{main("session.status", `"status":{"type":"idle"}`)}) {
			b.send("opencode", s.event, s.payload)
		}
		if got := b.record("opencode", "s").Turn.Outcome; got != c.want {
			t.Errorf("when %s, the turn ends as %s, not %s", name, got, c.want)
		}
	}
}
