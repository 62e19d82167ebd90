//go:build e2e && editors

package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/test/rig"
)

// recordingsVariable names the agents' folder, in which each scenario is then kept for the replay test.
const recordingsVariable = "AGENTLIGHT_TEST_RECORD"

// recorder has a second hook beside ours write down each payload.
type recorder struct{ w *rig.World }

func newRecorder(w *rig.World) recorder {
	script := w.WriteFile("record", `#!/bin/sh
printf '{"at":%s,"kind":"hook","event":"%s","payload":%s}\n' "$(date +%s%3N)" "$1" "$(cat)" >>~/hooks.jsonl
`)
	entries := map[string]any{}
	agent, _ := hooks.Find("copilot")
	for _, s := range agent.Events {
		entries[s.Event] = []any{map[string]any{"type": "command", "bash": script + " " + s.Event}}
	}
	config, _ := json.Marshal(map[string]any{"version": 1, "hooks": entries})
	w.WriteFile(".copilot/hooks/record.json", string(config))
	return recorder{w}
}

// tape is the recording of one chat.
type tape struct {
	w     *rig.World
	began time.Time
	stop  func()
	mu    sync.Mutex
	lines []map[string]any
}

func (r recorder) start(editor *rig.VSCode) *tape {
	r.w.WriteFile("hooks.jsonl", "")
	ctx, stop := context.WithCancel(context.Background())
	t := &tape{w: r.w, began: time.Now(), stop: stop}
	go t.followChats(ctx, filepath.Join(editor.Data, "User/workspaceStorage/*/chatSessions/*.jsonl"))
	return t
}

func (t *tape) note(kind, key string, value any) {
	t.add(map[string]any{"at": time.Now().UnixMilli(), "kind": kind, key: value})
}

func (t *tape) add(line map[string]any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lines = append(t.lines, line)
}

// followChats notes each save of a chat.
func (t *tape) followChats(ctx context.Context, pattern string) {
	for read := map[string]int{}; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		files, _ := filepath.Glob(pattern)
		for _, file := range files {
			data, _ := os.ReadFile(file)
			info, err := os.Stat(file)
			if err != nil || len(data) <= read[file] || data[len(data)-1] != '\n' {
				continue
			}
			var changes []any
			for line := range strings.Lines(string(data[read[file]:])) {
				changes = append(changes, json.RawMessage(cutDown(gjson.Parse(line))))
			}
			read[file] = len(data)
			t.add(map[string]any{"at": info.ModTime().UnixMilli(), "kind": "side", "what": "chat", "path": file, "value": changes})
		}
	}
}

// cutDown leaves out the editor's own texts, and keeps the order of the keys.
func cutDown(value gjson.Result) string {
	kept := strings.Fields("kind k v i requests timestamp result errorDetails code message metadata maxToolCallsExceeded modelState value completedAt")
	var parts []string
	switch {
	case value.IsArray():
		for _, element := range value.Array() {
			parts = append(parts, cutDown(element))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case value.IsObject():
		last := value.Get("k|@reverse|0").Str
		for key, member := range value.ForEach {
			if slices.Contains(kept, key.Str) && (key.Str != "v" || last == "" || slices.Contains(kept, last)) {
				parts = append(parts, key.Raw+":"+cutDown(member))
			}
		}
		return "{" + strings.Join(parts, ",") + "}"
	case strings.Contains(value.Str, "\n\tat "): // a stack trace
		text, _, _ := strings.Cut(value.Str, "\n\tat ")
		quoted, _ := json.Marshal(text)
		return string(quoted)
	}
	return value.Raw
}

// addTerminalLog adds the lines that the desktop's VS Code would have written to terminal.log.
func (t *tape) addTerminalLog(editor *rig.VSCode) {
	editor.Do("workbench.action.output.show.terminal")
	var log string
	t.w.Until("the terminal log is shown", func() bool { log = editor.Do("probe.terminalLog").Str; return log != "" })
	editor.Do("workbench.action.closePanel")
	for line := range strings.Lines(log) {
		stamp, message, _ := strings.Cut(strings.TrimSpace(line), " [")
		at, _ := time.ParseInLocation("2006-01-02 15:04:05.000", stamp, time.Local)
		if at.After(t.began) {
			t.add(map[string]any{"at": at.UnixMilli(), "kind": "side", "what": "terminal.log", "value": "[" + message})
		}
	}
}

// save ends the recording, and writes it if that was asked for.
func (t *tape) save(test *testing.T, name string, editor *rig.VSCode) {
	t.stop()
	folder := os.Getenv(recordingsVariable)
	if folder == "" {
		return
	}
	session := gjson.Get(t.w.ReadFile("hooks.jsonl"), "payload.session_id").Str
	for text := range strings.Lines(t.w.ReadFile("hooks.jsonl")) {
		var line struct {
			At      int64
			Event   string
			Payload map[string]any
		}
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			test.Fatal(err)
		}
		delete(line.Payload, "tool_response")
		t.add(map[string]any{"at": line.At, "kind": "hook", "event": line.Event, "payload": line.Payload})
	}
	if name != "window-closed" {
		t.addTerminalLog(editor)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := slices.DeleteFunc(t.lines, func(line map[string]any) bool {
		return line["what"] == "chat" && !strings.Contains(fmt.Sprint(line["path"]), session)
	})
	slices.SortStableFunc(lines, func(a, b map[string]any) int { return cmp.Compare(a["at"].(int64), b["at"].(int64)) })
	var out strings.Builder
	for _, line := range lines {
		data, _ := json.Marshal(line)
		out.WriteString(strings.ReplaceAll(string(data), t.w.Home, "/home/dev") + "\n")
	}
	t.w.WriteFile(filepath.Join(folder, "copilot/testdata/vscode", name+".jsonl"), out.String())
}
