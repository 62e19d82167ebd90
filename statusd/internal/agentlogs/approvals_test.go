package agentlogs

import (
	"testing"
	"time"

	"agentlight/hooks"
	"agentlight/internal/proc/proctest"
)

// A hook lacks its variables between its fork and its exec, and again once it has ended.
func TestOnlyAChildThatRunsItsOwnProgramIsAnApproval(t *testing.T) {
	asked, gemini := time.Now(), []string{"node", "gemini"}
	const runner = 10
	for name, c := range map[string]struct {
		args     []string
		approved bool
	}{
		"a command":            {[]string{"bash", "-c", "make"}, true},
		"a copy of the runner": {gemini, false},
		"one that has ended":   {nil, false},
	} {
		table := proctest.Table{
			runner:     {Args: gemini, Started: asked.Add(-time.Hour)},
			runner + 1: {Parent: runner, Args: c.args, Started: asked.Add(time.Second)},
		}
		record := hooks.Record{Agent: "gemini", Process: table.ID(runner), Requests: []hooks.Request{{ID: "q", Tool: "run_shell_command", At: hooks.MillisOf(asked)}}}
		seen := For("gemini").NewReader(World{Processes: table}).Read(record, asked.Add(2*time.Second))
		if _, approved := seen.Settled["q"]; approved != c.approved {
			t.Errorf("%s: approved is %t", name, approved)
		}
	}
}
