package hookinstaller

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"agentlight/hookinstaller/internal/hookconfig"
	"agentlight/internal/paths"
)

// failer is a test or a fuzz target.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// world is an installer in a scratch home, with a text file for its hook.
type world struct {
	*Installer
	t          failer
	home, hook string
	variables  map[string]string
}

func newWorld(t *testing.T) *world { return worldIn(t, t.TempDir()) }

func worldIn(t failer, root string) *world {
	w := &world{t: t, home: filepath.Join(root, "Ann O'Neil"), hook: filepath.Join(root, "hook")}
	w.variables = map[string]string{"PATH": filepath.Join(root, "bin")}
	w.Installer = &Installer{
		dirs:     paths.Dirs{Config: w.path(".config/agentlight"), State: w.path(".local/state/agentlight"), Data: w.path(".local/share/agentlight")},
		env:      hookconfig.Env{OS: "linux", Home: w.home, Getenv: func(name string) string { return w.variables[name] }},
		findHook: func() (string, error) { return w.hook, nil },
	}
	w.check(os.MkdirAll(w.home, 0o700))
	w.write(w.hook, "release 1")
	return w
}

func (w *world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatalf("%v", err)
	}
}

func (w *world) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.home, name)
}

func (w *world) write(name, content string) {
	w.t.Helper()
	w.check(errors.Join(os.MkdirAll(filepath.Dir(w.path(name)), 0o700), os.WriteFile(w.path(name), []byte(content), 0o700)))
}

func (w *world) read(name string) string {
	data, _ := os.ReadFile(w.path(name))
	return string(data)
}

func (w *world) config(agent string) string {
	w.t.Helper()
	t, err := w.target(agent)
	w.check(err)
	return t.config
}

func (w *world) install(agent string) Result {
	w.t.Helper()
	result, err := w.Install(context.Background(), agent, Options{})
	w.check(err)
	return result
}

func (w *world) uninstall(agent string) Result {
	w.t.Helper()
	result, err := w.Uninstall(agent, Options{})
	w.check(err)
	return result
}

func (w *world) events(agent string) string {
	w.t.Helper()
	t, _ := w.target(agent)
	site, err := w.site(t)
	w.check(err)
	var events []string
	for _, entry := range site.Entries {
		events = append(events, entry.Event)
	}
	return strings.Join(events, " ")
}

// tree maps everything in the home to its content.
func (w *world) tree() map[string]string {
	found := map[string]string{}
	w.check(filepath.WalkDir(w.home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil {
			found[strings.TrimPrefix(path, w.home)] = entry.Type().String() + w.read(path)
		}
		return err
	}))
	return found
}

func (w *world) same(got, want any) {
	w.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		w.t.Fatalf("-want +got:\n%s", diff)
	}
}

func (w *world) contains(text string, parts ...string) {
	w.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.t.Fatalf("no %q in:\n%s", part, text)
		}
	}
}

// version puts a claude on PATH that runs script.
func (w *world) version(script string) {
	w.write(filepath.Join(w.variables["PATH"], "claude"), "#!/bin/sh\n"+script+"\n")
}

func needUnix(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs scripts, links or file modes")
	}
}
