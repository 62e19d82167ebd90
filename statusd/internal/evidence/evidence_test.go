package evidence

import (
	"os"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentlight/internal/pane"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// A wrapper that was started before an upgrade goes on writing this form.
func TestVersion1EvidenceOpensWhole(t *testing.T) {
	w := NewWriter(paths.Under(t.TempDir()), nil)
	want := File{Version: 1, Writer: proc.ID{PID: 7, Start: 8}, Observation: &resolve.Observation{
		Source: status.FromScreen, Agent: "aider", AgentName: "Aider", Session: "s", Process: proc.ID{PID: 9, Start: 10},
		Cwd: "/api", Pane: pane.IDs{"TMUX_PANE": "%1"}, State: status.AwaitingInput, Kind: status.Question,
		Since: time.Date(2026, 12, 25, 8, 0, 0, 0, time.UTC), RanSeconds: 3, Rule: "r", Why: "w",
	}}
	w.Put("key", File{})
	_ = os.WriteFile(w.path("key"), []byte(`{"version":1,"writer":{"pid":7,"start":8},"sighting":{"source":"screen","agent":"aider",
		"agent_name":"Aider","session":"s","process":{"pid":9,"start":10},"cwd":"/api","pane":{"TMUX_PANE":"%1"},
		"state":"awaiting_input","kind":"question","since":"2026-12-25T08:00:00Z","ran_seconds":3,"rule":"r","why":"w"}}`), 0o600)
	if got, err := Read(w.path("key")); err != nil || !cmp.Equal(got, want) {
		t.Errorf("%v\n%s", err, cmp.Diff(want, got))
	}
}
