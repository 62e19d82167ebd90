//go:build bench

package bench

import (
	"fmt"
	"testing"
	"time"

	"agentlight/internal/status"
	"agentlight/test/rig"
)

// addHost links a world of its own through pipes, so that the link has no delay to take off.
func addHost(b *testing.B, w *rig.World, name string) *rig.StandIn {
	host := rig.New(b)
	session := host.StandIn(name)
	session.Send("UserPromptSubmit")
	w.Run("agentlight", "remote", "add", name, "--command", "HOME="+host.Home+" exec agentlight link")
	w.Reaches(name, status.Thinking)
	return session
}

// The aim is under 20 ms.
func BenchmarkRemoteRequestToIcon(b *testing.B) {
	w := rig.New(b)
	_, tray := startTray(w)
	session, changes := addHost(b, w, "box"), tray.IconChanges()
	w.Until("the icon is green", func() bool { return tray.Colour() == rig.Green })
	var delays []time.Duration
	for b.Loop() {
		for range sized(100, 10) {
			delays = append(delays, untilIconChanges(b, session.Hook("PermissionRequest", nil), changes))
			untilIconChanges(b, session.Hook("UserPromptSubmit", nil), changes)
		}
	}
	reportTime(b, quantile(delays, 0.5), "p50")
	reportTime(b, quantile(delays, 0.99), "p99")
}

// The aim is no CPU. The links are the tray's children here, so the first figure is that of both ends.
func BenchmarkTenQuietHosts(b *testing.B) {
	w := rig.New(b)
	process, _ := startTray(w)
	for i := range 10 {
		addHost(b, w, fmt.Sprint("box-", i))
	}
	awaitQuiet(b, w, process.PID)
	span := sized(30*time.Second, 5*time.Second)
	for b.Loop() {
		all, tray := familyCPU(b, process.PID), processCPU(process.PID)
		time.Sleep(span)
		reportTime(b, familyCPU(b, process.PID)-all, fmt.Sprint("cpu-in-", span))
		reportTime(b, processCPU(process.PID)-tray, "tray-cpu")
	}
}
