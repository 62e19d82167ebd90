//go:build unix

// Package leader is the small process that leads the wrapped command's session.
//
// Were the command to lead it, its process group would count as orphaned, and
// the kernel would discard Ctrl+Z. So the wrapper starts its own binary again
// under Name, and that copy runs the command as a shell runs a job.
//
// The package imports next to nothing, so that its init runs before, and
// instead of, those of the rest of the program.
package leader

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// Name is the leader's argv[0]. Its arguments are the descriptor to report on,
// that of the user's terminal, the command's path, and the command's argv.
const Name = "agentlight-leader"

// A report is a line of one of these words and a number.
const (
	Started = "started" // the pid
	Failed  = "failed"  // the errno
	Stopped = "stopped" // the signal
	Exited  = "exited"  // the wait status
)

func init() {
	if len(os.Args) > 4 && os.Args[0] == Name {
		reports, _ := strconv.Atoi(os.Args[1])
		outer, _ := strconv.Atoi(os.Args[2])
		lead(reports, outer, os.Args[3], os.Args[4:])
		syscall.Exit(0)
	}
}

// Execute calls start as execvp would: a script without a #! line goes to sh.
func Execute(path string, args []string, start func(path string, args []string) error) error {
	err := start(path, args)
	if errors.Is(err, unix.ENOEXEC) {
		err = start("/bin/sh", append([]string{"sh", "--", path}, args[1:]...))
	}
	return err
}

// Catch relays those of the signals that are not ignored. One that is, as under
// nohup, stays so for the command.
func Catch(to chan<- os.Signal, signals ...os.Signal) {
	for _, s := range signals {
		if !signal.Ignored(s) {
			signal.Notify(to, s)
		}
	}
}

func lead(reports, outer int, path string, args []string) {
	unix.CloseOnExec(reports)
	unix.CloseOnExec(outer)
	report := func(word string, n int) { _, _ = unix.Write(reports, fmt.Appendf(nil, "%s %d\n", word, n)) }
	usual, _ := GetMode(unix.Stdin) // the wrapper copied the user's modes here

	hangUp := make(chan os.Signal, 1)
	Catch(hangUp, unix.SIGHUP)
	Catch(make(chan os.Signal, 1), unix.SIGINT, unix.SIGQUIT, unix.SIGTERM)

	var pid int
	err := Execute(path, args, func(path string, args []string) (err error) {
		pid, err = syscall.ForkExec(path, args, &syscall.ProcAttr{
			Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Foreground: true},
		})
		return err
	})
	signal.Ignore(unix.SIGTTOU)
	if err != nil {
		errno, _ := errors.AsType[syscall.Errno](err)
		report(Failed, int(errno))
		return
	}
	report(Started, pid)

	go func() {
		<-hangUp
		// A wrapper that was killed outright has left the user's terminal raw.
		if now, err := GetMode(outer); err == nil && now == RawMode(usual) {
			_ = SetMode(outer, usual)
		}
		_ = unix.Close(outer)
		_ = unix.Kill(-pid, unix.SIGHUP)
		_ = unix.Kill(-pid, unix.SIGCONT)
	}()

	for {
		var status unix.WaitStatus
		switch _, err := unix.Wait4(pid, &status, unix.WUNTRACED, nil); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return
		case status.Exited() || status.Signaled():
			// A leader's exit hangs up the foreground group, where the command may have left helpers.
			_ = unix.IoctlSetPointerInt(unix.Stdin, unix.TIOCSPGRP, os.Getpid())
			report(Exited, int(status))
			return
		default:
			report(Stopped, int(status.StopSignal()))
		}
	}
}
