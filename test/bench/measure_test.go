//go:build bench

package bench

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"agentlight/internal/proc"
	"agentlight/test/rig"
)

// sized picks the full size, or the small one under -short.
func sized[T any](full, short T) T {
	if testing.Short() {
		return short
	}
	return full
}

func quantile[T cmp.Ordered](samples []T, q float64) T {
	return slices.Sorted(slices.Values(samples))[max(0, int(math.Ceil(q*float64(len(samples))))-1)]
}

// reportTime also hides ns/op, which would be the time of a whole round.
func reportTime(b *testing.B, d time.Duration, what string) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(d)/float64(time.Millisecond), what+"-ms")
}

// timeRun is the time from a command's start to its exit.
func timeRun(b *testing.B, cmd *exec.Cmd) time.Duration {
	b.Helper()
	start := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatal(err)
	}
	return time.Since(start)
}

// familyCPU is the time used so far by a process and all its children, living or reaped.
func familyCPU(b *testing.B, pid int) (used time.Duration) {
	for _, member := range rig.Family(pid) {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", member))
		if err != nil {
			continue // it has just ended, and its parent's figure has it
		}
		used += processCPU(member)
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		for _, reaped := range fields[13:15] { // cutime and cstime
			ticks, _ := strconv.Atoi(reaped)
			used += time.Duration(ticks) * 10 * time.Millisecond
		}
	}
	if used == 0 {
		b.Fatalf("process %d is not running", pid)
	}
	return used
}

// processCPU reads the clock that clock_getcpuclockid(3) names, which counts nanoseconds.
func processCPU(pid int) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(int32(^pid<<3|2), &now)
	return time.Duration(now.Nano())
}

// familyMegabytes sums a field of smaps_rollup, Rss or Pss, over a process and its children.
func familyMegabytes(pid int, field string) (sum float64) {
	for _, member := range rig.Family(pid) {
		rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", member))
		_, rest, _ := strings.Cut(string(rollup), "\n"+field+":")
		var kilobytes float64
		_, _ = fmt.Sscan(rest, &kilobytes)
		sum += kilobytes / 1024
	}
	return sum
}

// awaitQuiet waits until the tray has done what it had to do, and its pop-in has left.
func awaitQuiet(b *testing.B, w *rig.World, pid int) {
	w.Until("the tray is quiet", func() bool {
		before := familyCPU(b, pid)
		time.Sleep(time.Second)
		return familyCPU(b, pid)-before < 10*time.Millisecond &&
			!slices.ContainsFunc(rig.Family(pid), func(pid int) bool { return slices.Contains(proc.Args(pid), "pop-in") })
	})
}
