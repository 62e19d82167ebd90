package screenwatch

import (
	"testing"
	"time"

	"agentlight/internal/screenrules"
)

func TestOnlyASpinnerThatTurnsIsMoving(t *testing.T) {
	var m motion
	now := time.Unix(1e9, 0)
	look := func(text string) (moving bool, again time.Time) {
		now = now.Add(time.Second)
		again = m.see(now, text != "ready", screenrules.Screen{Text: text})
		moving, _ = m.at(now, true)
		return moving, again
	}
	for i, step := range []struct {
		text   string
		moving bool
	}{{"ready", false}, {"busy |", false}, {"busy |", false}, {"busy /", true}, {"ready", true}, {"busy -", true}, {"busy -", false}} {
		if moving, again := look(step.text); moving != step.moving || again.IsZero() == moving {
			t.Errorf("look %d: moving is %v, and the next look is at %v", i, moving, again)
		}
	}
}
