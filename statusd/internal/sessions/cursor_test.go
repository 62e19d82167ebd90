package sessions_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentlight/internal/editors"
	"agentlight/internal/proc/proctest"
	"agentlight/internal/status"
)

// cursor is a chat in Cursor's editor. Cursor was not run: its files are written from published reports.
type cursor struct {
	session
	renderer, transcript string
}

func newCursor(t *testing.T) cursor {
	s := newSession(t, "cursor")
	s.start(agentPID, proctest.Process{Name: "Cursor Helper (P"})
	logs := filepath.Join(editors.DataRoot(s.home, func(string) string { return "" }), "Cursor/logs")
	c := cursor{s, filepath.Join(logs, "20261225T070000/window2_wb0/renderer.log"), filepath.Join(s.home, ".cursor/projects/shop/agent-transcripts/s/s.jsonl")}
	c.ids += `,"transcript_path":` + asJSON(c.transcript)
	for _, window := range []string{"20261224T070000/window1", "20261225T070000/window1", "20261225T070000/window2_wb0"} {
		s.write(filepath.Join(logs, window, "renderer.log"), "")
	}
	return c
}

func (c cursor) lock(reason, chat string) {
	c.pass(100 * time.Millisecond)
	c.appendLine(c.renderer, c.editorLine(`[info] [ComposerWakelockManager] Released wakelock id=2 reason="`+reason+`" composerId=`+chat+"\r"))
}

func (c cursor) begins() {
	c.send("beforeSubmitPrompt")
	c.lock("agent-loop", "s")
	c.appendLine(c.transcript, `{"role":"user","message":{"content":"{\"type\":\"turn_ended\"}"}}`)
}

func (c cursor) ends(fields string) {
	c.pass(500 * time.Millisecond)
	c.appendLine(c.transcript, `{"type":"turn_ended",`+fields+`}`)
}

func TestCursorsLogShowsRequestsAndAnswers(t *testing.T) {
	c := newCursor(t)
	c.must(os.Truncate(c.renderer, 500<<20))
	c.appendLine(c.renderer, "")
	c.begins()
	c.lock("user-approval-requested", "s2")
	c.want(status.Thinking)
	c.lock("user-approval-requested", "s")
	c.want(awaiting)
	c.send("postToolUse") // of a call beside it
	c.want(awaiting)

	c.must(os.Rename(c.renderer, filepath.Join(c.renderer, "../renderer.1.log")))
	c.lock("agent-loop", "s2")
	c.want(awaiting)
	c.pass(time.Hour)
	c.lock("agent-loop-resumed", "s")
	c.want(status.Thinking)

	c.lock("user-approval-requested", "s")
	c.send(`stop "status":"aborted"`)
	c.want(idle)
	c.wantUnwatched(filepath.Dir(c.renderer))
	c.begins()
	c.lock("generation-ended", "s")
	c.ends(`"status":"success"`)
	c.send(`stop "status":"completed"`)
	c.want(status.Done)
	c.wantHistory(working, awaiting, working, awaiting, idle, working, status.Done)
	if problems := c.live.Problems(); problems != nil {
		t.Error(problems)
	}
}

func TestALimitAtANewCursorChatsFirstPromptIsFound(t *testing.T) {
	c := newCursor(t)
	c.ids, _, _ = strings.Cut(c.ids, `,"transcript_path"`)
	c.send(`beforeSubmitPrompt "transcript_path":null`)
	c.want(status.Thinking)
	c.ends(`"status":"error","error":"You've hit your usage limit"`)
	c.pass(time.Second)
	c.want(status.Limited)
}

func TestCursorsTurnEndsWithoutAHook(t *testing.T) {
	for fields, want := range map[string]status.State{
		`"status":"error","error":"You've hit your usage limit"`: status.Limited,
		`"status":"error","error":"Connection failed"`:           status.Error,
		`"status":"aborted"`: idle,
		`"status":"success"`: status.Done,
	} {
		c := newCursor(t)
		c.begins()
		c.lock("user-approval-requested", "s")
		c.want(awaiting)
		c.ends(fields)
		c.pass(3 * time.Second)
		c.want(want)
		c.send("beforeSubmitPrompt") // the transcript still ends with the last turn
		c.want(status.Thinking)
	}

	c := newCursor(t)
	c.begins()
	c.send(`stop "status":"error"`)
	c.ends(`"status":"error","error":"usage limit"`)
	c.want(status.Limited)
	c.begins()
	c.lock("generation-ended", "s")
	c.pass(3 * time.Second)
	c.want(idle)
}

func TestCursorIsNotDoneWhileASubagentWrites(t *testing.T) {
	c := newCursor(t)
	for _, last := range []func(string){
		func(subagent string) { c.appendLine(subagent, `{"type":"turn_ended","status":"success"}`) },
		func(string) { c.pass(2 * time.Minute) },
	} {
		c.begins()
		subagent := filepath.Join(c.transcript, "../subagents/a.jsonl")
		c.appendLine(subagent, `{"role":"assistant"}`)
		c.send(`stop "status":"completed"`)
		c.pass(30 * time.Second)
		c.want(status.Thinking)
		last(subagent)
		if c.pass(time.Second); c.rows()[0].State != status.Done {
			t.Errorf("got %+v", c.rows())
		}
	}
}

func TestCursorsLogInAnUnknownFormatLeavesTheHooksAlone(t *testing.T) {
	c := newCursor(t)
	c.send("beforeSubmitPrompt")
	c.appendLine(c.renderer, `{"event":"wakelock","reason":"user-approval-requested","composerId":"s"}`)
	c.pass(time.Minute)
	c.want(status.Thinking)
	c.wantProblem("renderer.log: its format")
}
