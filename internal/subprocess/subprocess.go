// Package subprocess calls other programs and local sockets within limits of time and
// size. A program that it starts can neither prompt the user nor open a window.
package subprocess

import (
	"context"
	"os"
	"os/exec"
	"time"
)

// Brief is exec.CommandContext for a short call. It opens no console, which
// would flash up and take the focus, and it cannot outstay ctx.
func Brief(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.WaitDelay = time.Second // a grandchild, or a tmux server, may hold the pipes open
	cmd.SysProcAttr = withoutConsole()
	return cmd
}

// Command is Brief for a program that might ask for a password, or start others.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := Brief(ctx, name, args...)
	// A jump host's ssh does not inherit BatchMode, and would open a password dialog.
	cmd.Env = append(os.Environ(), "SSH_ASKPASS_REQUIRE=never", "SSH_ASKPASS=")
	detach(cmd)
	return cmd
}

// Run is cmd.Run for a Command. Should this process be killed meanwhile, the
// program ends too, with all that it has started.
func Run(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	untie, err := tie(cmd.Process.Pid)
	if err != nil {
		_, _ = cmd.Cancel(), cmd.Wait()
		return err
	}
	defer untie()
	return cmd.Wait()
}

// Tail is a writer that keeps only the last Limit bytes.
type Tail struct {
	Limit    int
	Overflow func() // may be nil; called whenever bytes are dropped
	kept     []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p...)
	if over := len(t.kept) - t.Limit; over > 0 {
		t.kept = t.kept[:copy(t.kept, t.kept[over:])]
		if t.Overflow != nil {
			t.Overflow()
		}
	}
	return len(p), nil
}

func (t *Tail) String() string { return string(t.kept) }
