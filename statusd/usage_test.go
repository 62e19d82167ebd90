package statusd

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/paths"
)

func TestWatchUsageLearnsOfAnotherReadersFiguresAndOfSettings(t *testing.T) {
	home := t.TempDir()
	t.Setenv("CODEX_HOME", home)
	t.Setenv("CLAUDE_CONFIG_DIR", home)
	dirs := paths.Under(filepath.Join(home, "agentlight"))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()

	const event = `{"timestamp":"2026-12-25T08:00:00Z","type":"event_msg","payload":{"type":"token_count","rate_limits":{"primary":{"used_percent":22}}}}`
	var counts []int
	var failed error
	err := OpenUsage(dirs).Watch(ctx, func(usage Usage) {
		switch counts = append(counts, len(usage.Meters)); len(counts) {
		case 1:
			sessions := filepath.Join(home, "sessions")
			failed = errors.Join(os.Mkdir(sessions, 0o700), os.WriteFile(filepath.Join(sessions, "rollout-1.jsonl"), []byte(event+"\n"), 0o600))
			OpenUsage(dirs).Read()
		case 2:
			failed = errors.Join(failed, config.Set(dirs, "side_signals", "false"))
		default:
			cancel()
		}
	})
	if err = errors.Join(err, failed); err != nil || !slices.Equal(counts, []int{0, 1, 0}) {
		t.Errorf("shown %v meters, want 0, 1, 0; error %v", counts, err)
	}
}
