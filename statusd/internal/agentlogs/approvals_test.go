package agentlogs

import (
	"maps"
	"slices"
	"strings"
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

// The hooks of parallel calls race, so the oldest request need not be the one whose dialog came first.
func TestAProcessAnswersOneRequestAndGoesWithTheOneThatEnds(t *testing.T) {
	type step struct {
		running        []int
		open, approved string
	}
	const runner, first, second = 10, 11, 12
	for name, steps := range map[string][]step{
		"the guess was right":         {{[]int{first}, "ab", "a"}, {nil, "ab", "a"}, {nil, "b", ""}},
		"the guess was wrong":         {{[]int{first}, "ab", "a"}, {nil, "ab", "a"}, {nil, "a", ""}},
		"another ended unseen":        {{[]int{first}, "abc", "a"}, {[]int{first}, "ac", "a"}},
		"two were mixed up":           {{[]int{first, second}, "ab", "ab"}, {[]int{second}, "a", "a"}},
		"two end at once":             {{[]int{first, second}, "ab", "ab"}, {nil, "b", "b"}},
		"a command outlives its call": {{[]int{first}, "ab", "a"}, {[]int{first}, "b", ""}, {[]int{first}, "b", ""}},
	} {
		asked, table := time.Now(), proctest.Table{}
		reader := For("gemini").NewReader(World{Processes: table})
		for i, s := range steps {
			clear(table)
			maps.Copy(table, proctest.Table{runner: {Args: []string{"node", "gemini"}, Started: asked.Add(-time.Hour)}})
			for _, pid := range s.running {
				maps.Copy(table, proctest.Table{pid: {Parent: runner, Args: []string{"make"}, Started: asked.Add(time.Duration(pid) * time.Second)}})
			}
			record := hooks.Record{Agent: "gemini", Process: table.ID(runner)}
			for _, id := range s.open {
				record.Requests = append(record.Requests, hooks.Request{ID: string(id), Tool: "run_shell_command", At: hooks.MillisOf(asked)})
			}
			settled := reader.Read(record, asked.Add(time.Minute)).Settled
			if got := strings.Join(slices.Sorted(maps.Keys(settled)), ""); got != s.approved {
				t.Errorf("%s: at step %d, %q count as approved, want %q", name, i+1, got, s.approved)
			}
		}
	}
}
