package sessions_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"agentlight/internal/status"
)

// antigravity is a conversation. Antigravity was not run: its files are written from published reports.
type antigravity struct {
	session
	root string
	open map[string]*sqlite3.Conn
}

func newAntigravity(t *testing.T, surface string) antigravity {
	s := newSession(t, "antigravity")
	a := antigravity{s, filepath.Join(s.home, ".gemini", surface), map[string]*sqlite3.Conn{}}
	t.Cleanup(func() {
		for _, db := range a.open {
			_ = db.Close()
		}
	})
	a.sql("conversation_summaries.db", "CREATE TABLE conversation_summaries (conversation_id TEXT PRIMARY KEY, title, parent_conversation_id, status, killed)")
	return a.conversation("s", "")
}

func (a antigravity) conversation(id, parent string) antigravity {
	a.ids = fmt.Sprintf(`"conversationId":%q,"workspacePaths":["/home/dev/shop"],"transcriptPath":%s`,
		id, asJSON(filepath.Join(a.root, "brain", id, ".system_generated/logs/transcript.jsonl")))
	a.sql("conversations/"+id+".db", "CREATE TABLE steps (idx INTEGER PRIMARY KEY, step_type, status, step_payload)")
	a.sql("conversation_summaries.db", fmt.Sprintf("INSERT INTO conversation_summaries VALUES ('%s', 'x', '%s', 'CASCADE_RUN_STATUS_RUNNING', 0)", id, parent))
	return a
}

// sql writes as a program that keeps its database open does: to the write-ahead log.
func (a antigravity) sql(file, statement string) {
	a.t.Helper()
	a.pass(100 * time.Millisecond)
	path := filepath.Join(a.root, file)
	if a.open[path] == nil {
		a.must(os.MkdirAll(filepath.Dir(path), 0o700))
		db, err := sqlite3.OpenFlags(path, 0)
		a.must(err)
		a.open[path] = db
		a.must(db.Exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF"))
		a.must(os.Chtimes(path, a.now, a.now))
	}
	a.must(a.open[path].Exec(statement))
	a.must(os.Chtimes(path+"-wal", a.now, a.now))
	a.changed(path + "-wal")
}

func (a antigravity) step(conversation string, index, kind, state int) {
	a.t.Helper()
	a.sql("conversations/"+conversation+".db", fmt.Sprintf("REPLACE INTO steps VALUES (%d, %d, %d, 'x')", index, kind, state))
}

func (a antigravity) logs(message string) {
	a.pass(100 * time.Millisecond)
	a.appendLine(filepath.Join(a.root, "log/cli-20261225_080000.log"), a.now.In(a.zone).Format("I0102 15:04:05.000000")+"      37 some.go:12] "+message)
}

const backgroundServer = `Stop "terminationReason":"NO_TOOL_CALL","fullyIdle":false`

func TestAntigravitysDatabaseShowsRequests(t *testing.T) {
	a := newAntigravity(t, "antigravity-ide")
	a.send("PreInvocation")
	a.step("s", 1, 21, 9)
	if row := a.want(awaiting); row.Kind != status.Permission {
		t.Errorf("a command is a %s", row.Kind)
	}
	a.pass(time.Hour)
	a.step("s", 1, 21, 2)
	a.want(status.Thinking)
	a.send("PostToolUse")
	a.step("s", 2, 138, 9)
	if row := a.want(awaiting); row.Kind != status.Question {
		t.Errorf("a question is a %s", row.Kind)
	}
	a.send(`Stop "terminationReason":"USER_CANCELED"`)
	a.want(idle)
	a.step("s", 3, 14, 3) // a prompt, with the cancelled step left as it was
	a.send("PreInvocation")
	a.step("s", 4, 15, 8)
	a.want(status.Thinking)
	a.send(backgroundServer, backgroundServer)
	a.want(status.Done)
	a.send("SessionStart")
	a.wantUnwatched(filepath.Join(a.root, "conversations"))
}

func TestAntigravitysLogShowsRequestsAnswersAndCancels(t *testing.T) {
	a := newAntigravity(t, "antigravity-cli")
	a.logs(fmt.Sprint("Starting language server process with pid ", agentPID))
	a.write(filepath.Join(a.root, "log/cli-20261225_080001.log"), fmt.Sprintln("Starting language server process with pid", agentPID*10))
	a.send("PreInvocation")
	for _, step := range []struct {
		line string
		want status.State
	}{
		{`Prompt: "Surfacing tool confirmation"`, status.Thinking},
		{`Surfacing tool confirmation: "RunCommand" at step 4`, awaiting},
		{"Responding to tool confirmation: convID=s, stepIdx=4, approved=true", status.Thinking},
		{"Surfacing ask_question at step 5", awaiting},
		{"PostToolUse", status.Thinking},
		{`Surfacing tool confirmation: "RunCommand" at step 6`, awaiting},
		{"Cancelling in-progress response for conversation s2", awaiting},
		{"Cancelling in-progress response for conversation s", idle},
		{"PreInvocation", status.Thinking},
		{`Surfacing tool confirmation: "RunCommand" at step 8`, awaiting},
		{"Responding to tool confirmation: convID=s, stepIdx=8, approved=false", idle},
	} {
		t.Log(step.line)
		if step.line == "PostToolUse" || step.line == "PreInvocation" {
			a.send(step.line)
		} else {
			a.logs(step.line)
		}
		a.want(step.want)
	}
	a.logs("anything")
	a.wantUnwatched(a.root)
}

func TestAntigravitysSubagentsJoinTheirParentsRow(t *testing.T) {
	a := newAntigravity(t, "antigravity")
	a.send("PreInvocation")
	child := a.conversation("child", "s")
	child.send("PreInvocation")
	a.conversation("grandchild", "child").send("PreInvocation")
	a.send(backgroundServer)
	a.want(status.Thinking)
	a.step("grandchild", 1, 21, 9)
	a.want(awaiting)
	a.step("grandchild", 1, 21, 3)
	child.send("Stop")
	a.sql("conversation_summaries.db", "UPDATE conversation_summaries SET status = 'CASCADE_RUN_STATUS_IDLE' WHERE conversation_id = 'child'")
	a.sql("conversation_summaries.db", "UPDATE conversation_summaries SET killed = 1 WHERE conversation_id = 'grandchild'")
	a.pass(2 * time.Second)
	if row := a.want(status.Done); row.ID != status.ID("antigravity", "s") {
		t.Errorf("the row is %s", row.ID)
	}
	a.wantHistory(working, awaiting, working, status.Done)
}

func TestAntigravitysFilesInAnUnknownFormatLeaveTheHooksAlone(t *testing.T) {
	a := newAntigravity(t, "antigravity")
	a.send("PreInvocation")
	a.sql("conversations/s.db", "ALTER TABLE steps RENAME status TO state")
	a.pass(10 * time.Second)
	a.want(status.Thinking)
	a.wantProblem("s.db: sqlite3: SQL logic error: no such column")

	a = newAntigravity(t, "antigravity-cli")
	a.send("PreInvocation")
	a.pass(10 * time.Second)
	a.wantProblem("cli-*.log is missing")
	a.write(filepath.Join(a.root, "log/cli-1.log"), "pid 100\nSurfacing tool confirmation\n{}\n")
	a.want(status.Thinking)
	a.wantProblem("its format")
}
