package proc

import (
	"encoding/binary"
	"errors"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	stopped  = 4 // SSTOP
	zombie   = 5 // SZOMB
	noDevice = -1
)

// Stat describes one process.
func Stat(pid int) (Info, error) {
	k, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	// For an unknown pid the kernel answers with no bytes, which x/sys reports as EIO.
	if errors.Is(err, unix.EIO) || errors.Is(err, unix.ESRCH) || err == nil && k.Proc.P_stat == zombie {
		return Info{}, ErrGone
	} else if err != nil {
		return Info{}, err
	}
	return describe(k), nil
}

func describe(k *unix.KinfoProc) Info {
	info := Info{
		ID:     ID{PID: int(k.Proc.P_pid), Start: k.Proc.P_starttime.Nano() / 1000},
		Parent: int(k.Eproc.Ppid), Group: int(k.Eproc.Pgid),
		Name: unwrapped(unix.ByteSliceToString(k.Proc.P_comm[:])), Stopped: k.Proc.P_stat == stopped,
	}
	if k.Eproc.Tdev != noDevice {
		info.Foreground = int(k.Eproc.Tpgid)
	}
	return info
}

// StartedAt converts the start time to the clock on the wall.
func StartedAt(id ID) time.Time { return time.UnixMicro(id.Start) }

// All lists the running processes.
func All() []Info {
	table, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var infos []Info
	for i := range table {
		if table[i].Proc.P_stat != zombie {
			infos = append(infos, describe(&table[i]))
		}
	}
	return infos
}

func childLister() func(int) []Info { return tableLister() }

// Args returns the command line, or nil.
func Args(pid int) []string {
	args, _ := arguments(pid)
	return args
}

func environ(pid int) []string {
	_, env := arguments(pid)
	return env
}

// arguments splits kern.procargs2: a count, the program's path, padding, the
// arguments, and the environment.
func arguments(pid int) (args, env []string) {
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return nil, nil
	}
	_, rest, _ := strings.Cut(string(data[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	count := min(int(binary.NativeEndian.Uint32(data)), len(words))
	return words[:count], words[count:]
}

// Apple supports no direct system calls, and x/sys does not wrap proc_pidinfo. So it is
// bound to libSystem the way that x/sys binds the rest, which costs the hook no library.
//
//go:cgo_import_dynamic libc_proc_pidinfo proc_pidinfo "/usr/lib/libSystem.B.dylib"

// procPidinfo is set in proc_darwin.s.
var procPidinfo uintptr

//go:linkname callLibc syscall.syscall6
func callLibc(function, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2 uintptr, err syscall.Errno)

// Cwd returns the working directory, or "".
func Cwd(pid int) string {
	// PROC_PIDVNODEPATHINFO fills two vnode_info_path records, of which the first is the working directory.
	const vnodePathInfo, vnodeInfoSize, pathSize = 9, 152, 1024
	var buffer [2 * (vnodeInfoSize + pathSize)]byte
	size, _, _ := callLibc(procPidinfo, uintptr(pid), vnodePathInfo, 0, uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)), 0)
	if int(int32(size)) != len(buffer) {
		return ""
	}
	return unix.ByteSliceToString(buffer[vnodeInfoSize : vnodeInfoSize+pathSize])
}

// Program returns the file name of a process's program, or "". Here that is its Name.
func Program(pid int) string {
	info, _ := Stat(pid)
	return info.Name
}

// Namespace returns "": all processes share one set of pids.
func Namespace(int) string { return "" }

// TTY returns the path of the controlling terminal, or "".
func TTY(pid int) string {
	k, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || k.Eproc.Tdev == noDevice {
		return ""
	}
	number := strconv.Itoa(int(unix.Minor(uint64(k.Eproc.Tdev))))
	return "/dev/ttys" + strings.Repeat("0", max(3-len(number), 0)) + number
}
