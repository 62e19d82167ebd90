package screenwatch

import (
	"strings"
	"testing"
	"time"

	"agentlight/internal/screenrules"
	"agentlight/internal/status"
)

func TestOnlyWorkThatTheUserAskedForEndsInDone(t *testing.T) {
	const (
		empty, spinning = "ready\n> Ask anything", "busy\n> Ask anything"
		turn            = empty + "|> fix it\n" + spinning + "|> fix it\nFixed.\n" + empty
	)
	for name, c := range map[string]struct {
		screens string
		want    status.State
	}{
		"a spinner before the prompt":      {"busy|" + empty, status.Idle},
		"a spinner above the prompt":       {empty + "|allow?\n> 1. Yes|" + empty + "|" + spinning + "|1 warning\n" + empty, status.Idle},
		"a half-drawn screen at the start": {empty + "|busy|" + empty, status.Idle},
		"a menu at the start":              {empty + "|> 1. Review|" + spinning + "|" + empty, status.Idle},
		"a dialog that is half drawn":      {empty + "|busy\n> 1. Review|" + spinning + "|" + empty, status.Idle},
		"the first turn":                   {"busy|" + turn, status.Done},
		"a prompt on the command line":     {"> fix it\n" + spinning + "|Fixed.\n" + empty, status.Done},
		"a reply that fills the screen":    {turn + "|> more\n" + spinning + "|Long.\n" + empty, status.Done},
		"/clear as it is typed":            {turn + "|ready\n> /cle|" + spinning + "|> /clear\n" + empty, status.Idle},
		"/clear that was pasted":           {turn + "|" + spinning + "|" + empty, status.Idle},
		"a command that is a task":         {turn + "|ready\n> /review|" + spinning + "|Fine.\n" + empty, status.Done},
		"a turn after /clear":              {turn + "|ready\n> /clear|" + turn, status.Done},
		"an agent that marks no input":     {"ready|busy|ready", status.Done},
		"and its spinner at the start":     {"busy|ready", status.Idle},
	} {
		inWorld(t, "", tree("toy"), func(w *world) {
			for screen := range strings.SplitSeq(c.screens, "|") {
				w.show(screen, 2*time.Second)
			}
			if w.last.State != c.want {
				t.Errorf("%s: %v", name, w.history)
			}
		})
	}
}

func TestWorkThatEndsWithoutMovingTheCounterWasInterrupted(t *testing.T) {
	for counts, want := range map[string]status.State{"0 0 0 0 0 0 9": status.Done, "0 0 0 0 0 9 9": status.Done, "0 0 0 0 0 0 0": status.Idle, "0 9 9 9 9 9 9": status.Idle} {
		var turn turn
		now := time.Unix(1e9, 0)
		fields := strings.Fields(counts)
		for i, count := range append(fields, fields[6], fields[6]) {
			state := screenrules.Working
			if i == 0 || i >= 6 {
				state = screenrules.Idle
			}
			now = now.Add(400 * time.Millisecond)
			turn.see(now, sample{Finding: screenrules.Finding{State: state, Rule: "any", Counter: count}, atPrompt: true})
		}
		if turn.state != want {
			t.Errorf("the counts %s end in %s", counts, turn.state)
		}
	}
}
