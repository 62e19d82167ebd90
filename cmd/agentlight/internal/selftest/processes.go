package selftest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"agentlight/internal/desktop"
	"agentlight/internal/files"
	"agentlight/internal/proc"
	"agentlight/internal/subprocess"
)

const markVariable, mark = "AGENTLIGHT_SELFTEST", `a "mark" with é`

func checkProcesses(ctx context.Context, c *Check, folder string) {
	child := startPart(ctx, "idle", func(cmd *exec.Cmd) {
		cmd.Dir, cmd.Args, cmd.Env = folder, append(cmd.Args, mark), append(os.Environ(), markVariable+"="+mark)
	})
	started := time.Now()
	defer child.end()
	err := child.ready()
	info, statErr := proc.Stat(child.pid())
	if err := cmp.Or(err, statErr); err != nil {
		c.report("child", err)
		return
	}
	c.report("parent", expect(info.Parent, os.Getpid()))
	if off := started.Sub(proc.StartedAt(info.ID)); off.Abs() > 3*time.Second {
		err = fmt.Errorf("it is off by %v", off)
	}
	c.report("start", err)
	args := proc.Args(info.PID)
	c.report("arguments", expect(strings.Join(args[min(1, len(args)):], "|"), PartCommand+"|idle|"+mark))
	c.report("folder", expect(files.Same(proc.Cwd(info.PID), folder), true))
	c.report("environment", expect(proc.Getenv(info.PID)(markVariable), mark))
	c.report("terminal", checkTerminal(info.PID))
	found, err := shellsEnvironment(ctx)
	c.measure("a shell's environment", found, err)

	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	time.AfterFunc(100*time.Millisecond, func() { _ = child.orders.Close() })
	c.report("exit", expect(proc.WaitExit(waiting, info.ID) && !proc.Alive(info.ID), true))
}

func checkTerminal(pid int) error {
	if runtime.GOOS == "windows" {
		return desktop.NotAllowed("a console has no name")
	}
	own, err := os.Open("/dev/tty")
	if err != nil {
		return desktop.NotAllowed("selftest was not started in one")
	}
	_ = own.Close()
	info, err := os.Stat(proc.TTY(pid))
	if err != nil {
		return fmt.Errorf("the child's cannot be found: %w", err)
	}
	return expect(info.Mode()&os.ModeCharDevice != 0, true)
}

// shellsEnvironment finds out whether the system hides it. It fails only if that would pass for "unset".
func shellsEnvironment(ctx context.Context) (string, error) {
	if runtime.GOOS == "windows" {
		return "", desktop.NotAllowed("Windows has no sh")
	}
	shell := subprocess.Brief(ctx, "/bin/sh", "-c", "echo; read line")
	shell.Env = append(os.Environ(), markVariable+"="+mark)
	in, inErr := shell.StdinPipe()
	out, outErr := shell.StdoutPipe()
	if err := cmp.Or(inErr, outErr, shell.Start()); err != nil {
		return "", err
	}
	defer func() { _, _ = in.Close(), shell.Wait() }()
	if _, err := out.Read(make([]byte, 1)); err != nil {
		return "", err
	}
	switch pid := shell.Process.Pid; {
	case proc.Getenv(pid)(markVariable) == mark:
		return "readable", nil
	case proc.EnvHidden(pid):
		return "hidden", nil
	}
	return "", errors.New("a variable is missing, though the environment does not seem hidden")
}
