//go:build linux

package conversation

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/test/rig"
)

// line is one line of a recording, as docs/adding-an-agent.md describes it.
type line struct {
	Ms      int64           `json:"ms"`
	Kind    string          `json:"kind"`
	Action  string          `json:"action,omitempty"`
	State   string          `json:"state,omitempty"`
	Event   string          `json:"event,omitempty"`
	Payload json.RawMessage `json:"payload,omitempty"`
	What    string          `json:"what,omitempty"`
	Path    string          `json:"path,omitempty"`
	Value   json.RawMessage `json:"value,omitempty"`
}

// recorder collects a conversation's lines.
type recorder struct {
	began time.Time
	mu    sync.Mutex
	lines []line
}

func (r *recorder) note(at time.Time, l line) {
	r.mu.Lock()
	defer r.mu.Unlock()
	l.Ms = at.Sub(r.began).Milliseconds()
	r.lines = append(r.lines, l)
}

const tap = `#!/bin/sh
at=$(date +%s%3N)
cat >"$0.$$"
printf '%s %s %s\n' "$at" "$2" "$(tr -d '\n' <"$0.$$")" >>"$0.log"
exec "$0.real" "$@" <"$0.$$"
`

// record puts a script before the installed hook, and saves the recording if the test passes.
func (r *recorder) record(t testing.TB, w *rig.World, agent, file string) {
	hook := filepath.Join(w.Dirs.Data, "bin", "agentlight-hook")
	w.Run("mv", hook, hook+".real")
	w.Run("chmod", "+x", w.WriteFile(hook, tap))
	if pattern := rig.StatusFiles(agent); pattern != "" {
		go r.follow(t, w.Path(pattern))
	}
	t.Cleanup(func() {
		for text := range strings.Lines(w.ReadFile(hook + ".log")) {
			parts := strings.SplitN(text, " ", 3)
			at, _ := strconv.ParseInt(parts[0], 10, 64)
			r.note(time.UnixMilli(at), line{Kind: "hook", Event: parts[1], Payload: json.RawMessage(parts[2])})
		}
		if pattern := rig.LogFiles(agent); pattern != "" {
			r.addLogs(w.Path(pattern))
		}
		if !t.Failed() {
			r.save(t, w.Home, file)
		}
	})
}

// follow notes each change of state in the agent's status files.
func (r *recorder) follow(t testing.TB, pattern string) {
	last := map[string]string{}
	for ; t.Context().Err() == nil; time.Sleep(5 * time.Millisecond) {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			data, _ := os.ReadFile(path)
			if value := gjson.GetBytes(data, "{status,interactive}").Raw; value != last[path] && strings.Contains(value, "status") {
				last[path] = value
				r.note(time.Now(), line{Kind: "side", What: "status file", Path: path, Value: json.RawMessage(value)})
			}
		}
	}
}

// addLogs notes the lines of the agent's logs, each at its own time, but for those about streaming.
func (r *recorder) addLogs(pattern string) {
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		for text := range strings.Lines(string(data)) {
			if gjson.Valid(text) && gjson.Get(text, "type").Str != "phase_changed" {
				r.note(gjson.Get(text, "ts").Time(), line{Kind: "side", What: filepath.Base(path), Path: path, Value: json.RawMessage(text)})
			}
		}
	}
}

func (r *recorder) save(t testing.TB, home, file string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	slices.SortStableFunc(r.lines, func(a, b line) int { return cmp.Compare(a.Ms, b.Ms) })
	var out bytes.Buffer
	var err error
	for _, l := range r.lines {
		err = cmp.Or(err, json.NewEncoder(&out).Encode(l))
	}
	// Some agents name a folder after a path.
	text := strings.NewReplacer(home, "/home/dev", strings.ReplaceAll(home, "/", "-"), "-home-dev",
		strings.ReplaceAll(home, "/", "%2F"), "%2Fhome%2Fdev").Replace(out.String())
	if err := cmp.Or(err, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
		t.Error(err)
	}
}
