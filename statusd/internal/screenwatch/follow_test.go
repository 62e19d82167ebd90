package screenwatch

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentlight/internal/config"
	"agentlight/internal/pane"
	"agentlight/internal/proc"
	"agentlight/internal/screenrules"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

const toyRules = `{"kind": "TOY", "version": 1, "displayName": "Toy", "processNames": ["toy"], "rules": [
	{"id": "asks", "state": "BLOCKED", "priority": 3, "contains": ["allow?"]},
	{"id": "works", "state": "WORKING", "priority": 2, "contains": ["busy"]},
	{"id": "rests", "state": "IDLE", "priority": 1, "contains": ["ready"]}]}`

// world is a terminal and a process table, under synctest's clock.
type world struct {
	sync.Mutex
	proc.Table // nil: the follower needs only the methods below
	table      []process
	view       View
	readErr    error
	settings   config.Screen
	changed    chan struct{}
	start      time.Time

	reads, looks int
	last         *resolve.Observation
	history      []string
}

type process struct {
	proc.Info
	line, socket string
}

// tree makes a chain of processes from pid 1, a shell whose job leads the terminal.
func tree(lines ...string) []process {
	table := []process{{Info: proc.Info{ID: proc.ID{PID: 1}, Name: "zsh", Group: 1, Foreground: min(len(lines)+1, 2)}, line: "-zsh"}}
	for i, line := range lines {
		name, _, _ := strings.Cut(line, " ")
		table = append(table, process{Info: proc.Info{ID: proc.ID{PID: i + 2}, Parent: i + 1, Name: name, Group: 2, Foreground: 2}, line: line})
	}
	return table
}

// onOwnTerminal moves the last process to a terminal of its own.
func onOwnTerminal(table []process, socket string) []process {
	last := &table[len(table)-1]
	last.Group, last.Foreground, last.socket = last.PID, last.PID, socket
	return table
}

// inBackground gives the terminal back to the shell.
func inBackground(table []process) []process {
	for i := range table {
		if table[i].Foreground == 2 {
			table[i].Foreground = 1
		}
	}
	return table
}

func (w *world) process(pid int) process {
	w.Lock()
	defer w.Unlock()
	if pid > len(w.table) {
		return process{}
	}
	return w.table[pid-1]
}

func (w *world) Stat(pid int) (proc.Info, error) {
	if p := w.process(pid); p.PID != 0 {
		return p.Info, nil
	}
	return proc.Info{}, proc.ErrGone
}

func (w *world) Descendants(pid int) (list []proc.Info) {
	for pid++; w.process(pid).PID != 0; pid++ {
		list = append(list, w.process(pid).Info)
	}
	return list
}

func (w *world) Args(pid int) []string { return strings.Fields(w.process(pid).line) }
func (w *world) Getenv(pid int) func(string) string {
	return func(string) string { return w.process(pid).socket }
}
func (w *world) StartedAt(proc.ID) time.Time { return w.start }
func (w *world) Cwd(int) string              { return "/srv/api" }

func inWorld(t *testing.T, agent string, table []process, play func(w *world)) {
	t.Helper()
	library := screenrules.Open(fstest.MapFS{"toy/screen.json": {Data: []byte(toyRules)}}, t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		w := &world{table: table, settings: config.Defaults().Screen, changed: make(chan struct{}, 1), start: time.Now()}
		ctx, cancel := context.WithCancel(t.Context())
		go run(ctx, Terminal{
			Root: 1, Pane: pane.IDs{"TMUX_PANE": "%1"}, Agent: agent, Changed: w.changed,
			Read: func() (View, error) { w.Lock(); defer w.Unlock(); w.reads++; return w.view, w.readErr },
			Setup: func() (*screenrules.Library, config.Screen) {
				w.Lock()
				defer w.Unlock()
				w.looks++
				return library, w.settings
			},
			Publish: w.publish,
		}, w)
		synctest.Wait()
		play(w)
		cancel()
		if synctest.Wait(); w.last != nil {
			t.Errorf("%+v outlived its follower", w.last)
		}
	})
}

func (w *world) publish(s *resolve.Observation) {
	w.Lock()
	defer w.Unlock()
	state := status.State("gone")
	if w.last = s; s != nil {
		state = s.State
	}
	w.history = append(w.history, fmt.Sprintf("%s@%s", state, time.Since(w.start)))
}

// output changes the world, reports output and lets time pass.
func (w *world) output(wait time.Duration, change func()) {
	w.Lock()
	change()
	w.Unlock()
	select {
	case w.changed <- struct{}{}:
	default:
	}
	time.Sleep(wait)
	synctest.Wait()
}

func (w *world) show(text string, wait time.Duration) { w.output(wait, func() { w.view.Text = text }) }

func (w *world) expect(t *testing.T, history string) {
	t.Helper()
	synctest.Wait()
	if got := strings.Join(w.history, " "); got != history {
		t.Errorf("got %s, want %s", got, history)
	}
}

func TestATurnFromStartToExit(t *testing.T) {
	inWorld(t, "", tree("npm exec toy", "sh -c toy", "node /bin/toy", "node /bin/toy"), func(w *world) {
		w.show("loading", time.Second)
		w.show("ready", time.Second)
		w.show("busy", time.Second)
		w.show("allow?", time.Second)
		w.show("busy", time.Second)
		w.show("", 300*time.Millisecond)
		w.show("busy", 700*time.Millisecond)
		w.show("ready", time.Second)
		want := &resolve.Observation{
			Source: status.FromScreen, Agent: "toy", AgentName: "Toy", Process: proc.ID{PID: 4}, Cwd: "/srv/api", Pane: pane.IDs{"TMUX_PANE": "%1"},
			State: status.Done, Since: w.start.Add(6800 * time.Millisecond), RanSeconds: 4, Rule: "rests",
		}
		if diff := cmp.Diff(want, w.last); diff != "" {
			t.Error(diff)
		}
		w.output(time.Second, func() { w.table = tree() })
		w.expect(t, "idle@1.2s thinking@2.2s awaiting_input@3.3s thinking@4.2s done@6.8s gone@7.2s")
	})
}

func TestWhichProcessMakesARow(t *testing.T) {
	staleSocket := tree("toy")
	staleSocket[0].socket, staleSocket[1].socket = "/old", "/old"
	for _, c := range []struct {
		name, agent string
		table       []process
		want        int
	}{
		{"the screen alone", "", tree("less toy"), 0},
		{"suspended", "", inBackground(tree("toy")), 0},
		{"under script", "", onOwnTerminal(tree("script", "toy"), ""), 3},
		{"inside a suspended editor", "", inBackground(onOwnTerminal(tree("nvim", "toy"), "")), 0},
		{"under the wrapper", "", onOwnTerminal(tree("agentlight run -- toy", "toy"), ""), 0},
		{"under a renamed wrapper", "", onOwnTerminal(tree("al run -- toy", "toy"), "/socket"), 0},
		{"in a tmux that a wrapper once started", "", staleSocket, 2},
		{"named by --agent", "toy", tree("ssh host"), 1},
	} {
		inWorld(t, c.agent, c.table, func(w *world) {
			w.show("allow?", time.Minute)
			if (w.last == nil) != (c.want == 0) || w.last != nil && w.last.Process.PID != c.want {
				t.Errorf("%s: got %+v, want pid %d", c.name, w.last, c.want)
			}
		})
	}
}

func TestQuietCostsNothingAndNoiseLittle(t *testing.T) {
	inWorld(t, "", tree("make"), func(w *world) {
		for range 6000 {
			w.show("compiling", 10*time.Millisecond)
		}
		if w.reads != 0 || w.looks > 80 {
			t.Errorf("a minute of noise took %d looks and %d reads", w.looks, w.reads)
		}
		w.show("linked", time.Minute)
		looks := w.looks
		time.Sleep(time.Hour)
		if w.reads != 1 || w.looks != looks {
			t.Errorf("quiet took %d looks and %d reads", w.looks-looks, w.reads)
		}
	})
}

func TestNothingIsReadWhenSwitchedOff(t *testing.T) {
	inWorld(t, "", tree("toy"), func(w *world) {
		w.show("allow?", time.Second)
		w.output(time.Minute, func() { w.settings.Enabled, w.reads = false, 0 })
		if w.expect(t, "awaiting_input@200ms gone@1.2s"); w.reads != 0 {
			t.Errorf("%d reads", w.reads)
		}
	})
}

func TestAStalledPaneKeepsItsRowAndIsReadOnceItAnswers(t *testing.T) {
	inWorld(t, "", tree("toy"), func(w *world) {
		w.show("allow?", time.Second)
		w.output(time.Minute, func() { w.readErr = errors.New("no answer") })
		w.expect(t, "awaiting_input@200ms")
		w.Lock()
		w.readErr, w.view.Text = nil, "" // with no new output
		w.Unlock()
		time.Sleep(time.Minute)
		w.expect(t, "awaiting_input@200ms idle@1m6.2s")
	})
}
