// Package programs builds the commands under test.
package programs

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Build compiles agentlight and agentlight-hook into dir, as `make build` does.
func Build(dir string) error { return BuildWith(dir) }

// BuildWith is Build with more variables for the go command.
func BuildWith(dir string, env ...string) error {
	if runtime.GOOS != "darwin" {
		return Compile(dir, "agentlight/cmd/...", append(env, "CGO_ENABLED=0")...)
	}
	if err := Compile(dir, "agentlight/cmd/agentlight", append(env, "CGO_ENABLED=1")...); err != nil {
		return err
	}
	return Compile(dir, "agentlight/cmd/agentlight-hook", append(env, "CGO_ENABLED=0")...)
}

// Main is a TestMain that has build fill a temporary folder, and names that in bin.
func Main(m *testing.M, bin *string, build func(dir string) error) {
	var err error
	*bin, err = os.MkdirTemp("", "agentlight-bin")
	if err == nil {
		defer os.RemoveAll(*bin)
		err = build(*bin)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	m.Run()
}

// Compile builds the main packages that pattern names into dir, with env added
// to Go's environment. The current folder must be inside the module.
func Compile(dir, pattern string, env ...string) error {
	cmd := exec.Command("go", "build", "-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-o", dir+string(filepath.Separator), pattern)
	cmd.Env = append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build %s: %w\n%s", pattern, err, out)
	}
	return nil
}

// GoEnv returns the variables that keep Go's caches and settings under another HOME.
func GoEnv() ([]string, error) {
	names := []string{"GOCACHE", "GOMODCACHE", "GOPATH", "GOENV", "GOFLAGS", "GOTOOLCHAIN"}
	out, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	var env []string
	for i, value := range strings.Split(string(out), "\n")[:len(names)] {
		env = append(env, names[i]+"="+value)
	}
	return env, nil
}
