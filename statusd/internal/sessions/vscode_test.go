package sessions_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/internal/editors"
	"agentlight/internal/proc/proctest"
	"agentlight/internal/status"
)

const (
	idle     = status.Idle
	awaiting = status.AwaitingInput
)

// vscodeLights is the whole course of the light in each recording of VS Code.
var vscodeLights = map[string][]status.State{
	"approve":                {idle, working, awaiting, working, status.Done},
	"subagent":               {idle, working, awaiting, working, status.Done},
	"skip":                   {idle, working, awaiting, working, status.Done},
	"question-answered":      {idle, working, awaiting, working, status.Done},
	"question-cancelled":     {idle, working, awaiting, idle},
	"cancel-at-dialog":       {idle, working, awaiting, idle},
	"cancel-in-tool":         {idle, working, awaiting, working, idle},
	"cancel-while-streaming": {idle, working, idle},
	"continue-to-iterate":    {idle, working, awaiting},
	"error-500":              {idle, working, status.Done, status.Error},
	"error-429":              {idle, working, status.Done, status.Limited},
	"window-closed":          {idle, working, awaiting},

	"engine-approve":                {working, awaiting, working, status.Done},
	"engine-answered-by-the-editor": {working, status.Done},
	"engine-deny":                   {working, awaiting, working, idle},
	"engine-cancel-at-dialog":       {working, awaiting, idle},
	"engine-cancel-while-streaming": {working, idle},
	"engine-error-400":              {working, status.Error},
}

// playVSCode replays a recording, but for the side lines of the kind that is left out, and checks each truth.
func playVSCode(t *testing.T, name, leftOut string) *world {
	w := newWorld(t)
	data, err := os.ReadFile(filepath.Join("../../../assets/agents/copilot/testdata/vscode", name+".jsonl"))
	w.must(err)
	lines := gjson.Get(strings.ReplaceAll(string(data), "/home/dev", filepath.ToSlash(w.home)), "..#.@this").Array()
	engine := strings.HasPrefix(name, "engine-")
	at := func(line gjson.Result) time.Time {
		// The recorder's hook ran after ours, by which time the editor may have logged more.
		if stamp := line.Get("payload.timestamp"); stamp.Exists() && !engine {
			return stamp.Time()
		}
		return time.UnixMilli(line.Get("at").Int()).UTC()
	}
	slices.SortStableFunc(lines, func(a, b gjson.Result) int { return at(a).Compare(at(b)) })
	w.now = at(lines[0]).Add(-time.Minute)
	process, env := proctest.Process{Name: "node"}, map[string]string{}
	if engine {
		process.Args, env["COPILOT_CLI"] = []string{"copilot-runtime", "--headless", "--stdio"}, "1"
	}
	w.start(agentPID, process)
	logs := filepath.Join(w.home, ".local/share/code-server/logs/20261229T090000")
	w.must(os.MkdirAll(filepath.Join(logs, "window1"), 0o700))
	session := gjson.Get(string(data), `..#(kind=="hook").payload.session_id`).Str
	for _, line := range lines {
		w.until(at(line))
		switch what, value := line.Get("what").Str, line.Get("value"); cmp.Or(what, line.Get("kind").Str) {
		case leftOut:
		case "hook":
			w.hook("copilot", line.Get("event").Str, line.Get("payload").Raw, agentPID, env)
		case "chat":
			var changes []string
			for _, change := range value.Array() {
				changes = append(changes, change.Raw)
			}
			w.appendLine(line.Get("path").Str, strings.Join(changes, "\n"))
		case "terminal.log":
			w.appendLine(filepath.Join(logs, what), w.editorLine(value.Str))
		case "events.jsonl":
			w.appendLine(filepath.Join(w.home, ".copilot/session-state", session, what), value.Raw)
		case "user":
			if line.Get("action").Str == "closes the window" {
				w.kill(agentPID)
			}
		case "truth":
			want := status.State(line.Get("state").Str)
			if want.Light() == status.Working {
				want = working
			}
			if daemon, fresh := light(w.live.Snapshot(1, w.now)), light(w.fresh()); daemon != want || fresh != want {
				t.Errorf("at %d the daemon shows %s and a fresh look %s; want %s", line.Get("at").Int(), daemon, fresh, want)
			}
		}
	}
	if problems := w.live.Problems(); problems != nil {
		t.Errorf("doctor would say %v", problems)
	}
	return w
}

func (w *world) editorLine(rest string) string {
	return w.now.In(w.zone).Format("2006-01-02 15:04:05.000 ") + rest
}

func TestRecordingsOfVSCodeShowTheTruth(t *testing.T) {
	for name, want := range vscodeLights {
		for _, leftOut := range []string{"nothing", "terminal.log"} {
			t.Run(name+" without "+leftOut, func(t *testing.T) {
				t.Parallel()
				playVSCode(t, name, leftOut).wantHistory(want...)
			})
		}
	}
}

// vscode is a chat of the Local engine on the desktop, which saves only once a minute.
type vscode struct {
	session
	data, file string
}

func newVSCode(t *testing.T) vscode {
	s := newSession(t, "copilot")
	s.start(agentPID, proctest.Process{Name: "code"})
	v := vscode{data: filepath.Join(editors.DataRoot(s.home, func(string) string { return "" }), "Code"), session: s}
	s.must(os.MkdirAll(filepath.Join(v.data, "logs/20261225T070000/window1"), 0o700))
	s.must(os.MkdirAll(filepath.Join(v.data, "logs/20261225T073000"), 0o700)) // a run of `code`
	return v.chat("s")
}

func (v vscode) chat(id string) vscode {
	workspace := filepath.Join(v.data, "User/workspaceStorage/1f")
	v.file = filepath.Join(workspace, "chatSessions", id+".jsonl")
	v.ids = fmt.Sprintf(`"session_id":%q,"timestamp":"x","cwd":"/home/dev/%s","transcript_path":%s`,
		id, id, asJSON(filepath.Join(workspace, "GitHub.copilot-chat/transcripts", id+".jsonl")))
	return v
}

func (v vscode) saves(state int) {
	v.pass(100 * time.Millisecond)
	v.appendLine(v.file, fmt.Sprintf(`{"kind":1,"k":["requests",0,"modelState"],"v":{"value":%d,"completedAt":%d}}`, state, v.now.UnixMilli()))
}

func (v vscode) logs(message string) {
	v.pass(200 * time.Millisecond)
	v.appendLine(filepath.Join(v.data, "logs/20261225T070000/terminal.log"), v.editorLine("[info] "+message))
}

const (
	command   = `PreToolUse "tool_name":"run_in_terminal","tool_use_id":"t1"`
	unmatched = "RunInTerminalTool#CommandLineAutoApproveAnalyzer: Command line NOT auto-approved [null]"
	starts    = "RunInTerminalTool: Using `rich` execute strategy for command ` make` []"
)

func TestTerminalLogShowsACommandsDialogBeforeAnySave(t *testing.T) {
	v := newVSCode(t)
	v.send("UserPromptSubmit", command)
	v.logs(unmatched)
	v.want(status.Executing)
	v.pass(time.Second)
	first := v.want(awaiting)
	v.saves(4)
	if v.want(awaiting).Episode != first.Episode {
		t.Error("the save made a second request of it")
	}
	v.logs(starts)
	v.want(status.Executing)

	// A mode that approves everything.
	v.send(`PostToolUse "tool_use_id":"t1"`, command)
	v.logs(unmatched)
	v.logs("ToolTerminalCreator#createTerminal: Waiting 4999ms for shell integration []")
	v.pass(time.Minute)
	v.wantHistory(working, awaiting, working)
}

func TestAnotherChatsCommandCannotHideARequest(t *testing.T) {
	v := newVSCode(t)
	v.send("UserPromptSubmit", command)
	v.logs(unmatched)
	v.saves(4)
	v.chat("other").send("UserPromptSubmit", command)
	v.logs(starts)
	v.pass(time.Minute)
	if rows := v.rows(); len(rows) != 2 || rows[0].Project != "s" || rows[0].State != awaiting || rows[1].State != status.Executing {
		t.Errorf("got %+v", rows)
	}
}

func TestALaterHookOutranksASavedWait(t *testing.T) {
	v := newVSCode(t)
	v.send("UserPromptSubmit", `PreToolUse "tool_name":"create_file","tool_use_id":"a"`)
	v.saves(4)
	first := v.want(awaiting)
	v.send(`PostToolUse "tool_use_id":"a"`, `PreToolUse "tool_name":"create_file","tool_use_id":"b"`)
	v.want(status.Executing)
	// The state is 4 in both saves, so the second does not repeat it.
	v.appendLine(v.file, `{"kind":2,"k":["requests",0,"response"],"v":[{"value":"\"modelState\":{\"value\":2}"}]}`)
	if v.want(awaiting).Episode == first.Episode {
		t.Error("the second request has the first one's episode")
	}
	v.saves(2)
	v.want(idle)
	v.send("SessionStart")
	v.wantUnwatched(v.data)
}

// wantUnwatched requires that nothing below a folder is watched.
func (w *world) wantUnwatched(folder string) {
	w.t.Helper()
	for path := range w.paths {
		if strings.HasPrefix(path, folder) {
			w.t.Errorf("%s is still watched", path)
		}
	}
}

func TestAChatsFileIsReadInEveryForm(t *testing.T) {
	const failed = `"result": {"errorDetails": {"message": "x", "isQuotaExceeded": true}}, "modelState": {"value": 3, "completedAt": %d}`
	for name, prepare := range map[string]func(*vscode, string){
		"compacted into one line of 500 MB": func(v *vscode, request string) {
			v.write(v.file, `{"kind":0,"v":{"requests":[{"message":"`)
			v.must(os.Truncate(v.file, 500<<20))
			v.appendLine(v.file, `"},{`+request+`}]}}`)
		},
		"one document": func(v *vscode, request string) {
			v.write(strings.TrimSuffix(v.file, "l"), "{\r\n\"requests\": [\r\n{"+request+"}\r\n]}")
		},
		"a window with no folder": func(v *vscode, request string) {
			v.ids = `"session_id":"empty","timestamp":"x"`
			v.send("UserPromptSubmit", "Stop")
			v.write(filepath.Join(v.data, "User/globalStorage/emptyWindowChatSessions/empty.jsonl"), `{"kind":2,"k":["requests"],"v":[{`+request+"}]}\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			v := newVSCode(t)
			v.send("UserPromptSubmit", "Stop")
			prepare(&v, fmt.Sprintf(failed, v.now.Add(time.Minute).UnixMilli()))
			if v.pass(time.Minute); v.rows()[0].State != status.Limited {
				t.Errorf("got %+v", v.rows())
			}
		})
	}
}

// wantProblem requires that doctor has one thing to say.
func (w *world) wantProblem(words string) {
	w.t.Helper()
	table := w.newTable(nil)
	table.Settle(w.now)
	if problems := table.Problems(); len(problems) != 1 || !strings.Contains(problems[0].Error(), words) {
		w.t.Errorf("doctor would say %v, want %q", problems, words)
	}
}

const noRequests = `{"kind":0,"v":{"version":3,"requests":[],"pendingRequests":[]}}` + "\n"

func TestAChatInAnUnknownFormatLeavesTheHooksAlone(t *testing.T) {
	for content, words := range map[string]string{
		"": "is missing",
		`{"kind":0,"v":{"requests":[{"state":4}]}}`:                  "its format",
		`{"modelState":{"value":4}}{"modelState":{"value":5}}`:       "its format",
		noRequests + `{"kind":2,"k":["requests"],"v":[{"state":4}]}`: "its format",
	} {
		v := newVSCode(t)
		v.send("UserPromptSubmit", command)
		if v.pass(3 * time.Minute); content != "" {
			v.appendLine(v.file, content)
		}
		v.pass(time.Minute)
		v.want(status.Executing)
		v.wantProblem(words)
	}
}

// The editor makes the file, and fills it a moment later.
func TestAChatCaughtWhileItIsWrittenIsNoProblem(t *testing.T) {
	for _, content := range []string{"", `{"kind":0,"v":{"requests":[{"modelState":{"val`} {
		v := newVSCode(t)
		v.send("UserPromptSubmit", command)
		v.pass(time.Minute)
		v.write(v.file, content)
		v.want(status.Executing)
		if problems := v.live.Problems(); problems != nil {
			t.Errorf("with %q, doctor would say %v", content, problems)
		}
	}
}

// VS Code has been seen to save a chat so, when it was left just as its first turn ended.
func TestAChatSavedWithoutItsRequestsIsNoProblem(t *testing.T) {
	v := newVSCode(t)
	v.send("UserPromptSubmit", "Stop")
	v.pass(time.Minute)
	v.write(v.file, noRequests)
	v.pass(time.Minute)
	v.want(status.Done)
	table := v.newTable(nil)
	table.Settle(v.now)
	if problems := table.Problems(); problems != nil {
		t.Errorf("doctor would say %v", problems)
	}
}

func TestAServersSecondThreadDoesNotHideItsFirst(t *testing.T) {
	s := newSession(t, "codex")
	s.start(agentPID, proctest.Process{Name: "codex", Args: []string{"codex", "app-server"}})
	s.send("UserPromptSubmit", "Stop")
	s.pass(time.Second)
	s.write(filepath.Join(s.home, ".codex/thread-writer-locks/second.lock"), "")
	s.ids = `"session_id":"second","cwd":"/home/dev/shop"`
	s.send("UserPromptSubmit", "Stop")
	if s.pass(time.Second); len(s.rows()) != 2 || len(s.fresh().Sessions) != 2 {
		t.Errorf("got %+v", s.rows())
	}
}
