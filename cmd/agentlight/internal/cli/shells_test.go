package cli

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// Real shells run the snippets in test/e2e.

func TestShellIsKnownByItsProgram(t *testing.T) {
	for program, want := range map[string]string{
		"/usr/bin/zsh-5.9": "zsh", `C:\Program Files\PowerShell\7\PWSH.EXE`: "powershell", "nu": "nushell",
		"/opt/bash/dash": "", "numactl": "", "": "",
	} {
		if shell, known := findShell(program); shell.Name != want || known != (want != "") {
			t.Errorf("%q is %q", program, shell.Name)
		}
	}
}

func TestArgumentsNameAShellOrAreTheUsualOnes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the usual shell is whichever is installed")
	}
	t.Setenv("PATH", t.TempDir())
	for _, c := range []struct{ usual, args, want string }{
		{"/bin/zsh", "", "/bin/zsh"},
		{"", "", "/bin/sh"},
		{"/usr/bin/agentlight", "", "/bin/sh"},
		{"/bin/zsh", "-- -l", "/bin/zsh -l"},
		{"/bin/zsh", "script.sh", "/bin/zsh script.sh"},
		{"/bin/zsh", "/opt/fish -l", "/opt/fish -l"},
		{"/bin/zsh", "dash", "dash"},
		{"/bin/zsh", "nushell", "nu"},
	} {
		t.Setenv("SHELL", c.usual)
		if got := shellCommandLine(strings.Fields(c.args)); !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestMarksComeLastInAFolderThatIsThrownAway(t *testing.T) {
	for _, shell := range shells {
		launch, err := shell.Prepare(fstest.MapFS{shell.snippet: {Data: []byte("the marks\n")}})
		if err != nil {
			t.Fatal(err)
		}
		files, _ := os.ReadDir(launch.folder)
		if !slices.ContainsFunc(files, func(file os.DirEntry) bool {
			data, _ := os.ReadFile(filepath.Join(launch.folder, file.Name()))
			return strings.HasSuffix(string(data), "the marks\n")
		}) || !strings.Contains(strings.Join(append(launch.Args, launch.Env...), " "), launch.folder) {
			t.Errorf("%s would not load its marks: %+v", shell.Name, launch)
		}
		launch.Remove()
		if _, err := os.Stat(launch.folder); !os.IsNotExist(err) {
			t.Errorf("%s: after Remove: %v", shell.Name, err)
		}
	}
}
