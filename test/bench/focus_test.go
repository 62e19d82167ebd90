//go:build bench

package bench

import (
	"fmt"
	"testing"
	"time"

	"agentlight/internal/terminal"
	"agentlight/statusd"
	"agentlight/test/rig"
)

// focusWorld has 20 sessions in tmux, half of them done, behind a shell in an active xterm.
func focusWorld(b *testing.B) *rig.World {
	rig.Need(b, "xterm")
	w := rig.New(b)
	w.X11(rig.NoPanel, rig.NoNotifier)
	home := w.Pane()
	for i := range 20 {
		pane, session := w.Pane("cat"), w.StandIn(fmt.Sprint("project-", i))
		for _, event := range []string{"UserPromptSubmit", []string{"Stop", "PreToolUse"}[i%2]} {
			hook := session.Hook(event, nil)
			hook.Env = append(hook.Env, fmt.Sprint("CLAUDE_PID=", pane.PID))
			timeRun(b, hook)
		}
	}
	w.Start("xterm", "-e", "tmux", "attach", "-t", home.Session)
	w.Until("tmux is attached", func() bool { return w.Tmux("list-clients") != "" })
	return w
}

// The aim is no CPU while ten sessions wait to be looked at.
func BenchmarkUnseenSessionsAtRest(b *testing.B) {
	w := focusWorld(b)
	w.Set("screen.enabled", "false") // it wakes for each terminal that anyone on the machine opens
	daemon := w.Daemon()
	awaitQuiet(b, w, daemon.PID)
	time.Sleep(5 * time.Second)                  // the checks that follow a start
	span := sized(60*time.Second, 5*time.Second) // tmux redraws its clock once in that time
	for b.Loop() {
		before := familyCPU(b, daemon.PID)
		time.Sleep(span)
		reportTime(b, familyCPU(b, daemon.PID)-before, fmt.Sprint("cpu-in-", span))
	}
	if done := w.Status().Counts.Done; done != 10 {
		b.Fatalf("%d sessions are done", done)
	}
}

func BenchmarkJumpAndLookingInTmux(b *testing.B) {
	w := focusWorld(b)
	b.Setenv("DISPLAY", w.Getenv("DISPLAY"))
	b.Setenv("DBUS_SESSION_BUS_ADDRESS", w.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	snapshot, err := statusd.Open(w.Dirs).Snapshot()
	if err != nil || len(snapshot.Sessions) != 20 {
		b.Fatalf("%d sessions are listed: %v", len(snapshot.Sessions), err)
	}
	var jumps, looks []time.Duration
	for b.Loop() {
		for _, session := range snapshot.Sessions {
			jumps = append(jumps, timeRun(b, w.Command("agentlight", "jump", session.ID)))
			start := time.Now()
			if !new(terminal.Survey).Look(b.Context(), terminal.Target{Process: session.Process, IDs: session.Pane, Folder: session.Cwd}).Looking {
				b.Fatalf("%s is not in view after a jump", session.ID)
			}
			looks = append(looks, time.Since(start))
		}
	}
	reportTime(b, quantile(jumps, 0.5), "jump")
	reportTime(b, quantile(looks, 0.5), "looking")
}
