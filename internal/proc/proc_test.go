package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestChildIsDescribedUntilItEnds(t *testing.T) {
	if os.Getenv("PROC_CHILD") != "" {
		_, _ = os.Stdout.WriteString("!")
		_, _ = os.Stdin.Read(make([]byte, 1))
		return
	}
	self, _ := os.Executable()
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	child := exec.Command(self, "-test.run=TestChildIsDescribed", "two words")
	child.Dir, child.Env = dir, append(os.Environ(), "PROC_CHILD=a=b")
	input, _ := child.StdinPipe()
	output, _ := child.StdoutPipe()
	before := time.Now()
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = output.Read(make([]byte, 1))
	pid := child.Process.Pid
	info, err := Stat(pid)
	if err != nil || info.Parent != os.Getpid() || Lineage(pid)[1].ID != Self() {
		t.Errorf("info %+v, %v", info, err)
	}
	if started := StartedAt(info.ID); started.Before(before.Add(-time.Second)) || started.After(time.Now().Add(time.Second)) {
		t.Errorf("started at %v, not after %v", started, before)
	}
	if !slices.Equal(Args(pid), child.Args) || Cwd(pid) != dir || Getenv(pid)("PROC_CHILD") != "a=b" {
		t.Errorf("args %q, cwd %q, variable %q", Args(pid), Cwd(pid), Getenv(pid)("PROC_CHILD"))
	}
	for name, list := range map[string][]Info{"All": All(), "Descendants": Descendants(os.Getpid())} {
		if !slices.ContainsFunc(list, func(i Info) bool { return i.ID == info.ID }) {
			t.Errorf("%s lacks the child", name)
		}
	}
	if !Alive(info.ID) || Alive(ID{PID: pid, Start: info.Start + 1}) {
		t.Error("the start time does not tell the process from another with its pid")
	}
	if _, _ = input.Close(), child.Wait(); Alive(info.ID) {
		t.Error("alive after its end")
	}
}
