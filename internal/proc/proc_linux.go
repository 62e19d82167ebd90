package proc

import (
	"bytes"
	"errors"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"agentlight/internal/files"
)

// tick is USER_HZ, which is 100 on every architecture that Go supports.
const tick = 10 * time.Millisecond

// Positions in /proc/PID/stat, counted from the field after the name.
const (
	fieldState      = 0
	fieldParent     = 1
	fieldGroup      = 2
	fieldTerminal   = 4
	fieldForeground = 5
	fieldStart      = 19
)

func entry(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// Stat describes one process.
func Stat(pid int) (Info, error) {
	name, fields, err := readStat(pid)
	if err != nil {
		return Info{}, err
	}
	number := func(field int) int { n, _ := strconv.Atoi(fields[field]); return n }
	start, _ := strconv.ParseInt(fields[fieldStart], 10, 64)
	return Info{
		ID: ID{PID: pid, Start: start}, Name: unwrapped(name),
		Parent: number(fieldParent), Group: number(fieldGroup), Foreground: max(number(fieldForeground), 0),
		Stopped: fields[fieldState] == "T",
	}, nil
}

func readStat(pid int) (name string, fields []string, err error) {
	data, err := files.Read(entry(pid, "stat"), 1024)
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ESRCH) {
		return "", nil, ErrGone
	} else if err != nil {
		return "", nil, err
	}
	// The name may itself hold spaces and brackets.
	open, end := bytes.IndexByte(data, '('), bytes.LastIndexByte(data, ')')
	fields = strings.SplitN(string(data[min(end+2, len(data)):]), " ", fieldStart+2)
	if open < 0 || end < open || len(fields) <= fieldStart || fields[fieldState] == "Z" || fields[fieldState] == "X" {
		return "", nil, ErrGone
	}
	return string(data[open+1 : end]), fields, nil
}

// StartedAt converts the start time to the clock on the wall.
func StartedAt(id ID) time.Time {
	var uptime unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime) // present since Linux 2.6.39
	return time.Now().Add(time.Duration(id.Start)*tick - time.Duration(uptime.Nano())).Round(0)
}

// All lists the running processes.
func All() []Info { return statAll(names("/proc")) }

func names(dir string) []string {
	f, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer func() { _ = f.Close() }()
	list, _ := f.Readdirnames(-1)
	return list
}

func statAll(pids []string) []Info {
	var infos []Info
	for _, word := range pids {
		if pid, err := strconv.Atoi(word); err == nil {
			if info, err := Stat(pid); err == nil {
				infos = append(infos, info)
			}
		}
	}
	return infos
}

func childLister() func(int) []Info {
	if unix.Access("/proc/thread-self/children", unix.R_OK) != nil {
		return tableLister() // a kernel without CONFIG_PROC_CHILDREN
	}
	return func(pid int) []Info {
		var pids []string
		for _, thread := range names(entry(pid, "task")) {
			data, _ := os.ReadFile(entry(pid, "task/"+thread+"/children"))
			pids = append(pids, strings.Fields(string(data))...)
		}
		return statAll(pids)
	}
}

// Args returns the command line, or nil.
func Args(pid int) []string { return nulList(entry(pid, "cmdline")) }

// HideEnvVariable is for tests. It lists, between commas, the programs whose environment is hidden as on macOS.
const HideEnvVariable = "AGENTLIGHT_TEST_HIDE_ENV"

func environ(pid int) []string {
	if hidden := os.Getenv(HideEnvVariable); hidden != "" {
		if name, _, _ := readStat(pid); strings.Contains(","+hidden+",", ","+name+",") {
			return nil
		}
	}
	return nulList(entry(pid, "environ"))
}

func nulList(path string) []string {
	data, _ := os.ReadFile(path)
	data = bytes.TrimRight(data, "\x00")
	if len(data) == 0 {
		return nil
	}
	return strings.Split(string(data), "\x00")
}

// Cwd returns the working directory, or "".
func Cwd(pid int) string {
	dir, _ := os.Readlink(entry(pid, "cwd"))
	return dir
}

// Program returns the file name of a process's program, or "". Unlike its Name, a process cannot choose that.
func Program(pid int) string {
	path, _ := os.Readlink(entry(pid, "exe"))
	return strings.TrimSuffix(path[strings.LastIndexByte(path, '/')+1:], " (deleted)") // as after an upgrade
}

// Namespace names the pid namespace of a process, or of this one for pid 0.
// A pid means nothing outside its namespace.
func Namespace(pid int) string {
	path := "/proc/self/ns/pid"
	if pid != 0 {
		path = entry(pid, "ns/pid")
	}
	name, err := os.Readlink(path)
	if err != nil {
		return UnknownNamespace
	}
	return name
}

// TTY returns the path of the controlling terminal, or "".
func TTY(pid int) string {
	_, fields, err := readStat(pid)
	if err != nil {
		return ""
	}
	device, _ := strconv.ParseUint(fields[fieldTerminal], 10, 64)
	switch major, minor := unix.Major(device), int(unix.Minor(device)); {
	case major >= 136 && major <= 143:
		return "/dev/pts/" + strconv.Itoa(int(major-136)*256+minor)
	case major == 4 && minor < 64:
		return "/dev/tty" + strconv.Itoa(minor)
	}
	return ""
}
