//go:build unix

package subprocess

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

func TestAllThatAProgramStartedEndsWhenItsCallerIsKilled(t *testing.T) {
	if os.Getenv("BE_THE_CALLER") != "" {
		// It waits until the shell that guards it has been started as well.
		cmd := Shell(t.Context(), `until [ "$(ps -A -o ppid= | grep -cw $PPID)" -ge 2 ]; do :; done; echo ready; sleep 600; true`)
		cmd.Stdout = os.Stdout
		t.Fatal(Run(cmd))
	}
	caller := exec.Command(os.Args[0], "-test.run="+t.Name())
	caller.Env = append(os.Environ(), "BE_THE_CALLER=1")
	out, _ := caller.StdoutPipe()
	if err := caller.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = caller.Process.Kill(), caller.Wait() }()
	_ = out.(*os.File).SetDeadline(time.Now().Add(time.Minute))
	if line, err := bufio.NewReader(out).ReadString('\n'); line != "ready\n" {
		t.Fatalf("got %q, %v", line, err)
	}
	_ = caller.Process.Kill()
	if _, err := io.ReadAll(out); err != nil {
		t.Errorf("a process still holds the output: %v", err)
	}
}
