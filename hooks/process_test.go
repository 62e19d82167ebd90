package hooks

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/test/rig/programs"
)

// These tests run the real binary.
var hookPath string

func TestMain(m *testing.M) {
	programs.Main(m, new(string), func(dir string) error {
		hookPath = filepath.Join(dir, paths.HookName())
		return programs.Compile(dir, "agentlight/cmd/agentlight-hook", "CGO_ENABLED=0")
	})
}

func hookCommand(t *testing.T, home string, input io.Reader, args ...string) *exec.Cmd {
	// Only a hook that hangs meets this limit.
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, hookPath, args...)
	cmd.Env = []string{"AGENTLIGHT_HOME=" + home, "HOME=" + home, "SYSTEMROOT=" + os.Getenv("SYSTEMROOT")}
	cmd.Stdin = input
	return cmd
}

// neutral runs the command and requires exit 0, the given stdout and an empty stderr.
func neutral(t *testing.T, cmd *exec.Cmd, want string) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil || strings.TrimSpace(stdout.String()) != want || stderr.Len() > 0 {
		t.Errorf("%v: error %v, stdout %q, stderr %q", cmd.Args[1:], err, &stdout, &stderr)
	}
}

func recordIn(t *testing.T, home, agent, session string) Record {
	t.Helper()
	r, err := NewStore(paths.Under(home)).Read(status.ID(agent, session))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEveryEventIsNeutralWhateverItsInput(t *testing.T) {
	home := t.TempDir()
	inputs := []string{"", "{", "null", `[1,2]`, "\x00\xff\xfe", `{"session_id":7,"tool_input":[],"cwd":{}}`}
	for _, agent := range Agents() {
		for i, s := range append(agent.Events, Subscription{Event: "NoSuchEvent"}) {
			neutral(t, hookCommand(t, home, strings.NewReader(inputs[i%len(inputs)]), agent.Name, s.Event), s.Answer)
		}
	}
	for _, args := range [][]string{nil, {"claude"}, {"--help"}, {"nobody", "Stop"}, {"../x", "Stop", "extra"}} {
		neutral(t, hookCommand(t, home, strings.NewReader(`{"session_id":"s"}`), args...), "")
	}
	if files, _ := os.ReadDir(paths.Under(home).Sessions()); len(files) > 0 {
		t.Errorf("input that names no session and event left %v", files)
	}
}

// counting tells how much of its input was taken.
type counting struct {
	io.Reader
	taken int
}

func (c *counting) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.taken += n
	return n, err
}

func TestHugeOrDeepInputIsDrainedAndItsStartKept(t *testing.T) {
	for name, rest := range map[string]string{
		"50 MB":  `"` + strings.Repeat("x", 50<<20) + `"}`,
		"nested": strings.Repeat(`{"a":[`, 1<<20),
	} {
		home, payload := t.TempDir(), `{"session_id":"s","tool_name":"Bash","tool_input":`+rest
		input := &counting{Reader: strings.NewReader(payload)}
		neutral(t, hookCommand(t, home, input, "claude", "PermissionRequest"), "")
		if r := recordIn(t, home, "claude", "s"); len(r.Requests) != 1 || r.Requests[0].Tool != "Bash" || input.taken != len(payload) {
			t.Errorf("%s: requests %+v after %d of %d bytes", name, r.Requests, input.taken, len(payload))
		}
	}
}

func TestResultOfSeveralMegabytesSettlesItsRequest(t *testing.T) {
	home, call := t.TempDir(), `{"session_id":"s","tool_name":"Bash","tool_input":{"command":"cat big"}`
	for _, step := range [][2]string{
		{"PreToolUse", call + `,"tool_use_id":"t1"}`}, {"PermissionRequest", call + "}"},
		{"PostToolUse", call + `,"tool_response":"` + strings.Repeat("y", 8<<20) + `","tool_use_id":"t1"}`},
	} {
		neutral(t, hookCommand(t, home, strings.NewReader(step[1]), "claude", step[0]), "")
	}
	if r := recordIn(t, home, "claude", "s"); len(r.Requests)+len(r.Calls) != 0 {
		t.Errorf("still open: %+v %+v", r.Requests, r.Calls)
	}
}

func TestStdinThatNeverClosesStillCounts(t *testing.T) {
	for _, sent := range []string{`{"session_id":"s"}`, `{"session_id":"s","prompt":"cut o`} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		_, _ = writer.WriteString(sent)
		home := t.TempDir()
		neutral(t, hookCommand(t, home, reader, "claude", "UserPromptSubmit"), "")
		_, _ = reader.Close(), writer.Close()
		if !recordIn(t, home, "claude", "s").Turn.Open() {
			t.Errorf("after %q no turn is open", sent)
		}
	}
}

func TestHeldLockNeitherBlocksNorLosesTheEvent(t *testing.T) {
	home := t.TempDir()
	release, err := NewStore(paths.Under(home)).lock(status.ID("claude", "s"), 0)
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	neutral(t, hookCommand(t, home, strings.NewReader(`{"session_id":"s"}`), "claude", "PermissionRequest"), "")
	log, _ := os.ReadFile(paths.Under(home).Log("hook.log"))
	if r := recordIn(t, home, "claude", "s"); len(r.Requests) != 1 || !bytes.Contains(log, []byte("locked by another process")) {
		t.Errorf("requests %+v, log %q", r.Requests, log)
	}
}

func TestUnusableStateFolderIsNeutral(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	neutral(t, hookCommand(t, filepath.Join(file, "below"), strings.NewReader(`{"conversationId":"s"}`), "antigravity", "Stop"), `{"decision":""}`)
}

func TestFullDiskKeepsTheOldRecord(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs ulimit")
	}
	home, payload := t.TempDir(), `{"session_id":"s"}`
	neutral(t, hookCommand(t, home, strings.NewReader(payload), "claude", "UserPromptSubmit"), "")
	full := hookCommand(t, home, strings.NewReader(payload))
	full.Path, full.Args = "/bin/sh", []string{"sh", "-c", `ulimit -f 0; exec "$0" claude Stop`, hookPath}
	neutral(t, full, "")
	left, _ := os.ReadDir(paths.Under(home).Temp())
	if r := recordIn(t, home, "claude", "s"); !r.Turn.Open() || len(left) > 0 {
		t.Errorf("turn %+v, left over %v", r.Turn, left)
	}
}

func TestKilledHookLeavesAWholeRecord(t *testing.T) {
	home := t.TempDir()
	neutral(t, hookCommand(t, home, strings.NewReader(`{"session_id":"s"}`), "claude", "PermissionRequest"), "")
	for round := range 200 {
		payload := fmt.Sprintf(`{"session_id":"s","tool_name":"Read","tool_use_id":"t%d"}`, round)
		cmd := hookCommand(t, home, strings.NewReader(payload), "claude", "PreToolUse")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(round) * 15 * time.Microsecond) // a different moment in each round
		_, _ = cmd.Process.Kill(), cmd.Wait()
		if r := recordIn(t, home, "claude", "s"); len(r.Requests) != 1 {
			t.Fatalf("round %d: requests %+v", round, r.Requests)
		}
	}
}

func TestRacingHooksNeverLoseAnOpenRequest(t *testing.T) {
	home, lost := t.TempDir(), 0
	for round := range 1000 {
		session := "s" + strconv.Itoa(round)
		var racers []*exec.Cmd
		for _, step := range [][2]string{
			{"PreToolUse", `"tool_name":"Read","tool_input":{"file_path":"a"},"tool_use_id":"t1"`},
			{"PermissionRequest", `"tool_name":"Bash","tool_input":{"command":"make"}`},
			{"PostToolUse", `"tool_name":"Bash","tool_input":{"command":"ls"},"tool_use_id":"t0"`},
		} {
			cmd := hookCommand(t, home, strings.NewReader(`{"session_id":"`+session+`",`+step[1]+"}"), "claude", step[0])
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			racers = append(racers, cmd)
		}
		for _, cmd := range racers {
			if err := cmd.Wait(); err != nil {
				t.Fatal(err)
			}
		}
		if r := recordIn(t, home, "claude", session); len(r.Requests) != 1 || len(r.Calls) != 1 {
			lost++
		}
	}
	if lost > 0 {
		t.Errorf("%d of 1000 rounds lost an event", lost)
	}
}

func TestRecordNamesTheAgentAndItsPaneAndIsPrivate(t *testing.T) {
	home, session := filepath.Join(t.TempDir(), "new"), `../../etc/x\y`
	cmd := hookCommand(t, home, strings.NewReader(`{"session_id":`+strconv.Quote(session)+`}`), "gemini", "BeforeAgent")
	cmd.Env = append(cmd.Env, "TMUX_PANE=%7", "GEMINI_API_KEY=secret")
	neutral(t, cmd, "")
	if r := recordIn(t, home, "gemini", session); r.Process != proc.Self() || len(r.Pane) != 1 || r.Pane["TMUX_PANE"] != "%7" {
		t.Errorf("process %+v (this is %+v), pane %v", r.Process, proc.Self(), r.Pane)
	}
	_ = filepath.WalkDir(home, func(path string, entry fs.DirEntry, _ error) error {
		if info, _ := entry.Info(); info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return nil
	})
}

func TestInstalledHookWritesWhereItsPointerSays(t *testing.T) {
	installed, state := filepath.Join(t.TempDir(), paths.HookName()), t.TempDir()
	if err := os.Link(hookPath, installed); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(paths.StatePointer(installed), []byte(state+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := hookCommand(t, t.TempDir(), strings.NewReader(`{"session_id":"s"}`), "claude", "Stop")
	cmd.Path, cmd.Args[0] = installed, installed
	neutral(t, cmd, "")
	if r := recordIn(t, state, "claude", "s"); r.Turn.Outcome != status.Done {
		t.Errorf("turn %+v", r.Turn)
	}
}

// Without os/exec the hook opens no console. Its one child is the probe of a FUSE mount, on Linux.
func TestHookImportsNothingHeavy(t *testing.T) {
	banned := []string{"os/exec", "runtime/cgo", "net", "os/user", "plugin", "encoding/json"}
	for _, goos := range []string{"linux", "darwin", "windows"} {
		list := exec.Command("go", "list", "-deps", "-f", "{{.ImportPath}} {{.Standard}}", "agentlight/cmd/agentlight-hook")
		list.Env = append(os.Environ(), "GOOS="+goos, "CGO_ENABLED=0")
		out, err := list.Output()
		if err != nil || !bytes.Contains(out, []byte("agentlight/hooks")) {
			t.Fatalf("go list: %v\n%s", err, out)
		}
		for line := range strings.Lines(string(out)) {
			path, standard, _ := strings.Cut(strings.TrimSpace(line), " ")
			allowed := standard == "true" || strings.HasPrefix(path, "agentlight/") ||
				strings.HasPrefix(path, "golang.org/x/sys/")
			// x/sys/windows needs net for its types.
			if !allowed || slices.Contains(banned, path) && (goos != "windows" || path != "net") {
				t.Errorf("%s: the hook imports %s", goos, path)
			}
		}
	}
}
