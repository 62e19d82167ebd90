package agentlogs

import (
	"slices"
	"time"

	"agentlight/hooks"
	"agentlight/internal/proc"
)

// Under the Agent Client Protocol, oh-my-pi asks the editor about a call with no event and no line in its files.
func init() {
	all = append(all, Signals{Agent: "omp", NewReader: func(w World) Reader { return ompReader{w.Processes} }})
}

type ompReader struct{ processes proc.Table }

func (ompReader) Watch(hooks.Record) []string { return nil }

func (o ompReader) Read(r hooks.Record, _ time.Time) (seen Summary) {
	seen.MissesRequest = len(r.Calls) > 0 && slices.Contains(o.processes.Args(r.Process.PID), "acp")
	seen.MissesCancel = r.Turn.Compacting // a /compact that fails once it has begun sends no event either
	return seen
}
