package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"agentlight/internal/desktop/login"
	"agentlight/internal/paths"
	"agentlight/internal/retry"
	"agentlight/statusd"
)

// trayStartWait is how long a tray that was started apart may take to come up.
const trayStartWait = 20 * time.Second

// startTrayApart starts the program's tray with no tie to this terminal, and waits until it runs.
func startTrayApart(ctx context.Context, dirs paths.Dirs, program string) error {
	ctx, cancel := context.WithTimeout(ctx, trayStartWait)
	defer cancel()
	process, err := startApart(trayProcess(program))
	if err != nil {
		return fmt.Errorf("the tray did not start: %w", err)
	}
	go func() {
		if process.Wait() != nil {
			cancel()
		}
	}()
	for store := statusd.Open(dirs); !store.Running(); {
		if !retry.Sleep(ctx, 50*time.Millisecond) {
			return errors.New(asStarted("the tray did not start; `agentlight tray` shows why"))
		}
	}
	return nil
}

// trayProcess describes the command that starts the program's tray.
func trayProcess(program string) func() *exec.Cmd {
	return func() *exec.Cmd {
		cmd := exec.Command(program, "tray")
		// macOS files the icon of a program that a terminal started under the terminal's own switch for the menu bar, and keeps it there.
		if inside := login.InsideBundle(program); inside != "" {
			cmd = exec.Command("/usr/bin/open", "-n", filepath.Join(inside, "..", "..", ".."), "--args", "tray")
		}
		if root := os.Getenv("AGENTLIGHT_HOME"); root == "" || filepath.IsAbs(root) {
			cmd.Dir, _ = os.UserHomeDir() // the current folder could not be unmounted while the tray runs in it
		}
		return cmd
	}
}
