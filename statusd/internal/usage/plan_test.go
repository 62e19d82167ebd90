package usage

import (
	"testing"
	"time"

	"agentlight/internal/status"
)

func TestDaemonAsksOnlyAfterAnAgentDidSomething(t *testing.T) {
	w, server := cursorWorld(t)
	var plan Plan
	finishes := func(host string) {
		plan.Note([]status.Change{{After: status.Session{Agent: "cursor", Host: host, State: status.Done}}}, w.now)
	}
	// runOut follows the plan until it is at rest.
	runOut := func(requests int, at time.Duration) {
		t.Helper()
		for range 5 {
			if next := plan.Next(); !next.IsZero() {
				w.now = next
				if err := plan.Run(t.Context(), w.Reader); err != nil {
					t.Fatal(err)
				}
			}
		}
		if got := len(server.seen()); got != requests || w.now.Sub(noon) != at || !plan.Next().IsZero() {
			t.Errorf("%d requests by %v, want %d by %v and then rest", got, w.now.Sub(noon), requests, at)
		}
	}
	finishes("box")
	runOut(0, 0)
	finishes("")
	runOut(1, settle)
	finishes("")
	finishes("")
	runOut(2, settle+floor)
}
