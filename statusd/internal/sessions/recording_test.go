package sessions_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"agentlight/hooks"
	"agentlight/internal/proc/proctest"
	"agentlight/internal/status"
	"agentlight/statusd/internal/agentlogs"
	"agentlight/statusd/internal/resolve"
)

// player turns the lines of a recording back into hooks, files and processes.
// The hooks' environment and the pids were not recorded, so it supplies them.
type player struct {
	*world
	agent    string
	lines    []gjson.Result
	base     time.Time
	headless bool
	parent   int
	session  string            // the last one that a hook named
	log      string            // likewise its transcript
	asker    string            // the thread of the last permission request
	roots    map[string]string // as opencode's plugin keeps them
	tools    map[string]int    // running tool processes, by their line
	locks    []string
}

var (
	quits    = regexp.MustCompile(`/exit|/quit|kill -9|closes the terminal`)
	lockPID  = regexp.MustCompile(`inuse\.\d+\.`)
	fileName = regexp.MustCompile(`sessions/\d+\.json`)
)

func newPlayer(w *world, path string) *player {
	data, err := os.ReadFile(path)
	w.must(err)
	text := strings.ReplaceAll(string(data), "/home/dev", filepath.ToSlash(w.home))
	text = lockPID.ReplaceAllString(text, "inuse."+strconv.Itoa(agentPID)+".")
	text = fileName.ReplaceAllString(text, "sessions/"+strconv.Itoa(agentPID)+".json")
	p := &player{world: w, agent: agentOf(path), roots: map[string]string{}, tools: map[string]int{}}
	for line := range strings.Lines(text) {
		p.lines = append(p.lines, gjson.Parse(line))
	}
	// A time inside a line precedes the line, so the latest start that they allow is the nearest.
	p.base = w.now
	for _, line := range p.lines {
		for _, field := range []string{"value.statusUpdatedAt", "value.timestamp", "value.ts", "value.*.refreshedAt", "value.emittedAtMs"} {
			stamp := line.Get(field)
			at := stamp.Time()
			if stamp.Type == gjson.Number {
				at = time.UnixMilli(stamp.Int())
			}
			if start := at.Add(-offset(line)); stamp.Exists() && start.After(p.base) {
				p.base = start
			}
		}
	}
	return p
}

func offset(line gjson.Result) time.Duration {
	return time.Duration(line.Get("ms").Int()) * time.Millisecond
}

func (p *player) play(line gjson.Result) {
	p.until(p.base.Add(offset(line)))
	switch action := line.Get("action").Str; line.Get("kind").Str {
	case "user":
		if strings.HasPrefix(action, "starts ") || strings.HasPrefix(action, "runs ") {
			p.launch(action)
		} else if quits.MatchString(action) {
			p.kill(agentPID)
		}
	case "hook":
		p.runHook(line.Get("event").Str, line.Get("payload"))
	case "side":
		p.side(line, line.Get("what").Str, line.Get("value"))
	}
}

func (p *player) launch(action string) {
	args := strings.Fields(action)[1:]
	p.headless, p.parent = strings.HasPrefix(action, "runs ") || slices.Contains(args, "-p"), agentPID
	p.start(agentPID, proctest.Process{Name: p.agent, Args: args})
	if p.agent == "codex" && !p.headless && !slices.Contains(args, "--no-daemon") {
		p.parent = daemonPID
		p.start(daemonPID, proctest.Process{Name: "codex", Args: []string{"codex", "app-server", "--managed-daemon"}})
	}
	p.settle()
}

func (p *player) runHook(event string, payload gjson.Result) {
	text := payload.Raw
	if p.agent == "opencode" {
		if event, text = p.throughPlugin(event, payload); text == "" {
			return
		}
	}
	agent, _ := hooks.Find(p.agent)
	if !slices.ContainsFunc(agent.Events, func(s hooks.Subscription) bool { return s.Event == event }) {
		return
	}
	if !payload.Get("agent_id").Exists() {
		p.log = payload.Get("transcript_path").Str
	}
	if event == "PermissionRequest" {
		p.asker = payload.Get("[agent_id,session_id].0").Str
	}
	pid := strconv.Itoa(agentPID)
	p.hook(p.agent, event, text, p.parent, map[string]map[string]string{
		"claude":   {"CLAUDE_PID": pid, "CLAUDE_CODE_SESSION_ATTENDED": map[bool]string{true: "0", false: "1"}[p.headless]},
		"copilot":  {"COPILOT_LOADER_PID": pid, "COPILOT_CLI": "1"},
		"opencode": {"OPENCODE_PID": pid},
	}[p.agent])
}

// throughPlugin adds what the plugin adds. The plugin itself is run by the end-to-end tests.
func (p *player) throughPlugin(event string, payload gjson.Result) (string, string) {
	session := payload.Get("properties.sessionID").Str
	leave := `{"properties":{"sessionID":"` + p.session + `"}}`
	switch parent := payload.Get("properties.info.parentID").Str; {
	case event == "dispose":
		return "session.deleted", leave
	case session == "":
		return event, ""
	case event == "session.created" && parent != "":
		p.roots[session] = parent
	case event == "session.created":
		if p.session != "" {
			p.runHook("session.deleted", gjson.Parse(leave))
		}
		p.session = session
	}
	text, _ := sjson.Set(payload.Raw, "root", p.roots[session])
	return event, text
}

func (p *player) side(line gjson.Result, what string, value gjson.Result) {
	switch {
	case strings.HasSuffix(what, ".json") && p.agent == "claude" && value.Type == gjson.Null:
		p.remove(what)
	case strings.HasSuffix(what, ".json") && p.agent == "claude":
		file, _ := sjson.Set(value.Raw, "procStart", strconv.FormatInt(p.table.ID(agentPID).Start, 10))
		p.write(what, file)
	case what == "statusLine":
		p.hook("claude", "StatusLine", value.Raw, agentPID, nil)
	case strings.HasPrefix(what, "rollout line"):
		p.appendLine(line.Get("file").Str, value.Raw)
	case strings.HasPrefix(what, "transcript line") && p.log != "":
		p.appendLine(p.log, value.Raw)
	case what == "status file":
		p.write(line.Get("path").Str, value.Raw)
	case what == "events.jsonl":
		p.appendLine(line.Get("path").Str, value.Raw)
	case what == "events.jsonl rewritten shorter":
		p.write(line.Get("path").Str, `{"type":"session.start"}`+"\n")
	case what == "open-sessions-state.json":
		p.write(filepath.Join(p.home, ".copilot", what), value.Raw)
	case what == "inuse locks":
		for _, old := range p.locks {
			p.must(os.Remove(old))
		}
		p.locks = nil
		for _, lock := range value.Array() {
			p.locks = append(p.locks, lock.Str)
			p.write(lock.Str, "")
		}
	case what == "file appears":
		p.write(value.Str, "")
	case what == "file removed":
		p.remove(value.Str)
	case what == "tool process appears":
		p.tools[value.Str] = 1000 + int(line.Get("ms").Int())
		p.start(p.tools[value.Str], proctest.Process{
			Parent: p.parent, Name: "bash", Env: map[string]string{"CODEX_THREAD_ID": p.asker},
		})
	case what == "tool process ends":
		p.kill(p.tools[value.Str])
	case what == "daemon socket notification":
		if thread, level, ok := agentlogs.CodexStatus(value, p.now); ok {
			p.observe(thread, resolve.Observation{
				Source: status.FromSocket, Agent: "codex", Session: status.ID("codex", thread),
				State: level.State, Kind: level.Kind, Since: level.Since,
			})
		}
	}
}
