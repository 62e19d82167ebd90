package sessions_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"agentlight/internal/proc/proctest"
	"agentlight/internal/status"
	"agentlight/statusd/internal/evidence"
	"agentlight/test/scenario"
)

// savedByTheRig tells a recording that holds its own clock and processes from one that a player must supply them for.
func savedByTheRig(t testing.TB, file string) bool {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return gjson.GetBytes(data, "kind").Str == "clock"
}

// replay feeds such a recording to the hook and the resolver. The light must go through
// its truths, none much later than it did live, and the rows must be those that it lists.
func replay(w *world, file string) {
	t := w.t
	data, err := os.ReadFile(file)
	w.must(err)
	var (
		base   time.Time
		truths []moment
		due    = map[moment]time.Duration{}
	)
	for text := range strings.Lines(strings.ReplaceAll(string(data), "/home/dev", filepath.ToSlash(w.home))) {
		var line scenario.Line
		w.must(json.Unmarshal([]byte(text), &line))
		if line.Kind == "clock" {
			base = time.UnixMilli(line.Began).UTC()
			w.now = base
		}
		w.until(base.Add(time.Duration(line.Ms) * time.Millisecond))
		switch line.Kind {
		case "truth":
			truth := moment{w.now, status.State(scenario.Words(status.State(line.State))[0])}
			truths, due[truth] = append(truths, truth), time.Duration(line.By-line.Ms)*time.Millisecond
		case "rows":
			if got := scenario.Rows(w.live.Snapshot(len(w.rows()), w.now)); !slices.Equal(got, line.Rows) {
				t.Errorf("at %d ms the rows are %q, want %q", line.Ms, got, line.Rows)
			}
		default:
			w.act(agentOf(file), line)
		}
	}
	shown := withoutSteps(idleUntilFirstEvent(w.shown, truths), truths)
	if err := judge(truths, shown, base, func(m moment) time.Duration { return max(due[m]+mayTrail, mayTrailCause) }); err != nil {
		t.Errorf("%v\ntruth: %s\nshown: %s", err, describe(truths, base), describe(shown, base))
	}
}

// withoutSteps leaves out what rig.Watcher allows too: idle or working between a truth's cause and its showing, as when an agent cancels its turn and then exits.
func withoutSteps(shown, truths []moment) []moment {
	truths = changesOnly(truths)
	for i := 1; i < len(truths); i++ {
		truth := truths[i]
		from := slices.IndexFunc(shown, func(m moment) bool { return !m.at.Before(truth.at) })
		if from < 1 || shown[from-1].state == truth.state {
			continue
		}
		steps := slices.IndexFunc(shown[from:], func(m moment) bool { return m.state == truth.state || m.state != status.Idle && m.state != working })
		if steps > 0 && shown[from-1].state == truths[i-1].state {
			shown = slices.Delete(shown, from, from+steps)
		}
	}
	return shown
}

// readScreen repeats what the live daemon saw on a screen, with this world's processes.
func (w *world) readScreen(name string, content []byte) {
	if content == nil {
		w.remove(filepath.Join(w.dirs.Evidence(), name))
		return
	}
	var file evidence.File
	w.must(json.Unmarshal(content, &file))
	if seen := file.Observation; seen != nil {
		seen.Process = w.table.ID(seen.Process.PID)
		w.observe(strings.TrimSuffix(name, ".json"), *seen)
	}
}

// act does what the agent did at one line.
func (w *world) act(agent string, line scenario.Line) {
	path := filepath.FromSlash(line.Path)
	if filepath.Base(filepath.Dir(path)) == filepath.Base(w.dirs.Evidence()) {
		w.readScreen(filepath.Base(path), line.Value)
		return
	}
	switch line.Kind {
	case "clock", "user":
	case "hook":
		w.hook(agent, line.Event, string(line.Payload), line.Parent, line.Env)
	case "process":
		p := proctest.Process{Parent: line.Parent, Name: line.Name, Args: line.Args, Cwd: line.Cwd, Env: map[string]string{"HOME": w.home}, Started: w.now}
		maps.Copy(p.Env, line.Env)
		if before, runs := w.table[line.PID]; runs { // it has become another program
			p.Started = before.Started
		}
		w.table[line.PID], w.noTerminal[line.PID] = p, !line.Terminal
	case "exit":
		w.kill(line.PID)
	case "write":
		content := string(line.Value)
		if gjson.Get(content, "procStart").Exists() { // the kernel's figure, which the fake table counts in another way
			content, _ = sjson.Set(content, "procStart", strconv.FormatInt(w.table.ID(int(gjson.Get(content, "pid").Int())).Start, 10))
		}
		w.write(path, content)
	case "append":
		w.appendLine(path, string(line.Value))
	case "remove":
		w.remove(path)
	default:
		w.t.Fatalf("at %d ms: unknown kind %q", line.Ms, line.Kind)
	}
}
