//go:build linux

// Package rig runs agentlight against real agents, terminals and desktops,
// each test in a World of its own. test/e2e/rig_test.go shows the use.
package rig

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentlight/test/rig/programs"
)

// Variables that the person who runs the tests may set.
const (
	agentsVariable = "AGENTLIGHT_TEST_AGENTS"      // the folder that .ci/install-agents fills
	shotsVariable  = "AGENTLIGHT_TEST_SCREENSHOTS" // keeps screenshots in this folder
)

// Variables by which the test binary talks to its own copies.
const (
	stageVariable = "RIG_STAGE"
	binVariable   = "RIG_BIN"
	worldVariable = "RIG_WORLD"
)

// Main is the whole TestMain of a package that uses the rig. It builds the
// programs, then runs the tests in a copy of the test binary that has a scratch
// environment and, where the system allows, namespaces of its own.
func Main(m *testing.M) {
	var code int
	var err error
	switch os.Getenv(stageVariable) {
	case "tests":
		code = m.Run()
	case "init":
		code, err = runAsInit()
	default:
		code, err = launch()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "rig:", err)
		code = cmp.Or(code, 1)
	}
	os.Exit(code)
}

// Bin is the folder that holds the built agentlight and agentlight-hook.
func Bin() string { return os.Getenv(binVariable) }

func launch() (int, error) {
	root, err := os.MkdirTemp("", "rig")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(root)
	// Some tests run the programs under another account.
	if err := os.Chmod(root, 0o755); err != nil {
		return 0, err
	}
	bin, home := filepath.Join(root, "bin"), filepath.Join(root, "home")
	if err := os.Mkdir(home, 0o700); err != nil {
		return 0, err
	}
	if err := programs.Build(bin); err != nil {
		return 0, err
	}
	env, err := programs.GoEnv()
	if err != nil {
		return 0, err
	}
	cache, _ := os.UserCacheDir()
	agents := cmp.Or(os.Getenv(agentsVariable), filepath.Join(cache, "agentlight-rig"))
	env = append(env, binVariable+"="+bin, "HOME="+home, "TMPDIR="+root, "TMUX_TMPDIR="+home, "LANG=C.UTF-8",
		"XDG_RUNTIME_DIR="+home, "DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(home, "no-bus"),
		"PATH="+bin+":"+filepath.Join(agents, "bin")+":"+filepath.Join(agents, "editors", "bin")+":"+os.Getenv("PATH")+":/usr/sbin:/sbin")
	for _, entry := range os.Environ() {
		if strings.HasPrefix(entry, "CI=") || strings.HasPrefix(entry, "AGENTLIGHT_TEST_") {
			env = append(env, entry)
		}
	}
	return runConfined(env)
}
