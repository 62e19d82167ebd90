//go:build unix

package agents

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// runQueue runs calls of runHook in Node.js, with short time limits and a script
// for the hook. It returns the lines that both have printed to the file "log".
func runQueue(t *testing.T, hook, calls string) []string {
	t.Helper()
	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip("needs Node.js")
	}
	folder := t.TempDir()
	send, _ := plugins.ReadFile("send.js")
	source := strings.NewReplacer("@HOOK@", "./hook", "maxQueued = 256", "maxQueued = 8", "patienceMs = 3000", "patienceMs = 1000", "hungMs = 30000", "hungMs = 2000").Replace(string(send))
	for name, content := range map[string]string{"hook": "#!/bin/sh\n" + hook, "agent.mjs": source + calls} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), node, "agent.mjs")
	cmd.Dir = folder
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	log, _ := os.ReadFile(filepath.Join(folder, "log"))
	return strings.Fields(string(log))
}

func TestABacklogLosesOnlyToolCallsThatAreOver(t *testing.T) {
	got := strings.Join(runQueue(t, `echo $2 >>log`, `
		runHook("a", "open", { call: "long" }, "PID")
		for (let i = 1; i <= 300; i++) {
			runHook("a", "start" + i, { call: "c" + i }, "PID")
			runHook("a", "end" + i, { properties: { part: { callID: "c" + i } } }, "PID")
		}
		for (let i = 0; i < 9; i++) runHook("a", "request", {}, "PID")
		runHook("a", "finish", {}, "PID")`), " ")
	if want := "open " + strings.Repeat("request ", 9) + "finish"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestAHungHookIsPassedAndKilledButOneThatWaitsGetsItsAnswerThrough(t *testing.T) {
	got := runQueue(t, `case $2 in
		hangs) echo $$ >pid; exec sleep 600 ;;
		waits) echo waiting; until [ -s pid ]; do sleep 0.1; done; while kill -0 $(cat pid) 2>/dev/null; do sleep 0.1; done; echo 'text:café' ;;
		*) echo $2 >>log ;;
		esac`, `
		import { appendFile } from "node:fs/promises"
		const agent = setTimeout(() => {}, 60000)
		runHook("a", "waits", {}, "PID", (answer) => appendFile("log", answer).then(() => clearTimeout(agent)))
		runHook("a", "hangs", {}, "PID")
		runHook("a", "finish", {}, "PID")`)
	if strings.Join(got, " ") != "finish text:café" {
		t.Errorf("got %q", got)
	}
}

func TestAHookThatWaitsDoesNotKeepTheAgentFromEnding(t *testing.T) {
	got := runQueue(t, `echo waits >log; echo waiting; while kill -0 $PID 2>/dev/null; do sleep 0.1; done`,
		`runHook("a", "finish", {}, "PID", async () => {})`)
	if strings.Join(got, " ") != "waits" {
		t.Errorf("got %q", got)
	}
}
