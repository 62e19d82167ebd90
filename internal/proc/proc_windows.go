package proc

import (
	"errors"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Stat describes one process.
func Stat(pid int) (Info, error) {
	h, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(pid))
	if errors.Is(err, windows.ERROR_INVALID_PARAMETER) {
		return Info{}, ErrGone
	} else if err != nil {
		return Info{}, err
	}
	defer func() { _ = windows.CloseHandle(h) }()
	// An ended process can be opened for as long as anyone holds a handle to it.
	if event, _ := windows.WaitForSingleObject(h, 0); event == windows.WAIT_OBJECT_0 {
		return Info{}, ErrGone
	}
	var created, unused windows.Filetime
	if err := windows.GetProcessTimes(h, &created, &unused, &unused, &unused); err != nil {
		return Info{}, err
	}
	basic, err := basicInformation(h)
	if err != nil {
		return Info{}, err
	}
	var path [1024]uint16
	size := uint32(len(path))
	_ = windows.QueryFullProcessImageName(h, 0, &path[0], &size) // the name stays empty
	name := strings.ToLower(filepath.Base(windows.UTF16ToString(path[:])))
	return Info{
		ID:     ID{PID: pid, Start: created.Nanoseconds() / 1000},
		Parent: int(basic.parent), Name: strings.TrimSuffix(name, ".exe"),
	}, nil
}

// basic is PROCESS_BASIC_INFORMATION. Another process's addresses are kept as
// integers, out of the garbage collector's sight.
type basic struct{ _, peb, _, _, _, parent uintptr }

func basicInformation(h windows.Handle) (info basic, err error) {
	err = windows.NtQueryInformationProcess(h, windows.ProcessBasicInformation,
		unsafe.Pointer(&info), uint32(unsafe.Sizeof(info)), nil)
	return info, err
}

// StartedAt converts the start time to the clock on the wall.
func StartedAt(id ID) time.Time { return time.UnixMicro(id.Start) }

// All lists the running processes that this user may inspect.
func All() []Info {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = windows.CloseHandle(snapshot) }()
	var infos []Info
	entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err = windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
		if info, err := Stat(int(entry.ProcessID)); err == nil {
			infos = append(infos, info)
		}
	}
	return infos
}

func childLister() func(int) []Info { return tableLister() }

// Program returns the file name of a process's program, or "". Here that is its Name.
func Program(pid int) string {
	info, _ := Stat(pid)
	return info.Name
}

// Namespace returns "": all processes share one set of pids.
func Namespace(int) string { return "" }

// TTY returns "": a console has no path.
func TTY(int) string { return "" }

// Args returns the command line, or nil.
func Args(pid int) []string {
	line := parameter(pid, func(m memory, block uintptr) string {
		return m.unicodeString(block + unsafe.Offsetof(layout.CommandLine))
	})
	args, _ := windows.DecomposeCommandLine(line)
	return args
}

// Cwd returns the working directory, or "".
func Cwd(pid int) string {
	dir := parameter(pid, func(m memory, block uintptr) string {
		return m.unicodeString(block + unsafe.Offsetof(layout.CurrentDirectory))
	})
	if dir == "" {
		return ""
	}
	return filepath.Clean(dir)
}

func environ(pid int) []string {
	return strings.Split(parameter(pid, func(m memory, block uintptr) string {
		size := m.word(block + unsafe.Offsetof(layout.EnvironmentSize))
		return m.text(m.word(block+unsafe.Offsetof(layout.Environment)), min(size, 1<<20))
	}), "\x00")
}

// layout only supplies offsets.
var layout windows.RTL_USER_PROCESS_PARAMETERS

// parameter lets read pick a string from the process's parameter block, the
// only place where Windows keeps its directory and environment.
func parameter(pid int, read func(m memory, block uintptr) string) string {
	h, err := windows.OpenProcess(windows.PROCESS_QUERY_INFORMATION|windows.PROCESS_VM_READ, false, uint32(pid))
	if err != nil {
		return ""
	}
	defer func() { _ = windows.CloseHandle(h) }()
	info, err := basicInformation(h)
	if err != nil {
		return ""
	}
	m := memory(h)
	return read(m, m.word(info.peb+unsafe.Offsetof(windows.PEB{}.ProcessParameters)))
}

// memory reads another process. What cannot be read comes back as zeros.
type memory windows.Handle

func (m memory) word(address uintptr) (value uintptr) {
	_ = windows.ReadProcessMemory(windows.Handle(m), address, (*byte)(unsafe.Pointer(&value)), unsafe.Sizeof(value), nil)
	return value
}

func (m memory) unicodeString(address uintptr) string {
	return m.text(m.word(address+unsafe.Offsetof(layout.CommandLine.Buffer)), m.word(address)&0xffff)
}

func (m memory) text(address, size uintptr) string {
	units := make([]uint16, size/2)
	if len(units) == 0 ||
		windows.ReadProcessMemory(windows.Handle(m), address, (*byte)(unsafe.Pointer(&units[0])), size&^1, nil) != nil {
		return ""
	}
	return string(utf16.Decode(units))
}
