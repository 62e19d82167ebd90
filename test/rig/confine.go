//go:build linux

package rig

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// refused is the exit status of an init that could not furnish its namespaces.
const refused = 97

// runConfined runs the tests with loopback as the only network, and with a
// process table that ends with them. All worlds share these, so that a test
// sees the same pids and ports as the programs that it drives.
func runConfined(env []string) (int, error) {
	runtime.LockOSThread() // Pdeathsig follows the thread, not the process
	cmd := self(env, "init")
	cmd.SysProcAttr.Cloneflags = unix.CLONE_NEWNET | unix.CLONE_NEWPID | unix.CLONE_NEWNS
	if uid, gid := os.Getuid(), os.Getgid(); uid != 0 {
		cmd.SysProcAttr.Cloneflags |= unix.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}}
		cmd.SysProcAttr.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN}
	}
	if code, err := exitStatus(cmd.Run()); err == nil && code != refused {
		return code, nil
	}
	fmt.Fprintln(os.Stderr, "rig: this system allows no namespaces; the tests share its network and process table")
	return exitStatus(self(env, "tests").Run())
}

func self(env []string, stage string) *exec.Cmd {
	path, _ := os.Executable()
	cmd := exec.Command(path, os.Args[1:]...)
	cmd.Env = append(env[:len(env):len(env)], stageVariable+"="+stage)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

func exitStatus(err error) (int, error) {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return max(exit.ExitCode(), 1), nil
	}
	return 0, err
}

// runAsInit is pid 1. It reaps orphans, which would otherwise look alive for ever.
func runAsInit() (int, error) {
	runtime.LockOSThread() // capabilities belong to a thread
	if err := furnish(); err != nil {
		return refused, err
	}
	if err := unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0); err != nil {
		return refused, err
	}
	tests := self(os.Environ(), "tests")
	if err := tests.Start(); err != nil {
		return 0, err
	}
	for {
		var status unix.WaitStatus
		pid, err := unix.Wait4(-1, &status, 0, nil)
		switch {
		case err != nil && !errors.Is(err, unix.EINTR):
			return 0, err
		case pid == tests.Process.Pid && status.Exited():
			return status.ExitStatus(), nil
		case pid == tests.Process.Pid:
			return 0, fmt.Errorf("the tests ended with %v", status.Signal())
		}
	}
}

func furnish() error {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return fmt.Errorf("make mounts private: %w", err)
	}
	if err := unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
		return fmt.Errorf("mount /proc: %w", err)
	}
	// The daemon wakes for each new terminal, so the rest of the machine's must not show.
	if err := unix.Mount("devpts", "/dev/pts", "devpts", 0, "newinstance,ptmxmode=0666,mode=0620"); err != nil {
		return fmt.Errorf("mount /dev/pts: %w", err)
	}
	// X servers and Codex's daemon put their sockets here whatever TMPDIR says.
	for dir, mode := range map[string]uint32{"/tmp/.X11-unix": 0o1777, fmt.Sprint("/tmp/codex-daemon-", os.Getuid()): 0o700} {
		if unix.Mkdir(dir, mode) == nil {
			_ = unix.Chmod(dir, mode) // despite the umask
		}
		if err := unix.Mount("none", dir, "tmpfs", 0, fmt.Sprintf("mode=%o", mode)); err != nil {
			return fmt.Errorf("mount %s: %w", dir, err)
		}
	}
	return raiseLoopback()
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
