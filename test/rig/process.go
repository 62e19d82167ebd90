//go:build linux

package rig

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Command prepares a command with the world's environment, in its project folder.
func (w *World) Command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Dir = slices.Clone(w.env), w.Project
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// Try runs a command and returns its stdout. The error quotes its stderr.
func (w *World) Try(name string, args ...string) (string, error) {
	return output(w.Command(name, args...))
}

// Run runs a command that must succeed, and returns its stdout.
func (w *World) Run(name string, args ...string) string {
	w.t.Helper()
	out, err := w.Try(name, args...)
	if err != nil {
		w.t.Fatalf("%v\n%s", err, out)
	}
	return out
}

func output(cmd *exec.Cmd) (string, error) {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Start()
	if err == nil {
		hung := time.AfterFunc(3*Patience, func() { _ = cmd.Process.Kill() })
		err = cmd.Wait()
		hung.Stop()
	}
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", strings.Join(cmd.Args, " "), err, stderr.String())
	}
	return stdout.String(), err
}

// Process is a command in the background, in a session of its own.
type Process struct {
	PID int

	name  string
	log   string
	cmd   *exec.Cmd
	ended chan struct{}
}

// Start runs a command in the background until it is stopped or the test ends.
func (w *World) Start(name string, args ...string) *Process {
	w.t.Helper()
	return w.StartCommand(w.Command(name, args...))
}

// StartCommand is Start for a Command that the test has adjusted.
func (w *World) StartCommand(cmd *exec.Cmd) *Process {
	w.t.Helper()
	log, err := os.CreateTemp(w.Root, "log")
	w.check(err)
	defer log.Close()
	if cmd.Stdout == nil {
		cmd.Stdout = log
	}
	if cmd.Stderr == nil {
		cmd.Stderr = log
	}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	}
	cmd.SysProcAttr.Setsid = true
	w.check(cmd.Start())
	p := &Process{PID: cmd.Process.Pid, name: strings.Join(cmd.Args, " "), log: log.Name(), cmd: cmd, ended: make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		close(p.ended)
	}()
	w.processes = append(w.processes, p)
	return p
}

// Output is what the process has printed so far, stdout and stderr together.
func (p *Process) Output() string {
	data, _ := os.ReadFile(p.log)
	return string(data)
}

// Running reports whether the process has not ended yet.
func (p *Process) Running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// ExitCode waits for the end. It gives -1 after a signal or a wait in vain.
func (p *Process) ExitCode() int {
	select {
	case <-p.ended:
		return p.cmd.ProcessState.ExitCode()
	case <-time.After(Patience):
		return -1
	}
}

// Stop asks the process and its group to end, insists if need be, and waits.
func (p *Process) Stop() {
	if !p.Running() {
		return
	}
	_ = syscall.Kill(-p.PID, syscall.SIGTERM)
	select {
	case <-p.ended:
	case <-time.After(10 * time.Second):
		p.Kill()
	}
}

// Kill is kill -9 of the process alone. It waits for the end.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill()
	<-p.ended
}

// killStrays ends what detached itself, such as tmux and Codex's daemon.
func (w *World) killStrays() {
	// A process shows no environment while it is in exec, so one empty look is not enough.
	for deadline, empty := time.Now().Add(Patience), 0; empty < 3 && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		strays := w.Members()
		if empty++; len(strays) > 0 {
			empty = 0
		}
		for _, pid := range strays {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}

// Members lists the live processes that inherited this world's mark.
func (w *World) Members() []int {
	mark := []byte("\x00" + worldVariable + "=" + w.Root + "\x00")
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	var pids []int
	for _, file := range files {
		if env, _ := os.ReadFile(file); bytes.Contains(append([]byte{0}, env...), mark) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return pids
}

// Family lists a process and all its descendants, parents first.
func Family(pid int) []int {
	family := []int{pid}
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, file := range files {
		data, _ := os.ReadFile(file)
		for field := range strings.FieldsSeq(string(data)) {
			child, _ := strconv.Atoi(field)
			family = append(family, Family(child)...)
		}
	}
	return family
}
