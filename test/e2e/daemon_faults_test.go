//go:build e2e

package e2e

import (
	"encoding/json"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentlight/internal/status"
	"agentlight/test/rig"
)

func TestDaemonKilledAtAnyMomentLeavesWholeFilesAndTheRightLight(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	session, random := w.StandIn("api"), rand.New(rand.NewPCG(3, 4))
	for round := range 30 {
		daemon := w.Start("agentlight", "daemon")
		if round%2 == 0 { // the others may meet it while it starts
			w.Until("the daemon runs", func() bool { return strings.Contains(daemon.Output(), "is running") })
		}
		session.Send("UserPromptSubmit", "Stop", "UserPromptSubmit", "PreToolUse", "PermissionRequest")
		time.Sleep(time.Duration(random.IntN(150)) * time.Millisecond)
		if !daemon.Running() {
			t.Fatalf("round %d: the daemon did not start: %s", round, daemon.Output())
		}
		daemon.Kill()
		if row := w.Row(session.ID); row.State != status.AwaitingInput {
			t.Fatalf("round %d: %+v", round, row)
		}
		_ = filepath.WalkDir(w.Dirs.State, func(path string, _ fs.DirEntry, _ error) error {
			if data, _ := os.ReadFile(path); strings.HasSuffix(path, ".damaged") || strings.HasSuffix(path, ".json") && !json.Valid(data) {
				t.Fatalf("round %d: %s is %q", round, path, data)
			}
			return nil
		})
	}
}

func TestDaemonGoesOnThroughAFullDisk(t *testing.T) {
	t.Parallel()
	out := installOnOwnDisk(t, `
		await() { n=0; until "$@"; do n=$((n+1)); test $n -lt 600; sleep 0.1; done; }
		inbox_has() { grep -q "$1" .local/state/agentlight/inbox-snapshot.json 2>/dev/null; }
		agentlight daemon & daemon=$!
		agentlight report awaiting_input --id first; await inbox_has first
		cat /dev/zero >filler 2>/dev/null || true
		agentlight report done --id first
		if agentlight report done --id new; then exit 1; fi
		agentlight status
		rm filler
		agentlight report awaiting_input --id second; await inbox_has second
		kill $daemon; wait $daemon`)
	for _, want := range []string{"no space left on device", "1 done", "is full, so events may be lost"} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}

func TestReadOnlyHomeStillShowsTheStatusAndNamesTheCause(t *testing.T) {
	t.Parallel()
	out := installOnOwnDisk(t, `
		agentlight report awaiting_input --id first
		mount -o remount,ro ~
		echo '{"session_id":"s"}' | agentlight-hook claude Stop
		agentlight status
		if agentlight daemon; then exit 1; fi`)
	for _, want := range []string{"1 needs you", "read-only file system; make it writable"} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}
