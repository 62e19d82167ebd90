package hooks

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentlight/internal/pane"
	"agentlight/internal/proc"
	"agentlight/internal/proc/proctest"
)

// codexBench has a daemon that was started from pane %0.
func codexBench(t *testing.T) *bench {
	b := newBench(t)
	b.table[9] = proctest.Process{Name: "codex", Args: []string{"codex", "app-server", "--managed-daemon"}, Started: b.now}
	b.env["TMUX_PANE"] = "%0"
	return b
}

func (b *bench) startTUI(pid int, cwd, paneID string, args ...string) {
	b.now = b.now.Add(time.Second)
	b.table[pid] = proctest.Process{
		Name: "codex", Args: append([]string{"codex"}, args...), Cwd: cwd, Env: map[string]string{"TMUX_PANE": paneID}, Started: b.now,
	}
}

func (b *bench) openThread(session string) {
	b.now = b.now.Add(time.Second)
	lock := filepath.Join(b.home, ".codex", "thread-writer-locks", session+".lock")
	_ = os.MkdirAll(filepath.Dir(lock), 0o700)
	_ = os.WriteFile(lock, nil, 0o600)
	_ = os.Chtimes(lock, b.now, b.now)
}

func (b *bench) codex(event, session, cwd string) {
	b.send("codex", event, `{"session_id":"`+session+`","cwd":"`+cwd+`"}`)
}

func (b *bench) wantBound(session string, pid int, paneID string) {
	b.t.Helper()
	if r := b.record("codex", session); r.Process.PID != pid || !cmp.Equal(r.Pane, pane.IDs{"TMUX_PANE": paneID}) {
		b.t.Errorf("%s is bound to %+v in %v, want %d in %s", session, r.Process, r.Pane, pid, paneID)
	}
}

func TestCodexSessionIsBoundByFolderNotByTheDaemonsEnvironment(t *testing.T) {
	b := codexBench(t)
	b.startTUI(21, "/api", "%1")
	b.startTUI(22, "/web", "%2")
	b.startTUI(23, "/api", "%3", "exec")
	b.codex("SessionStart", "web", "/web")
	b.codex("SessionStart", "api", "/api")
	b.wantBound("web", 22, "%2")
	b.wantBound("api", 21, "%1")
}

func TestTwoCodexSessionsInOneFolderAreBoundByStartTime(t *testing.T) {
	b := codexBench(t)
	b.startTUI(21, "/api", "%1")
	b.openThread("first")
	b.startTUI(22, "/api", "%2")
	b.openThread("second")
	b.codex("SessionStart", "second", "/api")
	b.codex("SessionStart", "first", "/api")
	b.wantBound("first", 21, "%1")
	b.wantBound("second", 22, "%2")

	b.openThread("new") // /new, in either of them
	b.codex("SessionStart", "new", "/api")
	want := []proc.ID{b.table.ID(21), b.table.ID(22)}
	b.codex("UserPromptSubmit", "new", "/api")
	delete(b.table, 21)
	b.codex("UserPromptSubmit", "new", "/api") // from the queue
	if r := b.record("codex", "new"); r.Process.PID != 0 || r.Pane != nil || !cmp.Equal(r.Candidates, want) {
		t.Errorf("bound to %+v in %v, candidates %v", r.Process, r.Pane, r.Candidates)
	}
	b.codex("Stop", "new", "/api")
	b.codex("UserPromptSubmit", "new", "/api")
	b.wantBound("new", 22, "%2")
}

func TestLateCodexEventsDoNotMoveToANeighbour(t *testing.T) {
	b := codexBench(t)
	b.startTUI(21, "/api", "%1")
	b.codex("SessionStart", "s", "/api")
	delete(b.table, 21)
	b.startTUI(22, "/api", "%2")
	b.codex("Stop", "s", "/api")
	b.wantBound("s", 21, "%1")

	b.codex("UserPromptSubmit", "s", "/api") // resumed there
	b.wantBound("s", 22, "%2")
}

func TestLateCodexEventMakesNoNewRow(t *testing.T) {
	b := codexBench(t)
	b.startTUI(22, "/api", "%2")
	if b.codex("Stop", "s", "/api"); len(b.ids()) > 0 {
		t.Errorf("rows %v", b.ids())
	}
}

func TestCodexWithoutADaemonIsItsOwnProcess(t *testing.T) {
	b := codexBench(t)
	b.table[9] = proctest.Process{Name: "codex", Args: []string{"codex", "exec", "hello"}, Started: b.now}
	b.codex("SessionStart", "s", "/api")
	if b.wantBound("s", 9, "%0"); !b.record("codex", "s").Headless {
		t.Error("codex exec is not headless")
	}
}

func TestCodexTerminalsInOneFolderAreToldApartByAllElse(t *testing.T) {
	for name, change := range map[string]func(own, other *proctest.Process){
		"another config folder": func(_, other *proctest.Process) { other.Env["CODEX_HOME"] = "/work/.codex" },
		"another home":          func(_, other *proctest.Process) { other.Env["HOME"] = "/home/other" },
		"no key for a while":    func(_, other *proctest.Process) { other.Input = other.Started.Add(-time.Minute) },
		"suspended":             func(_, other *proctest.Process) { other.Stopped = true },
		"resumed by its id":     func(own, _ *proctest.Process) { own.Args = []string{"codex", "resume", "s"} },
	} {
		t.Run(name, func(t *testing.T) {
			b := codexBench(t)
			b.startTUI(21, "/api", "%1")
			b.startTUI(22, "/api", "%2")
			own, other := b.table[21], b.table[22]
			change(&own, &other)
			b.table[21], b.table[22] = own, other
			b.codex("SessionStart", "s", "/api")
			b.wantBound("s", 21, "%1")
		})
	}
}

func TestCodexRequestGoesToTheTerminalThatStillShowsTheThread(t *testing.T) {
	b := codexBench(t)
	b.startTUI(21, "/api", "%1")
	b.codex("UserPromptSubmit", "s", "/api")
	b.startTUI(22, "/api", "%2", "resume", "s")
	delete(b.table, 21)
	b.codex("PermissionRequest", "s", "/api")
	b.wantBound("s", 22, "%2")
}

func TestARenamedCodexIsFoundByItsServersName(t *testing.T) {
	b := codexBench(t)
	b.startTUI(21, "/api", "%1")
	for _, pid := range []int{9, 21} {
		p := b.table[pid]
		p.Name = "0.177.3"
		b.table[pid] = p
	}
	b.codex("SessionStart", "s", "/api")
	b.wantBound("s", 21, "%1")
}

func TestAServersThrowawayThreadHasARowOnlyIfItAsks(t *testing.T) {
	b := codexBench(t)
	b.table[9] = proctest.Process{Name: "codex", Args: []string{"codex", "app-server"}, Started: b.now}
	const payload = `{"session_id":"s","cwd":"/api","transcript_path":null}`
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "Stop"} {
		if b.send("codex", event, payload); len(b.ids()) > 0 {
			t.Fatalf("%s made the rows %v", event, b.ids())
		}
	}
	if b.send("codex", "PermissionRequest", payload); len(b.record("codex", "s").Requests) != 1 {
		t.Error("its request is lost")
	}
}

func TestClinesLogTellsTwoTerminalsInOneFolderApart(t *testing.T) {
	b := newBench(t)
	b.table[9] = proctest.Process{Name: "cline", Args: []string{"cline", "--cline-hub-daemon"}, Started: b.now}
	for _, pid := range []int{21, 22} {
		b.table[pid] = proctest.Process{Name: "cline", Cwd: "/api", Started: b.now}
	}
	log := filepath.Join(b.home, ".cline", "data", "logs", "cline.log")
	_ = os.MkdirAll(filepath.Dir(log), 0o700)
	_ = os.WriteFile(log, []byte(`{"pid":22,"event":"session.started","properties":{"sessionId":"s"}}
{"pid":21,"event":"session.started","properties":{"sessionId":"other"}}
`), 0o600)
	b.send("cline", "TaskStart", `{"taskId":"s","workspaceRoots":["/api"]}`)
	if r := b.record("cline", "s"); r.Process.PID != 22 {
		t.Errorf("bound to %+v, candidates %v", r.Process, r.Candidates)
	}
}
