package script

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"agentlight/test/rig/programs"
)

// The programs are built once more, as if the one file were in assets/agents.
func TestAnAgentNeedsNothingButItsDefinition(t *testing.T) {
	from, _ := filepath.Abs("testdata/newagent/agent.json")
	to, _ := filepath.Abs("../../assets/agents/new-comer/agent.json")
	replace, _ := json.Marshal(map[string]any{"Replace": map[string]string{to: from}})
	built := t.TempDir()
	overlay := filepath.Join(built, "overlay.json")
	if err := os.WriteFile(overlay, replace, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := programs.BuildWith(built, "GOFLAGS="+os.Getenv("GOFLAGS")+" -overlay="+overlay); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Dir: "testdata/newagent", Cmds: commands, Setup: func(env *testscript.Env) error {
		err := setUp(env)
		env.Setenv("PATH", built+string(os.PathListSeparator)+systemPath())
		return err
	}})
}
