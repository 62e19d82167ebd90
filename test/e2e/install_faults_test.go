//go:build e2e

package e2e

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"agentlight/test/rig"
)

const installOriginal = "// mine\r\n{\r\n\t\"theme\": \"dark\"\r\n}"

func TestInstallKilledAtAnyMomentLeavesTheOldConfigOrTheNew(t *testing.T) {
	t.Parallel()
	const config = ".gemini/settings.json"
	w := rig.New(t)
	w.WriteFile(config, installOriginal)
	began := time.Now()
	w.Run("agentlight", "install", "gemini")
	span, installed := time.Since(began), w.ReadFile(config)
	w.Run("agentlight", "uninstall")

	random := rand.New(rand.NewPCG(1, 2))
	kill := func(args ...string) {
		cmd := w.Command("agentlight", args...)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(random.Float64() * float64(span)))
		_ = cmd.Process.Kill()
		// The moments home in on the run's length, however loaded the machine is.
		if cmd.Wait() == nil {
			span -= span / 5
		} else {
			span += span / 10
		}
		if got := w.ReadFile(config); got != installOriginal && got != installed {
			t.Fatalf("killing %s left %q", args[0], got)
		}
	}
	for range 40 {
		kill("install", "gemini")
		kill("uninstall")
		w.Run("agentlight", "uninstall")
		left, _ := os.ReadDir(w.Path(".gemini"))
		if got := w.ReadFile(config); got != installOriginal || len(left) != 1 {
			t.Fatalf("the next uninstall left %v and %q", left, got)
		}
	}
}

// installOnOwnDisk runs a script whose home is an 8 MiB file system with a config in it.
func installOnOwnDisk(t *testing.T, script string) string {
	rig.Need(t, "unshare")
	w := rig.New(t)
	confined := []string{"--user", "--map-root-user", "--mount", "sh", "-ec"}
	if _, err := w.Try("unshare", append(confined, `mount -t tmpfs none ~`)...); err != nil {
		t.Skip("this system allows no mounts of one's own:", err)
	}
	w.Setenv("ORIGINAL", w.WriteFile(w.Root+"/original", installOriginal))
	return w.Run("unshare", append(confined, `exec 2>&1; mount -t tmpfs -o size=8m none ~; cd; mkdir .gemini
		config=.gemini/settings.json; cp "$ORIGINAL" $config; `+script)...)
}

func TestInstallOnAFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	// With each further page that is free, the install gets one write further.
	out := installOnOwnDisk(t, `
		fill() { cat /dev/zero >filler 2>/dev/null || true; }
		fill; if agentlight install gemini; then exit 1; fi
		test "$(find . -type f | wc -l)" = 2
		rm filler; agentlight install cursor; fill
		until agentlight install gemini; do
			cmp "$ORIGINAL" $config; test "$(ls -A .gemini)" = settings.json
			truncate -s -4096 filler
		done
		fill; agentlight uninstall gemini || grep -q agentlight-hook $config
		rm filler; agentlight uninstall; cmp "$ORIGINAL" $config`)
	for _, want := range []string{"no space left on device; the config was not changed", "~/.gemini/settings.json: no space left", "added"} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}

func TestInstallInAReadOnlyHomeSaysSo(t *testing.T) {
	t.Parallel()
	out := installOnOwnDisk(t, `
		mount -o remount,ro,bind ~
		agentlight install gemini --dry-run >/dev/null
		agentlight uninstall
		for command in "install gemini" "autostart on"; do agentlight $command || echo "status $?"; done
		cmp "$ORIGINAL" $config`)
	if strings.Count(out, "read-only file system") != 2 || strings.Count(out, "status 1") != 2 {
		t.Errorf("got:\n%s", out)
	}
}
