package agentlogs

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/statusd/internal/resolve"
)

// types gathers the type of each line.
type types []string

func (l *types) reset() { *l = nil }

func (l *types) take(line gjson.Result, _ time.Time) bool {
	*l = append(*l, line.Get("type").Str)
	return line.Get("type").Exists()
}

func TestTailReadsEachWholeLineOnceAndStartsOverAfterARewrite(t *testing.T) {
	line := func(kind string) string { return `{"type":"` + kind + `"}` + "\n" }
	long := `{"type":"long","content":"` + strings.Repeat("x", 3*lineStart) + `"}` + "\n"
	path := filepath.Join(t.TempDir(), "log")
	var (
		log  tail
		seen types
	)
	for _, step := range []struct {
		name, content string
		want          types
	}{
		{"half a line", line("a") + `{"type":"`, types{"a"}},
		{"its end, and a long one", line("a") + line("b") + long, types{"a", "b", "long"}},
		{"shorter", line("c"), types{"c"}},
		{"rewritten and longer", line("d") + line("e"), types{"d", "e"}},
		{"a backlog", line("d") + line("e") + line("skipped") + strings.Repeat("y", maxBacklog) + "\n" + line("f"), types{"d", "e", "f"}},
	} {
		if err := errors.Join(os.WriteFile(path, []byte(step.content), 0o600), log.follow(path, &seen)); err != nil || !slices.Equal(seen, step.want) {
			t.Fatalf("%s: got %v, %v; want %v", step.name, seen, err, step.want)
		}
	}
	_ = os.WriteFile(path, []byte("a\nb\nc\n"), 0o600)
	if err := log.follow(path, &seen); !errors.Is(err, errChanged) {
		t.Errorf("a log of another format gives %v", err)
	}
}

func FuzzLogLine(f *testing.F) {
	f.Add(`{"type":"event_msg","timestamp":"2026-12-25T08:00:00Z","payload":{"type":"task_complete","error":{}}}`)
	f.Add(`{"type":"permission.completed","data":{"requestId":"1","result":{"kind":"cancelled"}}}`)
	f.Add(`{"type":"error","content":"[API Error: quota]","status":"waiting","statusUpdatedAt":9e99}`)
	f.Fuzz(func(t *testing.T, line string) {
		codex, copilot, gemini := &codexLog{}, &copilotLog{}, &geminiLog{}
		for _, log := range []logState{codex, copilot, gemini} {
			log.reset()
			log.take(gjson.Parse(line), time.Now())
		}
		seen, _ := claudeStatus(gjson.Parse(line))
		_, current, _ := CodexStatus(gjson.Parse(line), time.Now())
		for _, end := range []resolve.End{codex.end, copilot.end, gemini.end, {State: seen.Current.State, At: seen.Current.Since}, {State: current.State, At: current.Since}} {
			if _, err := end.At.MarshalJSON(); err != nil || end.State != "" && !end.State.Valid() {
				t.Errorf("%+v: %v", end, err)
			}
		}
	})
}
