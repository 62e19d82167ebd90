//go:build bench

package bench

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"agentlight/test/rig"
)

// The aim is no CPU in 30 s and at most 27 MB, for the tray and its children, with answers, a hotkey and the page on.
func BenchmarkTrayAtRest(b *testing.B) {
	w := rig.New(b)
	for range 10 {
		w.Pane().Await(`^\$`)
	}
	w.Set("answers.enabled", "true")
	w.Set("popin.hotkey", "ctrl+alt+a")
	w.Set("web.port", strconv.Itoa(w.FreePort()))
	w.Set("web.enabled", "true")
	process, tray := startTray(w)
	for i := range 20 {
		session := w.StandIn(fmt.Sprint("project-", i))
		session.Send("SessionStart")
		if i%2 == 0 { // a long, quiet tool
			session.Send("UserPromptSubmit", "PreToolUse")
		}
	}
	w.Until("the icon is green", func() bool { return tray.Colour() == rig.Green })
	if listed := len(w.Status().Sessions); listed != 20 {
		b.Fatalf("%d sessions are listed", listed)
	}
	tmux, _ := strconv.Atoi(w.Tmux("display-message", "-p", "#{pid}"))
	awaitQuiet(b, w, process.PID)

	span := sized(30*time.Second, 5*time.Second)
	for b.Loop() {
		trayBefore, tmuxBefore := familyCPU(b, process.PID), processCPU(tmux)
		time.Sleep(span)
		reportTime(b, familyCPU(b, process.PID)-trayBefore, fmt.Sprint("cpu-in-", span))
		reportTime(b, processCPU(tmux)-tmuxBefore, "tmux-server-cpu")
	}
	b.ReportMetric(familyMegabytes(process.PID, "Rss"), "rss-MB")
	b.ReportMetric(familyMegabytes(process.PID, "Pss"), "pss-MB")
	b.ReportMetric(familyMegabytes(process.PID, "Anonymous"), "own-MB") // the rest is the program's file
	b.ReportMetric(float64(len(rig.Family(process.PID))-1), "children")
}

// One event should cost the same at every size, and memory grow no more than linearly.
// The CPU time leaves out the pop-in's process, which draws frames and not events.
func BenchmarkOneEventAmongMany(b *testing.B) {
	for _, sessions := range sized([]int{100, 1000, 10000}, []int{100, 1000}) {
		b.Run(fmt.Sprint(sessions), func(b *testing.B) {
			w := rig.New(b)
			newCrowd(b, w, sessions-1)
			session := w.StandIn("api")
			session.Send("UserPromptSubmit")
			process, tray := startTray(w)
			w.Until("the icon is green", func() bool { return tray.Colour() == rig.Green })
			if listed := len(w.Status().Sessions); listed != sessions {
				b.Fatalf("%d sessions are listed", listed)
			}
			awaitQuiet(b, w, process.PID)

			changes, before := tray.IconChanges(), processCPU(process.PID)
			var delays []time.Duration
			for b.Loop() {
				// Waiting for each icon keeps the tray from merging events.
				for range sized(75, 25) {
					for _, event := range []string{"Interrupt", "UserPromptSubmit"} {
						delays = append(delays, untilIconChanges(b, session.Hook(event, nil), changes))
					}
				}
			}
			reportTime(b, (processCPU(process.PID)-before)/time.Duration(len(delays)), "tray-cpu")
			reportTime(b, quantile(delays, 0.5), "to-icon")
			awaitQuiet(b, w, process.PID)
			b.ReportMetric(familyMegabytes(process.PID, "Rss"), "rss-MB")
		})
	}
}
