//go:build bench

package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/statusd"
	"agentlight/test/rig"
)

// oneTurn is the events of a turn with an approval, and turnStates the state after each.
var (
	oneTurn    = []string{"UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "Stop"}
	turnStates = []status.State{status.Thinking, status.Executing, status.AwaitingInput, status.Thinking, status.Done}
)

// Twenty sessions send 500 events a second in all, and stop at different points
// of a turn. Two cores cannot start 500 processes a second beside a desktop, so
// each seventh event is a real hook and the others run its code in this process.
func BenchmarkStormEndsInTheRightState(b *testing.B) {
	const sessions, rate = 20, 500
	w := rig.New(b)
	process, tray := startTray(w)
	watcher := w.Watch()
	turns := sized(60, 3) * rate / sessions / len(oneTurn)
	for b.Loop() {
		want := map[string]status.State{}
		var senders sync.WaitGroup
		var sent atomic.Int64
		start, before := time.Now(), familyCPU(b, process.PID)
		for i := range sessions {
			session, last := w.StandIn(fmt.Sprint("project-", i)), turns*len(oneTurn)+i%len(oneTurn)
			want[session.ID] = turnStates[last%len(oneTurn)]
			senders.Go(func() {
				for n := 0; n <= last; n++ {
					time.Sleep(time.Until(start.Add(time.Duration(n*sessions+i) * time.Second / rate)))
					hook := session.Hook(oneTurn[n%len(oneTurn)], nil)
					run := hook.Run
					if n%7 != 0 {
						run = func() error { return runHere(w, hook) }
					}
					if err := run(); err != nil {
						b.Error(err)
						return
					}
					sent.Add(1)
				}
			})
		}
		senders.Wait()
		end := time.Now()
		w.Until("every session shows its last event, and the icon is yellow", func() bool {
			return inStates(watcher.Latest(), want) && tray.Colour() == rig.Yellow
		})
		reportTime(b, time.Since(end), "settle")
		b.ReportMetric(float64(sent.Load())/end.Sub(start).Seconds(), "events/s")
		b.ReportMetric(100*float64(familyCPU(b, process.PID)-before)/float64(time.Since(start)), "tray-cpu-%")
		awaitQuiet(b, w, process.PID)
		b.ReportMetric(familyMegabytes(process.PID, "Rss"), "rss-MB")
		if !inStates(w.Status(), want) {
			b.Error("`status` disagrees with `status --watch`")
		}
	}
}

// runHere does what the hook's command would.
func runHere(w *rig.World, hook *exec.Cmd) error {
	env := map[string]string{}
	for _, entry := range hook.Env {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	payload, err := io.ReadAll(hook.Stdin)
	return errors.Join(err, hooks.NewStore(w.Dirs).Handle(hooks.Invocation{
		Agent: hook.Args[1], Event: hook.Args[2], Payload: string(payload), Now: time.Now(),
		Getenv: func(name string) string { return env[name] }, Processes: proc.System,
	}))
}

func inStates(snapshot status.Snapshot, want map[string]status.State) bool {
	right := 0
	for _, session := range snapshot.Sessions {
		if want[session.ID] == session.State {
			right++
		}
	}
	return right == len(want)
}

// The hook's code and the daemon both run in this process: a million real hooks
// would take an hour, and only here can goroutines be counted. Sessions keep
// ending and starting. The first tenth, which fills the bounded logs, is extra.
func BenchmarkMillionEventsLeaveNothingBehind(b *testing.B) {
	const sessions, turnsInSession = 20, 20
	w := rig.New(b)
	// In memory, since a disk's cost for each rename would be most of the run.
	if folder, err := os.MkdirTemp("/dev/shm", "agentlight"); err == nil {
		defer os.RemoveAll(folder)
		w.Dirs.State = folder
	}
	c := newCrowd(b, w, sessions)
	var counts atomic.Pointer[status.Counts]
	counts.Store(new(status.Counts))
	ctx, stop := context.WithCancel(b.Context())
	served := make(chan error)
	go func() {
		served <- statusd.NewDaemon(w.Dirs).Serve(ctx, statusd.Surface{Show: func(u statusd.Update) { counts.Store(&u.Counts) }})
	}()
	defer func() {
		stop()
		if err := <-served; err != nil && !errors.Is(err, context.Canceled) {
			b.Error(err)
		}
	}()

	generation := 0
	play := func(events int) footprint {
		for sent := 0; sent < events; generation++ {
			for i := range sessions {
				send := func(generation int, event string) {
					if sent++; c.send(i, generation, event) != nil {
						b.Fatalf("the hook failed at %s", event)
					}
				}
				send(generation, "SessionEnd")
				send(generation+1, "SessionStart")
				for n := range turnsInSession * len(oneTurn) {
					send(generation+1, oneTurn[n%len(oneTurn)])
				}
			}
		}
		w.Until("all sessions are done", func() bool { return *counts.Load() == status.Counts{Done: sessions} })
		time.Sleep(3 * time.Second) // for alerts that wait before they speak
		return takeFootprint(w.Dirs.State)
	}

	events := sized(1_000_000, 30_000)
	before := play(max(events/10, 30_000))
	for b.Loop() {
		start := time.Now()
		after := play(events)
		reportTime(b, time.Since(start)/time.Duration(events), "event")
		for _, figure := range []struct {
			unit                 string
			before, after, slack int64
		}{
			{"heap-KB", before.heap, after.heap, 1024},
			{"descriptors", before.descriptors, after.descriptors, 4},
			{"goroutines", before.goroutines, after.goroutines, 4},
			{"state-KB", before.state, after.state, 1024}, // capped logs and ended records come and go
		} {
			b.ReportMetric(float64(figure.before), figure.unit+"-before")
			b.ReportMetric(float64(figure.after), figure.unit+"-after")
			if figure.after > figure.before+figure.slack {
				b.Errorf("%s grew from %d to %d", figure.unit, figure.before, figure.after)
			}
		}
	}
}

type footprint struct{ heap, descriptors, goroutines, state int64 }

func takeFootprint(stateFolder string) footprint {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	descriptors, _ := os.ReadDir("/proc/self/fd")
	var size int64
	_ = filepath.WalkDir(stateFolder, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, err := entry.Info(); err == nil {
				size += max(info.Size(), 512) // an empty file is a leak too
			}
		}
		return nil
	})
	return footprint{int64(memory.HeapAlloc >> 10), int64(len(descriptors)), int64(runtime.NumGoroutine()), size >> 10}
}
