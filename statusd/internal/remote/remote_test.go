package remote

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"agentlight/internal/paths"
	"agentlight/statusd/internal/evidence"
)

func TestNameCannotActAsAnOptionOrAShellWord(t *testing.T) {
	for _, name := range []string{"box", "dev@box.example", "ssh://dev@box:2222", "fe80::1%eth0", "büro_1"} {
		r := Remote{Name: name}
		args := r.command(t.Context(), false, linkArguments).Args
		if i := slices.Index(args, "--"); r.Check() != nil || args[i+1] != name || !slices.Contains(args[:i], "BatchMode=yes") {
			t.Errorf("%q: %v, %q", name, r.Check(), args)
		}
	}
	for _, r := range []Remote{
		{}, {Name: "-V"}, {Name: "dev@-V"}, {Name: "ssh://-V"}, {Name: "a b"}, {Name: "a;b"}, {Name: "$(a)"}, {Name: "a\nb"}, {Name: strings.Repeat("a", 101)},
		{Name: "box", Program: "a;b"}, {Name: "box", Program: "-V"}, {Name: "box", Command: " "}, {Name: "box", Command: "a", Program: "b"},
	} {
		if r.Check() == nil {
			t.Errorf("%+v was accepted", r)
		}
	}
}

func TestListKeepsVersion1AndNeverOverwritesWhatItCannotRead(t *testing.T) {
	dirs := paths.Under(t.TempDir())
	write := func(content string) {
		if err := os.WriteFile(Path(dirs), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(`{"version":1,"remotes":[{"name":"box","program":"~/bin/agentlight"},{"name":"dev","command":"feed","colour":"red"}]}`)
	if got, err := Load(dirs); err != nil || !slices.Equal(got, []Remote{{Name: "box", Program: "~/bin/agentlight"}, {Name: "dev", Command: "feed"}}) {
		t.Errorf("Load = %+v, %v", got, err)
	}
	for _, content := range []string{`{"version":2,"remotes":[]}`, `{"version":1,"remotes":[{"name":"box"},]}`} {
		write(content)
		err := Add(dirs, Remote{Name: "new"})
		if data, _ := os.ReadFile(Path(dirs)); err == nil || string(data) != content {
			t.Errorf("Add = %v, and the file is now %s", err, data)
		}
	}
}

// fakeSSH puts a script in the place of ssh, so that no test leaves this machine.
func fakeSSH(t *testing.T, script string) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	if err := os.WriteFile(filepath.Join(dir, "ssh"), []byte("#!/bin/sh\nPATH=/usr/bin:/bin\n"+script+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
}

func TestFailureNamesTheNextStep(t *testing.T) {
	for script, want := range map[string]string{
		"echo 'sh: agentlight: not found' >&2; exit 127":                             "agentlight is not installed on box",
		"echo \"'agentlight' is not recognized as an internal command\" >&2; exit 1": "agentlight is not installed on box",
		"echo 'Host key verification failed.' >&2; exit 255":                         "run `ssh box` once",
		"echo 'dev@box: Permission denied (publickey).' >&2; exit 255":               "ssh-agent",
		`printf 'banner\nssh: \033No route to host\r\n' >&2; exit 255`:               "ssh: No route to host",
		"echo hello": "ended without a status",
	} {
		fakeSSH(t, script)
		if _, err := (Remote{Name: "box"}).Probe(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", script, err)
		}
	}
}

func TestHostThatNeedsAPasswordIsReachedThroughTheUsersMasterConnection(t *testing.T) {
	fakeSSH(t, `case "$*" in *ControlPath=none*) echo 'Permission denied (password).' >&2; exit 255; esac
		echo '`+document(`{"id":"a","state":"idle"}`)+`'; sleep 600`)
	if count, err := (Remote{Name: "box"}).Probe(t.Context()); count != 1 || err != nil {
		t.Errorf("Probe = %d, %v", count, err)
	}
}

func TestLostHostHasNoSessionsUntilItReturns(t *testing.T) {
	line := "echo '" + document(`{"id":"a","state":"thinking"}`) + "'\n"
	fakeSSH(t, line+line)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var got []string
	Remote{Name: "box"}.Follow(ctx, new(Links), func() {}, func(news evidence.HostReport) {
		if got = append(got, news.Host.Problem+strings.Repeat("row", len(news.Sessions))); len(got) == 3 {
			cancel()
		}
	})
	if want := []string{"row", "the connection ended", "row"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRetriesSlowDown(t *testing.T) {
	got := []time.Duration{retryAfter(0, false), retryAfter(3, false), retryAfter(500, false), retryAfter(1, true), retryAfter(500, true)}
	if want := []time.Duration{time.Second, 8 * time.Second, time.Minute, 16 * time.Second, 15 * time.Minute}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
