package agentlogs

import (
	"encoding/json"
	"testing"
	"time"

	"agentlight/hooks"
	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/proc/proctest"
)

func TestAHiddenEnvironmentIsUnknownNotUnset(t *testing.T) {
	asked := time.Now()
	const runner, shell = 10, 11
	for name, c := range map[string]struct {
		agent, line string
		below       map[string]string // the variables of a readable grandchild
		busySibling bool
		approved    bool
	}{
		"Codex's command":               {agent: "codex", line: "make", approved: true},
		"our hook under Codex":          {agent: "codex", line: paths.HookName() + " codex PreToolUse"},
		"a runner with another turn":    {agent: "codex", line: "make", busySibling: true},
		"a grandchild of this thread":   {agent: "codex", below: map[string]string{"PATH": "/bin", "CODEX_THREAD_ID": "s"}, busySibling: true, approved: true},
		"a grandchild of another":       {agent: "codex", below: map[string]string{"PATH": "/bin", "CODEX_THREAD_ID": "other"}},
		"Gemini's command":              {agent: "gemini", line: "shopt -u promptvars nullglob; make", approved: true},
		"the user's own hook in Gemini": {agent: "gemini", line: "say hello"},
	} {
		t.Run(name, func(t *testing.T) {
			table := proctest.Table{
				runner: {Name: c.agent, Started: asked.Add(-time.Hour)},
				shell:  {Parent: runner, Args: []string{"zsh", "-c", c.line}, EnvHidden: true, Started: asked.Add(time.Second)},
			}
			if c.below != nil {
				table[shell+1] = proctest.Process{Parent: shell, Env: c.below}
			}
			store := hooks.NewStore(paths.Under(t.TempDir()))
			if c.busySibling {
				other := hooks.Record{Version: 1, Agent: c.agent, Session: "other", Runner: table.ID(runner), Turn: hooks.Turn{Active: 1}}
				data, _ := json.Marshal(other)
				if err := files.Write(store.Path(other.ID()), data, files.WriteOptions{}); err != nil {
					t.Fatal(err)
				}
			}
			tool := map[string]string{"codex": "Bash", "gemini": "run_shell_command"}[c.agent]
			record := hooks.Record{Agent: c.agent, Session: "s", Process: table.ID(runner), Requests: []hooks.Request{{ID: "q", Tool: tool, At: hooks.MillisOf(asked)}}}
			seen := For(c.agent).NewReader(World{Processes: table, Records: store}).Read(record, asked.Add(2*time.Second))
			if _, approved := seen.Settled["q"]; approved != c.approved {
				t.Errorf("approved is %t", approved)
			}
		})
	}
}
