//go:build unix

package hooks

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/status"
)

const (
	askedToRun  = `{"session_id":"s","tool_name":"Bash","tool_input":{"command":"make"}}`
	askedWhich  = `{"session_id":"s","tool_name":"AskUserQuestion","tool_input":{"questions":[{"question":"Qué?","options":[{"label":"a"},{"label":"😀"}]}]}}`
	askedToPlan = `{"session_id":"s","tool_name":"ExitPlanMode","tool_input":{"plan":"p"}}`
	decided     = `{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":%s}}`
)

// mockDaemon listens in a new home.
func mockDaemon(t *testing.T) (paths.Dirs, net.Listener) {
	home, err := os.MkdirTemp("", "h") // t.TempDir is too long for a socket on macOS
	if err != nil {
		t.Fatal(err)
	}
	dirs := paths.Under(home)
	_ = os.Mkdir(dirs.Path(paths.Requests), 0o700)
	listener, err := paths.AtSocket(dirs.RequestSocket(), func(address string) (net.Listener, error) { return net.Listen("unix", address) })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = listener.Close(), os.RemoveAll(home) })
	return dirs, listener
}

// says replies to the next note with the given lines, whether or not the hook wants them.
func says(listener net.Listener, lines string) <-chan Note {
	notes := make(chan Note, 1)
	go func() {
		var message struct{ Note Note }
		if conn, err := listener.Accept(); err == nil {
			line, _ := bufio.NewReader(conn).ReadBytes('\n')
			_ = json.Unmarshal(line, &message)
			_, _ = io.WriteString(conn, lines)
			_ = conn.Close()
		}
		notes <- message.Note
	}()
	return notes
}

// inTerminalUI is the entry for answers, as Claude Code's own terminal UI runs it.
func inTerminalUI(t *testing.T, dirs paths.Dirs, payload string) *exec.Cmd {
	cmd := hookCommand(t, dirs.State, strings.NewReader(payload), "claude", "PermissionRequest", WaitWord)
	cmd.Env = append(cmd.Env, "CLAUDE_CODE_ENTRYPOINT=cli", "CLAUDE_CODE_SESSION_ATTENDED=1", "CLAUDE_CODE_SESSION_ID=s")
	return cmd
}

func TestOnlyAWholeAnswerThatFitsIsPrinted(t *testing.T) {
	for _, c := range []struct{ payload, lines, decision string }{
		{askedToRun, "waiting\nallow\n", `{"behavior":"allow"}`},
		{askedToRun, "waiting\ndeny\n", `{"behavior":"deny","message":"The user denied this request."}`},
		{askedWhich, "waiting\nchoose [[\"😀\"]]\n", `{"behavior":"allow","updatedInput":{"questions":[{"question":"Qu\u00e9?",` +
			`"options":[{"label":"a"},{"label":"\ud83d\ude00"}]}],"answers":{"Qu\u00e9?":"\ud83d\ude00"}}}`},
		{askedToRun, "", ""}, {askedToRun, "waiting\n", ""}, {askedToRun, "waiting\nallow", ""}, {askedToRun, "allow\n", ""},
		{askedToRun, "waiting\nchoose [[\"a\"]]\n", ""}, {askedWhich, "waiting\nallow\n", ""}, {askedWhich, "waiting\nchoose [[]]\n", ""},
		{askedWhich, "waiting\nchoose [[\"a\"],[\"b\"]]\n", ""}, {askedToRun, "waiting\nallow-session\n", ""}, {askedToRun, "waiting\nallow \"x\"\n", ""},
		{askedToRun, "waiting\n" + string(Answer{Word: "deny", Message: "not \"now\"\n"}.Line()), `{"behavior":"deny","message":"not \"now\"\u000a"}`},
		{askedToPlan, "waiting\nallow\n", `{"behavior":"allow","updatedInput":{"plan":"p"}}`},
		{askedToPlan, "waiting\nallow-session\n", `{"behavior":"allow","updatedInput":{"plan":"p"},` +
			`"updatedPermissions":[{"destination":"session","type":"setMode","mode":"acceptEdits"}]}`},
		{strings.Replace(askedToRun, "{", `{"permission_suggestions":[{"type":"addRules","destination":"localSettings"}],`, 1), "waiting\nallow-session\n",
			`{"behavior":"allow","updatedPermissions":[{"destination":"session","type":"addRules"}]}`},
	} {
		dirs, listener := mockDaemon(t)
		notes, want := says(listener, c.lines), ""
		if c.decision != "" {
			want = fmt.Sprintf(decided, c.decision)
		}
		neutral(t, inTerminalUI(t, dirs, c.payload), want)
		if note := <-notes; !note.Waits || !note.Whole || !strings.Contains(c.payload, `"tool_input":`+note.Input+"}") {
			t.Errorf("the note is %+v", note)
		}
	}
}

func TestNoHookWaitsOrDecidesAnywhereElse(t *testing.T) {
	with := func(variable string) func(*exec.Cmd, paths.Dirs) {
		return func(cmd *exec.Cmd, _ paths.Dirs) { cmd.Env = append(cmd.Env, variable) }
	}
	sending := func(old, instead string) func(*exec.Cmd, paths.Dirs) {
		return func(cmd *exec.Cmd, _ paths.Dirs) {
			cmd.Stdin = strings.NewReader(strings.Replace(askedToRun, old, instead, 1))
		}
	}
	for name, change := range map[string]func(*exec.Cmd, paths.Dirs){
		"the usual entry":   func(cmd *exec.Cmd, _ paths.Dirs) { cmd.Args = cmd.Args[:3] },
		"Codex":             func(cmd *exec.Cmd, _ paths.Dirs) { cmd.Args[1] = "codex" },
		"an extension":      with("CLAUDE_CODE_ENTRYPOINT=claude-vscode"),
		"an older version":  with("CLAUDE_CODE_SESSION_ATTENDED="),
		"another's session": with("CLAUDE_CODE_SESSION_ID=outer"),
		"a subagent":        sending("{", `{"agent_id":"a",`),
	} {
		dirs, listener := mockDaemon(t)
		notes, cmd := says(listener, "waiting\nallow\n"), inTerminalUI(t, dirs, askedToRun)
		change(cmd, dirs)
		neutral(t, cmd, "")
		if note := <-notes; note.Waits || note.Episode == "" {
			t.Errorf("%s: the note is %+v", name, note)
		}
	}
}

func TestNoHookWaitsForASuspendedDaemon(t *testing.T) {
	if os.Getenv("LISTEN_AND_STOP") != "" { // the system names whoever last called listen
		_, _ = syscall.Listen(3, 8), syscall.Kill(os.Getpid(), syscall.SIGSTOP)
		select {}
	}
	dirs, listener := mockDaemon(t)
	socket, err := listener.(*net.UnixListener).File()
	if err != nil {
		t.Fatal(err)
	}
	daemon := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$")
	daemon.Env, daemon.ExtraFiles = append(os.Environ(), "LISTEN_AND_STOP=1"), []*os.File{socket}
	if err := daemon.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _, _ = daemon.Process.Kill(), daemon.Wait(), socket.Close() })
	for info := (proc.Info{}); !info.Stopped; {
		if info, err = proc.Stat(daemon.Process.Pid); err != nil {
			t.Fatal(err)
		}
	}
	neutral(t, inTerminalUI(t, dirs, askedToRun), "")
	if note := <-says(listener, ""); note.Waits || note.Episode == "" {
		t.Errorf("the note is %+v", note)
	}
}

// A hook that hung would meet hookCommand's time limit.
func TestADaemonThatTakesNothingHoldsUpNoHook(t *testing.T) {
	dirs, listener := mockDaemon(t)
	huge := strings.Replace(askedToRun, "make", strings.Repeat(`\"`, 2*MaxInput), 1)
	neutral(t, inTerminalUI(t, dirs, huge), "")

	raw, _ := listener.(*net.UnixListener).SyscallConn()
	_ = raw.Control(func(fd uintptr) { _ = syscall.Listen(int(fd), 0) }) // its queue is now full
	neutral(t, inTerminalUI(t, dirs, askedToRun), "")

	listener.(*net.UnixListener).SetUnlinkOnClose(false) // as when it is killed
	_ = listener.Close()
	neutral(t, inTerminalUI(t, dirs, askedWhich), "")
	if r := recordIn(t, dirs.State, "claude", "s"); len(r.Requests) != 3 {
		t.Errorf("the requests are %+v", r.Requests)
	}
}

func TestARequestThatWeAnsweredIsRememberedSoThatItsDialogIsNoNewOne(t *testing.T) {
	dirs, listener := mockDaemon(t)
	says(listener, "")
	neutral(t, inTerminalUI(t, dirs, askedToRun), "")
	store, id := NewStore(dirs), status.ID("claude", "s")
	before, _ := store.Read(id)
	asked, sent := before.Requests[0], time.Now().Add(time.Second)
	if err := store.Settle(before, asked.Episode(), sent, sent.Add(time.Second)); err != nil {
		t.Fatal(err)
	}
	after, _ := store.Read(id)
	if len(after.Requests) != 0 || len(after.Past) != 1 || after.Past[0].At != asked.At || after.Past[0].Left != MillisOf(sent) || after.Past[0].Dropped {
		t.Errorf("the record is %+v", after)
	}
}
