package hookinstaller

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentlight/hookinstaller/internal/hookconfig"
	"agentlight/internal/paths"
	"agentlight/internal/subprocess"
	"agentlight/internal/text"
)

const dryRunWait = 20 * time.Second

// dryRun runs the stored command of the agent's first event. A guarded line
// succeeds whatever happens, so the proof is the record that it writes. To keep
// that out of the list, the line runs a link to the hook in a subfolder, which
// has a state folder of its own.
func (in *Installer) dryRun(ctx context.Context, t target, entries []hookconfig.Entry) error {
	first := t.Events[0]
	i := slices.IndexFunc(entries, func(e hookconfig.Entry) bool { return e.Event == first.Event || e.Event == hookconfig.PluginEvent })
	if i < 0 {
		return fmt.Errorf("there is none for %s", first.Event)
	}
	if _, err := os.Stat(in.dirs.Hook()); err != nil {
		return errors.New("the hook is gone")
	}
	scratch, err := os.MkdirTemp(filepath.Dir(in.dirs.Hook()), ".agentlight-*.tmp")
	if err != nil {
		return err
	}
	defer func() { _ = removeTree(scratch) }()
	link := filepath.Join(scratch, paths.HookName())
	if err := errors.Join(linkOrCopy(in.dirs.Hook(), link), os.WriteFile(paths.StatePointer(link), []byte(scratch), 0o600)); err != nil {
		return err
	}
	words, line := []string{link, t.Name, first.Event}, ""
	if shell, ok := t.Shell(in.env); ok {
		line = shell.Nested(entries[i].Command, filepath.Base(scratch))
		words = shell.Words(line)
	}
	ctx, cancel := context.WithTimeout(ctx, dryRunWait)
	defer cancel()
	out, err := in.withSample(subprocess.Brief(ctx, words[0], words[1:]...), t, line).CombinedOutput()
	if err := checkAnswer(out, err, first.Answer); err != nil {
		return err
	}
	if records, _ := os.ReadDir(paths.Under(scratch).Sessions()); len(records) == 0 {
		return errors.New("the hook recorded nothing; it may be damaged, or on a disk that runs no programs")
	}
	return nil
}

// withSample readies a command to run the line for an agent's first event.
func (in *Installer) withSample(cmd *exec.Cmd, t target, line string) *exec.Cmd {
	cmd.Dir, cmd.Stdin = filepath.Dir(t.config), bytes.NewReader(t.Sample)
	cmd.Env = append(cmd.Environ(), "HOME="+in.env.Home, hookconfig.LineVariable+"="+line)
	return cmd
}

func checkAnswer(out []byte, ended error, want string) error {
	if answer := strings.TrimSpace(string(out)); ended != nil || answer != want {
		return fmt.Errorf("it printed %q and ended with %w", text.Clean(answer, 200), cmp.Or(ended, errors.New("exit status 0")))
	}
	return nil
}

func linkOrCopy(from, to string) error {
	if os.Link(from, to) == nil {
		return nil
	}
	program, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, program, 0o700)
}
