//go:build linux

package conversation

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"agentlight/test/rig"
	"agentlight/test/scenario"
)

// recorder collects all that the light is made from: hooks, processes and the agent's own files.
type recorder struct {
	began time.Time
	mu    sync.Mutex
	lines []scenario.Line
}

func (r *recorder) ms(at time.Time) int64 { return at.UnixMilli() - r.began.UnixMilli() }

func (r *recorder) note(at time.Time, l scenario.Line) {
	r.mu.Lock()
	defer r.mu.Unlock()
	l.Ms = r.ms(at)
	r.lines = append(r.lines, l)
}

// tap saves a hook's input and variables, with its time and its nearest ancestor that is no shell.
const tap = `#!/bin/sh
parent=$PPID
while read -r _ name _ above _ <"/proc/$parent/stat"; do
	case $name in "(sh)" | "(bash)" | "(dash)") parent=$above ;; *) break ;; esac
done 2>/dev/null
cat >"$0.$$.input"
export -p >"$0.$$.env"
echo "$(date +%s%3N) $$ $parent $2" >>"$0.log"
exec "$0.real" "$@" <"$0.$$.input"
`

// record starts the daemon with a script in the installed hook's place, and saves the recording if the test passes.
func (r *recorder) record(t testing.TB, w *rig.World, agent, file string) {
	hook := filepath.Join(w.Dirs.Data, "bin", "agentlight-hook")
	w.Run("mv", hook, hook+".real")
	w.WriteFile(hook, tap)
	w.Daemon()
	w.Until("the daemon has put the hook back, as it does once at its start", func() bool {
		info, err := os.Stat(hook)
		return err == nil && info.Size() > int64(len(tap))
	})
	w.Run("mv", w.WriteFile(hook+".tap", tap), hook)

	r.note(r.began, scenario.Line{Kind: "clock", Began: r.began.UnixMilli()})
	var following sync.WaitGroup
	following.Go(func() { r.followProcesses(t.Context(), w) })
	following.Go(func() {
		r.followFiles(t.Context(), w, append(rig.SideFiles(agent), filepath.Join(w.Dirs.Evidence(), "*.json")))
	})
	t.Cleanup(func() {
		following.Wait()
		r.addHooks(w, hook)
		if !t.Failed() {
			r.save(t, w, file)
		}
	})
}

var exported = regexp.MustCompile(`(?m)^export (\w+)=['"](.*)['"]$`)

func (r *recorder) addHooks(w *rig.World, hook string) {
	for text := range strings.Lines(w.ReadFile(hook + ".log")) {
		words := strings.Fields(text)
		at, _ := strconv.ParseInt(words[0], 10, 64)
		parent, _ := strconv.Atoi(words[2])
		saved, env := hook+"."+words[1], map[string]string{}
		for _, found := range exported.FindAllStringSubmatch(w.ReadFile(saved+".env"), -1) {
			env[found[1]] = found[2]
		}
		r.note(time.UnixMilli(at), scenario.Line{
			Kind: "hook", Event: words[3], Parent: parent, Payload: json.RawMessage(w.ReadFile(saved + ".input")),
			Env: telling(func(name string) string { return env[name] }),
		})
	}
}

// telling picks the variables by which agentlight knows an agent or its session.
func telling(getenv func(string) string) map[string]string {
	env := map[string]string{}
	for _, name := range []string{
		"AGENT_PID", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_SESSION_ID", "CLAUDE_PID",
		"CODEX_THREAD_ID", "COPILOT_CLI", "COPILOT_LOADER_PID", "GEMINI_SESSION_ID", "GROK_HOOK_EVENT", "KILO_PID", "OPENCODE_PID",
		"QWEN_CODE_LAUNCHER_PID", "QWEN_CODE_SESSION_ID", "QWEN_PROJECT_DIR", "TMUX_PANE",
	} {
		if value := getenv(name); value != "" {
			env[name] = value
		}
	}
	return env
}

// anonymous replaces this machine's paths, also in the forms that agents name folders after.
func anonymous(w *rig.World) *strings.Replacer {
	node, _ := exec.LookPath("node")
	var pairs []string
	for _, pair := range [][2]string{
		{w.Home, "/home/dev"}, {w.Root, "/tmp"}, {filepath.Dir(w.Root), "/tmp"}, {filepath.Dir(filepath.Dir(node)), "/opt/agents"},
	} {
		for _, slash := range []string{"/", "-", "%2F"} {
			pairs = append(pairs, strings.ReplaceAll(pair[0], "/", slash), strings.ReplaceAll(pair[1], "/", slash))
		}
	}
	return strings.NewReplacer(pairs...)
}

func (r *recorder) save(t testing.TB, w *rig.World, file string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	slices.SortStableFunc(r.lines, func(a, b scenario.Line) int { return cmp.Compare(a.Ms, b.Ms) })
	var out bytes.Buffer
	var err error
	for _, l := range r.lines {
		err = cmp.Or(err, json.NewEncoder(&out).Encode(l))
	}
	text := anonymous(w).Replace(out.String())
	if err := cmp.Or(err, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
		t.Error(err)
	}
}
