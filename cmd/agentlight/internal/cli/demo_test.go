package cli

import (
	"testing"

	"agentlight/internal/proc"
)

func TestTheSessionsBelongToTheOldestProcessInSight(t *testing.T) {
	self, first := proc.ID{PID: 32, Start: 900}, proc.ID{PID: 56, Start: 100}
	running := []proc.Info{{}, {ID: self}, {ID: proc.ID{PID: 60, Start: 100}}, {ID: first}}
	if got := standIn(running, self); got != first {
		t.Errorf("got %v", got)
	}
	if got := standIn(nil, self); got != self {
		t.Errorf("with none in sight, got %v", got)
	}
}
