package agentlogs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/statusd/internal/resolve"
)

// sessionWithLog writes a log where the agent keeps it.
func sessionWithLog(t *testing.T, agent string, lines ...string) hooks.Record {
	t.Helper()
	home := t.TempDir()
	r := hooks.Record{Agent: agent, Session: "s", Home: home, Log: filepath.Join(home, "log")}
	log := map[string]string{"kimi": "sessions/api/s/agents/main/wire.jsonl", "copilot": "session-state/s/events.jsonl"}[agent]
	if log == "" {
		log = "log"
	}
	for name, content := range map[string]string{log: strings.Join(lines, "\n") + "\n", "config.toml": "[models.\"a/k2\"]\nmax_context_size = 2000\n"} {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return r
}

func TestTheContextIsThatOfTheMainAgentsLastCall(t *testing.T) {
	const claude = `{"message":{"model":"opus","usage":{"input_tokens":1,"cache_creation_input_tokens":20,"cache_read_input_tokens":300,"output_tokens":9}}}`
	for name, c := range map[string]struct {
		lines []string
		want  resolve.Context
	}{
		"claude, after an error and a subagent": {[]string{
			claude, `{"message":{"model":"<synthetic>","usage":{"input_tokens":0}}}`, `{"isSidechain":true,"message":{"model":"haiku","usage":{"input_tokens":5}}}`,
		}, resolve.Context{Model: "opus", Used: 321}},
		"claude, compacted": {[]string{claude, `{"type":"system","subtype":"compact_boundary"}`}, resolve.Context{Model: "opus"}},
		"codex, not the running sum": {[]string{
			`{"payload":{"type":"token_count","info":{"total_token_usage":{"total_tokens":900},"last_token_usage":{"total_tokens":55},"model_context_window":100}}}`,
			`{"payload":{"type":"token_count","info":null}}`,
		}, resolve.Context{Used: 55, Window: 100}},
		"copilot, after a subagent": {[]string{
			`{"type":"session.usage_record","data":{"usage":{"model":"m","inputTokens":200,"maxPromptTokens":1000}}}`,
			`{"type":"session.usage_record","agentId":"x","data":{"usage":{"model":"small","inputTokens":2}}}`,
		}, resolve.Context{Model: "m", Used: 200, Window: 1000}},
		"gemini, a known model": {[]string{`{"type":"gemini","tokens":{"input":50},"model":"gemini-3"}`}, resolve.Context{Model: "gemini-3", Used: 50, Window: 1 << 20}},
		"gemini, another model": {[]string{`{"type":"gemini","tokens":{"input":50},"model":"gemma"}`}, resolve.Context{Model: "gemma", Used: 50}},
		"kimi, by its settings": {[]string{
			`{"type":"usage.record","model":"a/k2","usage":{"inputOther":300,"inputCacheRead":20},"usageScope":"turn"}`,
		}, resolve.Context{Model: "a/k2", Used: 320, Window: 2000}},
	} {
		agent, _, _ := strings.Cut(name, ",")
		reader := NewReader(agent, World{Processes: proc.System})
		if got := reader.Read(sessionWithLog(t, agent, c.lines...), time.Now()).Context; got != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestTheLastReplyIsNeverAnEarlierTurnsOrASubagents(t *testing.T) {
	const said, asked = `{"type":"assistant.message","data":{"content":"Done."}}`, `{"type":"user.message","data":{"content":"go"}}`
	const bySubagent = `{"type":"assistant.message","agentId":"x","data":{"content":"Found."}}`
	for want, lines := range map[string][]string{"Done.": {asked, said, bySubagent}, "": {said, asked}} {
		if got := LastReply(sessionWithLog(t, "copilot", lines...)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
