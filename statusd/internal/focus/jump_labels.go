package focus

import (
	"context"
	"sync"
	"time"

	"agentlight/internal/proc"
	"agentlight/internal/terminal"
)

const (
	labelLife  = 5 * time.Second
	labelLimit = time.Second
)

// Labels says where processes run. It keeps its answers for a few seconds, so a
// list can ask on every redraw. The zero value is ready for any goroutine.
type Labels struct {
	mu     sync.Mutex
	since  time.Time
	survey terminal.Survey
	known  map[proc.ID]string
}

// Of returns the label of the target's pane, or "".
func (l *Labels) Of(t terminal.Target) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.since) > labelLife {
		l.since, l.survey, l.known = time.Now(), terminal.Survey{}, map[proc.ID]string{}
	}
	label, ok := l.known[t.Process]
	if !ok {
		ctx, cancel := context.WithTimeout(context.Background(), labelLimit)
		defer cancel()
		label = l.survey.Label(ctx, t)
		l.known[t.Process] = label
	}
	return label
}
