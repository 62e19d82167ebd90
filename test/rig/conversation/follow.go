//go:build linux

package conversation

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/internal/proc"
	"agentlight/test/rig"
	"agentlight/test/scenario"
)

// longestText is the most of a command line's word, or of a text in an agent's file, that a recording keeps.
// What is longer is a vendor's prompt or a script, and no signal.
const longestText = 240

// followProcesses notes the start and the end of each of the agent's processes.
func (r *recorder) followProcesses(ctx context.Context, w *rig.World) {
	known := map[int]scenario.Line{}
	for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		for pid := range known {
			if _, err := proc.Stat(pid); err != nil {
				r.note(time.Now(), scenario.Line{Kind: "exit", PID: pid})
				delete(known, pid)
			}
		}
		for _, pid := range w.Members() {
			info, err := proc.Stat(pid)
			args := proc.Args(pid)
			if err != nil || len(args) == 0 || isTheRigs(info.Name, args) {
				continue
			}
			args = slices.DeleteFunc(args, func(word string) bool { return len(word) > 2*longestText })
			old, seen := known[pid]
			if seen && old.Name == info.Name && old.Parent == info.Parent && slices.Equal(old.Args, args) {
				continue
			}
			known[pid] = scenario.Line{
				Kind: "process", PID: pid, Parent: info.Parent, Name: info.Name, Args: args,
				Cwd: proc.System.Cwd(pid), Env: telling(proc.Getenv(pid)), Terminal: info.Foreground > 0,
			}
			at := time.Now()
			if !seen {
				at = proc.StartedAt(info.ID)
			}
			r.note(at, known[pid])
		}
	}
}

// isTheRigs is true for agentlight, the tap and the small programs that the rig and its tools run.
func isTheRigs(name string, args []string) bool {
	return strings.HasPrefix(name, "agentlight") || strings.HasPrefix(name, "tmux") ||
		slices.Contains([]string{"cat", "date", "env", "git", "sleep"}, name) || strings.Contains(strings.Join(args, " "), "agentlight-hook")
}

// followFiles notes each change of the files that match the patterns: the new lines of a log, and the whole of any other.
func (r *recorder) followFiles(ctx context.Context, w *rig.World, patterns []string) {
	type state struct {
		info    os.FileInfo
		content []byte
	}
	known, anonymous := map[string]state{}, anonymous(w)
	for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		for path := range known {
			if _, err := os.Stat(path); err != nil {
				r.note(time.Now(), scenario.Line{Kind: "remove", Path: path})
				delete(known, path)
			}
		}
		for _, pattern := range patterns {
			paths, _ := filepath.Glob(w.Path(pattern))
			for _, path := range paths {
				old, seen := known[path]
				before, err := os.Stat(path)
				if err != nil || seen && before.Size() == old.info.Size() && before.ModTime().Equal(old.info.ModTime()) {
					continue
				}
				content, _ := os.ReadFile(path)
				after, err := os.Stat(path)
				if err != nil {
					continue
				}
				note := func(kind string, text []byte) {
					// A file's time lags the clock by up to a scheduler tick.
					r.note(after.ModTime().Add(4*time.Millisecond), scenario.Line{Kind: kind, Path: path, Value: shorten(anonymous.Replace(string(text)))})
				}
				if ending := filepath.Ext(path); ending == ".jsonl" || ending == ".log" {
					content = content[:bytes.LastIndexByte(content, '\n')+1]
					added, grew := bytes.CutPrefix(content, old.content)
					if !grew {
						note("write", nil)
					}
					for text := range bytes.Lines(added) {
						if !isChatter(path, text) {
							note("append", text)
						}
					}
				} else if !seen || gjson.ValidBytes(content) && !bytes.Equal(content, old.content) {
					note("write", content)
				}
				known[path] = state{before, content}
			}
		}
	}
}

// isChatter is true for Grok's lines about streaming, and for all of Cline's own log but the starts of sessions.
func isChatter(path string, line []byte) bool {
	return gjson.GetBytes(line, "type").Str == "phase_changed" || filepath.Ext(path) == ".log" && !bytes.Contains(line, []byte(`"session.started"`))
}

// shorten returns JSON without its long texts, tool definitions and the machine's name. Anything but JSON becomes nothing.
func shorten(text string) json.RawMessage {
	var value any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return nil
	}
	data, _ := json.Marshal(cut(value))
	return data
}

func cut(value any) any {
	switch value := value.(type) {
	case string:
		if len(value) > longestText {
			return strings.ToValidUTF8(value[:40], "") + "…"
		}
	case []any:
		for i := range value {
			value[i] = cut(value[i])
		}
	case map[string]any:
		for key := range value {
			if value[key] = cut(value[key]); key == "tools" || key == "hostname" {
				delete(value, key)
			}
		}
	}
	return value
}
