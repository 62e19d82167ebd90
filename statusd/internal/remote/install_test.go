package remote

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// hostIn stands for ssh with a shell in a home of its own. Its input passes through the filter.
func hostIn(t *testing.T, home, uname, filter string) {
	fakeSSH(t, `while [ "$1" != box ]; do shift; done; shift
		[ "$1" != uname ] || { echo Welcome; echo `+uname+`; exit; }
		`+filter+` | HOME=`+home+` sh -c "$*"`)
}

func writeProgram(t *testing.T, path, says string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	} else if err := os.WriteFile(path, []byte("#!/bin/sh\necho "+says+" $1\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestInstallTakesTheHostsArchiveAndAnInterruptedCopyChangesNothing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	home, work := t.TempDir(), t.TempDir()
	uname, processor := "Linux aarch64", "arm64"
	if runtime.GOARCH == processor {
		uname, processor = "Linux x86_64", "amd64"
	}
	for _, name := range programNames {
		writeProgram(t, filepath.Join(home, ".local/bin", name), "old")
		writeProgram(t, filepath.Join(work, "a/bin", name), "new")
	}
	archive := filepath.Join(work, "agentlight-1.0-linux-"+processor+".tar.gz")
	if out, err := exec.CommandContext(t.Context(), "tar", "-C", work, "-czf", archive, "a").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	r, from := Remote{Name: "box", Program: InstalledProgram}, Sources{Archives: []string{"agentlight-1.0-windows-amd64.zip", archive}}
	installed := func() (all string) {
		entries, _ := os.ReadDir(filepath.Join(home, ".local/bin"))
		for _, entry := range entries {
			content, _ := os.ReadFile(filepath.Join(home, ".local/bin", entry.Name()))
			all += entry.Name() + "=" + strings.Fields(string(content) + " . . folder")[2] + " "
		}
		return all
	}

	for _, bytes := range []string{"0", "520", "1024", "2048"} { // the last two end between entries
		hostIn(t, home, uname, "head -c "+bytes)
		if _, err := r.Install(t.Context(), from); err == nil || installed() != "agentlight=old agentlight-hook=old " {
			t.Errorf("after %s bytes: %v, and there is %s", bytes, err, installed())
		}
	}
	hostIn(t, home, uname, "cat")
	if _, err := r.Install(t.Context(), Sources{}); err == nil || !strings.Contains(err.Error(), "`make dist`, and name it with --archive") {
		t.Errorf("with no archive: %v", err)
	}
	if report, err := r.Install(t.Context(), from); err != nil || report != "new install" || installed() != "agentlight=new agentlight-hook=new " {
		t.Errorf("got %q, %v, and there is %s", report, err, installed())
	}
}
