package resolve

import (
	"cmp"

	"agentlight/internal/status"
	"agentlight/internal/text"
)

// Context is a session's model, and its window in tokens. A part that is not known is zero.
type Context struct {
	Model        string
	Used, Window int64
}

// describeContext takes each part from the log, which is told of every model call, and else from the hooks.
func describeContext(s *status.Session, logged, hooked Context) {
	s.Model = text.Clean(cmp.Or(logged.Model, hooked.Model), maxName)
	if used, window := cmp.Or(logged.Used, hooked.Used), cmp.Or(logged.Window, hooked.Window); used > 0 && window > 0 {
		s.ContextPercent = new(int(min(100*float64(used)/float64(window), 100) + 0.5))
	}
}
