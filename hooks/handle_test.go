package hooks

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/proc/proctest"
	"agentlight/internal/status"
)

// bench runs the hook's code in this process, as a child of pid 10.
type bench struct {
	t     *testing.T
	home  string
	store Store
	now   time.Time
	table proctest.Table
	env   map[string]string
}

func newBench(t *testing.T) *bench {
	home, now := t.TempDir(), time.Date(2026, 12, 25, 8, 0, 0, 0, time.UTC)
	return &bench{
		t: t, home: home, store: NewStore(paths.Under(filepath.Join(home, "state"))), now: now, env: map[string]string{"HOME": home},
		table: proctest.Table{10: {Name: "sh", Parent: 9, Started: now}, 9: {Name: "node", Started: now}},
	}
}

func (b *bench) try(agent, event, payload string) error {
	b.now = b.now.Add(2 * time.Second)
	return b.store.Handle(Invocation{
		Agent: agent, Event: event, Payload: payload, Now: b.now, Parent: 10, Processes: b.table,
		Getenv: func(name string) string { return b.env[name] },
	})
}

func (b *bench) send(agent, event, payload string) {
	b.t.Helper()
	if err := b.try(agent, event, payload); err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) record(agent, session string) Record {
	b.t.Helper()
	return recordIn(b.t, filepath.Join(b.home, "state"), agent, session)
}

func (b *bench) ids() []string {
	var ids []string
	files, _ := os.ReadDir(b.store.dirs.Sessions())
	for _, file := range files {
		id, _ := IDOf(file.Name())
		ids = append(ids, id)
	}
	return ids
}

func TestNoContentReachesTheDisk(t *testing.T) {
	const marker = "MARKER"
	// Everything is content but the ids, names and types that decide something.
	kept := []string{
		"session_id", "sessionId", "sessionID", "cwd", "transcript_path", "tool_name", "toolName", "tool", "permission",
		"tool_use_id", "callID", "id", "requestID", "prompt_id", "turn_id", "agent_id", "agentId", "parent_agent_id", "parentAgentId",
		"type", "status", "trigger", "notification_type", "source",
		"agent_name", // the kind of one of Kimi's subagents, by which they are counted
		"transcriptPath", "promptId", "toolUseId", "subagentId", "rootSessionId", "taskId", "workspaceRoots", "name", "tool_call_id", "session", "call", "request", "root", "directory", "model",
	}
	var mark func(key string, value any) any
	mark = func(key string, value any) any {
		switch v := value.(type) {
		case map[string]any:
			for name := range v {
				v[name] = mark(name, v[name])
			}
		case []any:
			for i := range v {
				v[i] = mark(key, v[i])
			}
		case string:
			if !slices.Contains(kept, key) {
				return v + marker
			}
		}
		return value
	}
	b := newBench(t)
	b.env["ANTHROPIC_API_KEY"], b.table[9] = marker, proctest.Process{Name: "node", Args: []string{"node", marker}}
	check := func(agent, event string, payload any) {
		data, _ := json.Marshal(mark("", payload))
		if err := b.try(agent, event, string(data)); err != nil && strings.Contains(err.Error(), marker) {
			t.Errorf("%s %s: the error for the log is %v", agent, event, err)
		}
		for _, id := range b.ids() {
			if stored, _ := os.ReadFile(b.store.Path(id)); strings.Contains(string(stored), marker) {
				t.Fatalf("%s %s stored %s", agent, event, stored)
			}
		}
	}
	files, _ := filepath.Glob("../assets/agents/*/testdata/recordings/*.jsonl")
	checked := 0
	for _, file := range files {
		data, _ := os.ReadFile(file)
		for text := range strings.Lines(string(data)) {
			var line struct {
				Event   string
				Payload any
			}
			if json.Unmarshal([]byte(text), &line) == nil && line.Event != "" {
				check(filepath.Base(filepath.Join(file, "../../..")), line.Event, line.Payload)
				checked++
			}
		}
		_ = os.RemoveAll(b.store.dirs.Sessions())
	}
	for _, name := range []string{"cursor", "antigravity"} {
		agent, _ := Find(name)
		for _, s := range agent.Events {
			payload := `{"conversation_id":"c","conversationId":"c","prompt":"MARKER","user_email":"MARKER","tool_input":{"command":"MARKER"},` +
				`"tool_output":"MARKER","error_message":"MARKER","error":"MARKER","toolCall":{"args":{"CommandLine":"MARKER"}}}`
			b.send(agent.Name, s.Event, payload)
			if stored, _ := os.ReadFile(b.store.Path(status.ID(agent.Name, "c"))); len(stored) == 0 || strings.Contains(string(stored), marker) {
				t.Errorf("%s %s stored %q", agent.Name, s.Event, stored)
			}
		}
	}
	if checked < 1000 {
		t.Errorf("only %d recorded payloads were tried", checked)
	}
}

func TestGatesAreNeverSubscribed(t *testing.T) {
	gates := map[string][]string{
		"antigravity": {"PreToolUse"},
		"copilot":     {"permissionRequest", "PermissionRequest"},
		"cursor":      {"preToolUse", "beforeShellExecution", "beforeMCPExecution", "beforeReadFile", "beforeTabFileRead", "subagentStart"},
		"claude":      {"WorktreeCreate"},
	}
	for _, agent := range Agents() {
		for _, s := range agent.Events {
			if slices.Contains(gates[agent.Name], s.Event) {
				t.Errorf("%s subscribes %s", agent.Name, s.Event)
			}
		}
	}
}

func TestClaudeEntryRunByAnotherAgentGivesOneRowUnderThatAgent(t *testing.T) {
	for agent, c := range map[string]struct{ event, payload string }{
		"cursor": {"beforeSubmitPrompt", `{"hook_event_name":"beforeSubmitPrompt","conversation_id":"s","session_id":"s","cursor_version":"3.24.1"}`},
		"copilot": {"UserPromptSubmit", `{"hook_event_name":"UserPromptSubmit","session_id":"s","timestamp":"2026-12-01T09:30:00Z",
			"transcript_path":"/Code/User/workspaceStorage/1/GitHub.copilot-chat/transcripts/s.jsonl"}`},
	} {
		b := newBench(t)
		b.send("claude", "UserPromptSubmit", c.payload)
		b.send("", "", c.payload)
		b.send(agent, c.event, c.payload)
		if diff := cmp.Diff([]string{status.ID(agent, "s")}, b.ids()); diff != "" || !b.record(agent, "s").Turn.Open() {
			t.Errorf("%s: %s", agent, diff)
		}
	}
}

func TestPayloadsAsWindowsPipesThem(t *testing.T) {
	plain := `{"prompt":"x","conversation_id":"s"}`
	for name, payload := range map[string]string{
		"BOM":       "\ufeff\ufeff" + plain + "\r\n",
		"UTF-16":    "\xff\xfe" + strings.Join(strings.Split(plain, ""), "\x00") + "\x00",
		"code page": "{\"prompt\":\"\x95\\\",\"conversation_id\":\"s\"}",
	} {
		b := newBench(t)
		if err := b.try("cursor", "beforeSubmitPrompt", payload); err != nil || !slices.Equal(b.ids(), []string{status.ID("cursor", "s")}) {
			t.Errorf("%s: %v, rows %v", name, err, b.ids())
		}
	}
}

func TestProcessIsTheNamedOneOrTheNearestThatIsNoShell(t *testing.T) {
	b := newBench(t)
	b.send("claude", "SessionStart", `{"session_id":"a"}`)
	b.table[7], b.env["CLAUDE_PID"] = proctest.Process{Name: "claude", Started: b.now}, "7"
	b.send("claude", "SessionStart", `{"session_id":"b"}`)
	got := []proc.ID{b.record("claude", "a").Process, b.record("claude", "b").Process}
	if diff := cmp.Diff([]proc.ID{b.table.ID(9), b.table.ID(7)}, got); diff != "" {
		t.Error(diff)
	}
}

func TestEndOfTheOldProcessSparesAResumedSession(t *testing.T) {
	b := newBench(t)
	b.table[7], b.env["CLAUDE_PID"] = proctest.Process{Name: "claude", Started: b.now}, "7"
	b.send("claude", "SessionStart", `{"session_id":"s","source":"resume"}`)
	b.env["CLAUDE_PID"] = "9"
	b.send("claude", "SessionEnd", `{"session_id":"s"}`)
	if r := b.record("claude", "s"); r.Ended || r.Process.PID != 7 {
		t.Errorf("ended %v in %+v", r.Ended, r.Process)
	}
}

func TestDamagedRecordIsReplacedAndANewerOneLeftAlone(t *testing.T) {
	b := newBench(t)
	b.send("claude", "SessionStart", `{"session_id":"s"}`)
	path, newer := b.store.Path(status.ID("claude", "s")), `{"version":2,"turn":"another shape"}`
	_ = os.WriteFile(path, []byte(newer), 0o600)
	err := b.try("claude", "Stop", `{"session_id":"s"}`)
	if data, _ := os.ReadFile(path); !errors.Is(err, ErrNewer) || string(data) != newer {
		t.Errorf("error %v, file %s", err, data)
	}
	_ = os.WriteFile(path, []byte(`{"version":1,"ag`), 0o600)
	if b.send("claude", "Stop", `{"session_id":"s"}`); b.record("claude", "s").Turn.Outcome != status.Done {
		t.Error("the stop was lost")
	}
}

func TestRetiredRecordStillTellsTheLastEvent(t *testing.T) {
	b := newBench(t)
	b.send("gemini", "BeforeAgent", `{"session_id":"s"}`)
	stale := b.record("gemini", "s")
	b.send("gemini", "AfterAgent", `{"session_id":"s"}`)
	if err := b.store.Retire(stale.ID(), stale.Updated); err != nil || len(b.ids()) != 1 {
		t.Fatalf("a record written meanwhile was retired: %v", err)
	}
	if err := b.store.Retire(stale.ID(), MillisOf(b.now)); err != nil {
		t.Fatal(err)
	}
	if _, err := b.store.Read(stale.ID()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("reading it gives %v", err)
	}
	if diff := cmp.Diff(map[string]time.Time{"gemini": b.now}, b.store.LastEvents()); diff != "" {
		t.Error(diff)
	}
}

func TestPanicIsLoggedWithoutItsValueAndTheLogIsCapped(t *testing.T) {
	log := files.Log{Path: filepath.Join(t.TempDir(), "hook.log"), Cap: 1 << 10}
	for range 200 {
		guarded(log, Invocation{Agent: "claude", Event: "Stop"}, func() error { panic("a prompt") })
	}
	lines := log.Lines()
	if last := string(lines[len(lines)-1]); len(lines) > 50 || last != `0001-01-01T00:00:00Z "claude Stop": panic` {
		t.Errorf("%d lines, the last %q", len(lines), last)
	}
}

func TestVersion1RecordOpensWhole(t *testing.T) {
	sample, err := os.ReadFile("testdata/record-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	b, id := newBench(t), "codex-"+status.Hash("s-1")
	_ = os.MkdirAll(b.store.dirs.Sessions(), 0o700)
	_ = os.WriteFile(b.store.Path(id), sample, 0o600)
	got := b.record("codex", "s-1")
	var byTags Record
	var want, written any
	if err := errors.Join(json.Unmarshal(sample, &byTags), json.Unmarshal(sample, &want), json.Unmarshal(got.encode(), &written)); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(byTags, got) + cmp.Diff(want, written); diff != "" || id != "codex-dd43653d" {
		t.Errorf("%s: %s", id, diff)
	}
}

func TestStatusLineKeepsOnlyTheQuotasInTheirVersion1Form(t *testing.T) {
	b := newBench(t)
	b.env["CLAUDE_CONFIG_DIR"], b.env["HOME"] = "", ""
	b.send("claude", "StatusLine", `{"session_id":"s","model":{"id":"m"},"rate_limits":{"five_hour":{"used_percentage":37.5,"resets_at":1798200000}}}`)
	stored, _ := os.ReadFile(filepath.Join(b.store.QuotaFolder(), status.ID("claude", "")+".json"))
	want := Quota{Agent: "claude", Window: "five_hour", UsedPercent: 37.5, ResetsAt: time.Unix(1798200000, 0), SampledAt: b.now}
	if string(stored) != `{"version":1,"quotas":[{"agent":"claude","window":"five_hour","used_percent":37.5,`+
		`"resets_at":"2026-12-25T12:00:00Z","sampled_at":"2026-12-25T08:00:02Z"}]}`+"\n" || !cmp.Equal(b.store.Quotas(), []Quota{want}) {
		t.Errorf("stored %s, read %+v", stored, b.store.Quotas())
	}
}

func FuzzPayload(f *testing.F) {
	f.Add(`{"session_id":"s","tool_name":"Bash","tool_input":{"command":"x"},"background_tasks":[{"type":"subagent","id":"a"}]}`)
	f.Add(`{"conversation_id":"s","workspace_roots":["/c:/x"],"properties":{"sessionID":"s","error":{"data":{"statusCode":429}}}}`)
	f.Add("\xff\xfe{\x00")
	f.Add(`{"session_id":"\"\\\n","cwd":"C:\\日本\u0000","tool_name":"\ud800"}`)
	f.Fuzz(func(t *testing.T, data string) {
		in := Invocation{Payload: data, Getenv: func(string) string { return "" }}
		for _, agent := range Agents() {
			r := Record{Version: recordVersion}
			d, _ := define(agent.Name)
			for i, s := range agent.Events {
				e := d.decode(s.Event, parsePayload(data), in)
				r.describe(e)
				r.apply(e, Millis(1+i))
			}
			stored := r.encode()
			if again, ok := decodeRecord(stored); !ok || !json.Valid(stored) || string(again.encode()) != string(stored) {
				t.Errorf("%s: %s does not read back", agent.Name, stored)
			}
		}
	})
}

func TestDialogsThatGeminiAnnouncesTogetherAreEachARequest(t *testing.T) {
	b := newBench(t)
	for _, command := range []string{"a", "b", "b"} {
		b.now = b.now.Add(-1990 * time.Millisecond) // send moves the clock on by two seconds
		b.send("gemini", "Notification", `{"session_id":"s","notification_type":"ToolPermission","details":{"type":"exec","command":"`+command+`"}}`)
	}
	if open := b.record("gemini", "s").Requests; len(open) != 2 || open[0].Episode() == open[1].Episode() {
		t.Errorf("the requests are %+v", open)
	}
}

// A card, and the hook that waits for its answer, go by the note's episode.
func TestEachDialogForTheSameCommandHasItsOwnNoteInAnyOrderOfTheToolHooks(t *testing.T) {
	const call = `"session_id":"s","tool_name":"Bash","tool_input":{"command":"make"}`
	for _, order := range []string{
		"start1 ask end1 start2 ask", "start1 ask end1 ask start2", "start1 ask start2 ask end1", "start1 ask ask end1 start2",
		"start1 ask ask start2 end1", "ask ask start2 start1 end1", "ask ask end1 start1 start2", "ask end1 ask start1 start2",
	} {
		b := newBench(t)
		var episodes []string
		for step := range strings.FieldsSeq(order) {
			in := Invocation{
				Agent: "claude", Event: "PermissionRequest", Payload: "{" + call + "}", Parent: 10, Processes: b.table,
				Getenv: func(string) string { return "" }, noted: func(n Note) { episodes = append(episodes, n.Episode) },
			}
			if step == "ask" {
				b.now = b.now.Add(500 * time.Millisecond)
			} else {
				in.Event = map[byte]string{'s': "PreToolUse", 'e': "PostToolUse"}[step[0]]
				in.Payload = `{"tool_use_id":"` + step[len(step)-1:] + `",` + call + "}"
			}
			in.Now = b.now
			if err := b.store.Handle(in); err != nil {
				t.Fatal(err)
			}
		}
		dialogs := b.record("claude", "s").Dialogs()
		if len(episodes) != 2 || episodes[0] == episodes[1] || len(dialogs) != 1 || dialogs[0].Episode() != episodes[1] {
			t.Errorf("%s: the notes are for %q, and the record has %+v", order, episodes, dialogs)
		}
	}
}
