//go:build bench

package bench

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/internal/status"
	"agentlight/test/rig"
	"agentlight/test/rig/conversation"
	"agentlight/test/rig/programs"
)

// The aim is a ratio of at most 1.49.
func BenchmarkHookAgainstEmptyProgram(b *testing.B) { hookAgainstEmptyProgram(b, rig.New(b)) }

// A request's hook connects to the daemon, which here takes nothing.
func BenchmarkHookWithAStoppedDaemon(b *testing.B) {
	w := rig.New(b)
	w.Set("answers.enabled", "true")
	daemon := w.Daemon()
	w.Until("the daemon listens", func() bool { _, err := os.Stat(w.Dirs.RequestSocket()); return err == nil })
	if err := syscall.Kill(daemon.PID, syscall.SIGSTOP); err != nil {
		b.Fatal(err)
	}
	defer daemon.Kill()
	hookAgainstEmptyProgram(b, w)
}

func hookAgainstEmptyProgram(b *testing.B, w *rig.World) {
	if err := programs.Compile(w.Root, "./testdata/empty", "CGO_ENABLED=0"); err != nil {
		b.Fatal(err)
	}
	session := w.StandIn("api")
	session.Send("SessionStart")
	var hook, empty []time.Duration
	var ratios []float64
	for b.Loop() {
		for i := range sized(1000, 100) {
			// Both get the same arguments, environment and input, and take turns to go first.
			event := oneTurn[i%len(oneTurn)]
			pair := [2]*exec.Cmd{session.Hook(event, nil), session.Hook(event, nil)}
			pair[1].Path = filepath.Join(w.Root, "empty")
			var took [2]time.Duration
			for _, which := range []int{i % 2, 1 - i%2} {
				took[which] = timeWithInput(b, pair[which])
			}
			hook, empty, ratios = append(hook, took[0]), append(empty, took[1]), append(ratios, float64(took[0])/float64(took[1]))
		}
	}
	w.Reaches(session.ID, status.Done)
	reportTime(b, quantile(hook, 0.5), "hook")
	reportTime(b, quantile(empty, 0.5), "empty")
	b.ReportMetric(quantile(ratios, 0.5), "ratio")
}

// BenchmarkInstalledLine runs the installed lines of one tool call's three events, each through a shell. Claude Code
// must wait for none of them. What they take beside it is given too, with shells that run nothing for comparison.
func BenchmarkInstalledLine(b *testing.B) {
	rig.Need(b, "claude") // the lines depend on its version
	w := rig.New(b)
	w.Run("agentlight", "install", "claude")
	settings, session := w.ReadFile(".claude/settings.json"), w.StandIn("api")
	session.Send("UserPromptSubmit")
	var waits, calls, shells []time.Duration
	for b.Loop() {
		for range sized(300, 30) {
			var wait, call, shell time.Duration
			for _, event := range []string{"PreToolUse", "PostToolUse", "PostToolBatch"} {
				entry := gjson.Get(settings, "hooks."+event+".0.hooks.0")
				through := func(line string) time.Duration {
					cmd := session.Hook(event, nil)
					cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-c", line}
					return timeWithInput(b, cmd)
				}
				took := through(entry.Get("command").Str)
				if call += took; !entry.Get("async").Bool() {
					wait += took
				}
				shell += through(":")
			}
			waits, calls, shells = append(waits, wait), append(calls, call), append(shells, shell)
		}
	}
	w.Reaches(session.ID, status.Thinking)
	if wait := quantile(waits, 0.5); wait > 0 {
		b.Errorf("Claude Code waits %v for a tool call", wait)
	}
	reportTime(b, quantile(waits, 0.5), "waited")
	reportTime(b, quantile(calls, 0.5), "in-background")
	reportTime(b, quantile(shells, 0.5), "empty-shells")
}

// timeWithInput fills the pipe beforehand, so that only the program is timed.
func timeWithInput(b *testing.B, cmd *exec.Cmd) time.Duration {
	read, write, err := os.Pipe()
	if err != nil {
		b.Fatal(err)
	}
	defer read.Close()
	if _, err := io.Copy(write, cmd.Stdin); err != nil {
		b.Fatal(err)
	}
	_ = write.Close()
	cmd.Stdin = read
	return timeRun(b, cmd)
}

// The aim is at most 9.1 ms at p99, with pop-in and notifications on as by default.
func BenchmarkHookToIcon(b *testing.B) {
	w := rig.New(b)
	_, tray := startTray(w)
	session, changes := w.StandIn("api"), tray.IconChanges()
	var delays []time.Duration
	for b.Loop() {
		for range sized(100, 10) {
			for _, event := range []string{"UserPromptSubmit", "PermissionRequest", "Interrupt", "UserPromptSubmit", "Stop"} {
				delays = append(delays, untilIconChanges(b, session.Hook(event, nil), changes))
			}
		}
	}
	reportTime(b, quantile(delays, 0.5), "p50")
	reportTime(b, quantile(delays, 0.99), "p99")
}

// untilIconChanges runs a hook on a quiet tray, and times it from its start to the new icon.
func untilIconChanges(b *testing.B, hook *exec.Cmd, changes <-chan time.Time) time.Duration {
	time.Sleep(40 * time.Millisecond)
	for len(changes) > 0 {
		<-changes
	}
	start := time.Now()
	timeRun(b, hook)
	select {
	case changed := <-changes:
		return changed.Sub(start)
	case <-time.After(rig.Patience):
		b.Fatalf("the icon did not change after %v", hook.Args[1:])
		return 0
	}
}

// The aim is under 100 ms. No daemon runs.
func BenchmarkStatusOf1000Sessions(b *testing.B) {
	const sessions = 1000
	w := rig.New(b)
	c := newCrowd(b, w, sessions)
	for i := range sessions {
		if err := c.send(i, 0, []string{"UserPromptSubmit", "PreToolUse", "PermissionRequest", "Stop"}[i%4]); err != nil {
			b.Fatal(err)
		}
	}
	if listed := len(w.Status().Sessions); listed != sessions {
		b.Fatalf("%d sessions are listed", listed)
	}
	var table, asJSON []time.Duration
	for b.Loop() {
		table = append(table, timeRun(b, w.Command("agentlight", "status")))
		asJSON = append(asJSON, timeRun(b, w.Command("agentlight", "status", "--json")))
	}
	reportTime(b, quantile(table, 0.5), "table")
	reportTime(b, quantile(asJSON, 0.5), "json")
}

// The aim is under 500 ms for each. A transition that comes more than once reports its slowest.
func BenchmarkTransitions(b *testing.B) {
	for _, agent := range sized(rig.Agents, rig.Agents[:1]) {
		b.Run(agent, func(b *testing.B) {
			slowest := map[string]time.Duration{}
			for b.Loop() {
				for _, delay := range conversation.Run(b, agent, rig.Hold/4) {
					slowest[delay.Transition] = max(slowest[delay.Transition], delay.Took)
				}
			}
			for transition, took := range slowest {
				reportTime(b, took, transition)
			}
		})
	}
}
