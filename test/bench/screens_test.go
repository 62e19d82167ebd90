//go:build bench

package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentlight/assets"
	"agentlight/internal/screenrules"
	"agentlight/test/rig"
)

// BenchmarkRulePass judges each of an agent's fixtures in turn. The target is 200 µs a pass.
func BenchmarkRulePass(b *testing.B) {
	for _, agent := range screenrules.Open(assets.Rules(), b.TempDir()).Agents() {
		b.Run(agent.Name, func(b *testing.B) {
			rules, err := agent.Rules()
			paths, _ := filepath.Glob(filepath.Join("..", "..", "assets", "agents", agent.Name, "testdata", "screens", "*.txt"))
			if err != nil || len(paths) == 0 {
				b.Fatalf("%d fixtures, error %v", len(paths), err)
			}
			fixtures := make([]screenrules.Fixture, len(paths))
			for i, path := range paths {
				if fixtures[i], err = screenrules.ReadFixture(path); err != nil {
					b.Fatal(err)
				}
			}
			for i := 0; b.Loop(); i++ {
				f := &fixtures[i%len(fixtures)]
				if got := rules.Judge(f.Screen); got.State != f.State {
					b.Fatalf("%s: got %s", paths[i%len(paths)], got.State)
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(b.N), "µs/pass")
		})
	}
}

// busyPanes starts programs that pass for Gemini CLI, and returns their terminals.
// A digit in each moves ten times a second.
func busyPanes(b *testing.B, w *rig.World, count int) (ttys []*os.File) {
	w.Run("chmod", "+x", w.WriteFile("gemini", "#!/bin/sh\nread -r line\n"))
	for range count {
		pane := w.Pane(w.Path("gemini"))
		tty, err := os.OpenFile(w.Tmux("display-message", "-p", "-t", pane.ID, "#{pane_tty}"), os.O_WRONLY|syscall.O_NOCTTY, 0)
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(func() { _ = tty.Close() })
		ttys = append(ttys, tty)
	}
	go func() {
		for i := 0; b.Context().Err() == nil; i++ {
			time.Sleep(100 * time.Millisecond / time.Duration(count))
			_, _ = fmt.Fprintf(ttys[i%count], "\x1b[1;95H%d", i/count%10)
		}
	}()
	return ttys
}

func showFixture(b *testing.B, tty *os.File, name string) {
	fixture, err := screenrules.ReadFixture(filepath.Join("..", "..", "assets", "agents", "gemini", "testdata", "screens", name+".txt"))
	if err == nil {
		_, err = tty.WriteString("\x1b[H\x1b[2J" + strings.TrimRight(fixture.Text, "\n"))
	}
	if err != nil {
		b.Fatal(err)
	}
}

// BenchmarkBusyPanes has 100 agents without hooks at work in tmux. The aims are a
// tenth of a core for the daemon and its children, and half a second to show a dialog.
func BenchmarkBusyPanes(b *testing.B) {
	count, span := sized(100, 10), sized(10*time.Second, 2*time.Second)
	w := rig.New(b)
	ttys := busyPanes(b, w, count)
	for _, tty := range ttys {
		showFixture(b, tty, "working")
	}
	daemon, watcher := w.Daemon(), w.Watch()
	counts := func(working int) func() bool {
		return func() bool { c := watcher.Latest().Counts; return c.Working == working && c.Waiting == count-working }
	}
	w.Until("all are working", counts(count))
	time.Sleep(4 * time.Second) // by now their output counts as lasting
	tmux, _ := strconv.Atoi(w.Tmux("display-message", "-p", "#{pid}"))
	var took []time.Duration
	for b.Loop() {
		daemonBefore, tmuxBefore := familyCPU(b, daemon.PID), processCPU(tmux)
		time.Sleep(span)
		b.ReportMetric(100*float64(familyCPU(b, daemon.PID)-daemonBefore)/float64(span), "%core")
		b.ReportMetric(100*float64(processCPU(tmux)-tmuxBefore)/float64(span), "tmux-server-%core")
		for _, tty := range ttys[:sized(20, 5)] {
			time.Sleep(rand.N(400 * time.Millisecond)) // at any point between two looks
			showFixture(b, tty, "approval")
			start := time.Now()
			w.Until("one asks", counts(count-1))
			took = append(took, watcher.LatestAt().Sub(start))
			showFixture(b, tty, "working")
			w.Until("all are working again", counts(count))
		}
	}
	reportTime(b, quantile(took, 0.5), "dialog-p50")
	reportTime(b, quantile(took, 1), "dialog-worst")
}
