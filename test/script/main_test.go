// Package script runs the command-line scenarios in testdata, with the real
// agentlight and agentlight-hook. docs/development/testing.md lists the added commands.
package script

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"agentlight/test/rig/programs"
)

// bin holds the two programs.
var bin string

func TestMain(m *testing.M) { programs.Main(m, &bin, programs.Build) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: setUp, Cmds: commands, Condition: condition})
}

// setUp gives a script its own home, with no way to the caller's desktop or agents.
func setUp(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, "home")
	// Sockets go here, and their paths must be short.
	run, err := os.MkdirTemp("", "run")
	if err != nil {
		return err
	}
	env.Defer(func() { _ = os.RemoveAll(run) })
	for name, value := range map[string]string{
		"BIN":                      bin,
		"PATH":                     bin + string(os.PathListSeparator) + systemPath(),
		"HOME":                     home,
		"USERPROFILE":              home,
		"APPDATA":                  filepath.Join(home, ".config"),
		"LOCALAPPDATA":             filepath.Join(home, ".local", "state"),
		"CONFIG":                   filepath.Join(home, ".config", "agentlight"),
		"STATE":                    filepath.Join(home, ".local", "state", "agentlight"),
		"XDG_RUNTIME_DIR":          run,
		"TMUX_TMPDIR":              run,
		"DBUS_SESSION_BUS_ADDRESS": "unix:path=" + filepath.Join(run, "no-bus"),
		"LANG":                     "C.UTF-8",
		"TZ":                       "UTC",
	} {
		env.Setenv(name, value)
	}
	return os.MkdirAll(home, 0o700)
}

// systemPath leaves out the folders where people install agents.
func systemPath() string {
	if root := os.Getenv("SYSTEMROOT"); root != "" {
		return filepath.Join(root, "System32")
	}
	return "/usr/bin:/bin"
}

// condition adds [root], for scripts that rely on file permissions.
func condition(name string) (bool, error) {
	if name != "root" {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	return os.Geteuid() == 0, nil
}
