package wrapper

import (
	"os"
	"strings"
	"sync"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
)

// conPty is a pseudo console. xpty's is not used: its Close drops the last
// output, and under Wine its children get no standard handles.
type conPty struct {
	input, output *os.File

	mu     sync.Mutex
	handle windows.Handle // 0 once closed
}

func coord(width, height int) windows.Coord {
	return windows.Coord{X: int16(max(width, 1)), Y: int16(max(height, 1))}
}

func openConPty(width, height int) (*conPty, error) {
	// The call came with Windows 10 1809, and a missing one panics.
	if err := kernel32.NewProc("CreatePseudoConsole").Find(); err != nil {
		return nil, err
	}
	reads, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer reads.Close()
	output, writes, err := os.Pipe()
	if err != nil {
		_ = input.Close()
		return nil, err
	}
	defer writes.Close()
	p := &conPty{input: input, output: output}
	if err := windows.CreatePseudoConsole(coord(width, height), windows.Handle(reads.Fd()), windows.Handle(writes.Fd()), 0, &p.handle); err != nil {
		_, _ = input.Close(), output.Close()
		return nil, err
	}
	return p, nil
}

func (p *conPty) start(path string, c Command) (*os.Process, error) {
	attributes, err := windows.NewProcThreadAttributeList(1)
	if err != nil {
		return nil, err
	}
	defer attributes.Delete()
	// This attribute's value is the handle itself, in the place of a pointer.
	value := *(*unsafe.Pointer)(unsafe.Pointer(&p.handle))
	if err := attributes.Update(windows.PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE, value, unsafe.Sizeof(p.handle)); err != nil {
		return nil, err
	}
	startup := windows.StartupInfoEx{ProcThreadAttributeList: attributes.List()}
	startup.Cb = uint32(unsafe.Sizeof(startup))
	wide := func(s string) *uint16 { return &utf16.Encode([]rune(s + "\x00"))[0] }
	// cmd.exe, which runs npm's .cmd launchers, looks the first word up again.
	line := windows.ComposeCommandLine(append([]string{path}, c.Args[1:]...))
	var started windows.ProcessInformation
	if err := windows.CreateProcess(wide(path), wide(line), nil, nil, false,
		windows.CREATE_UNICODE_ENVIRONMENT|windows.EXTENDED_STARTUPINFO_PRESENT,
		wide(strings.Join(c.environment(), "\x00")+"\x00"), nil, &startup.StartupInfo, &started); err != nil {
		return nil, err
	}
	defer func() { _, _ = windows.CloseHandle(started.Thread), windows.CloseHandle(started.Process) }()
	return os.FindProcess(int(started.ProcessId))
}

func (p *conPty) resize(width, height int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.handle != 0 {
		_ = windows.ResizePseudoConsole(p.handle, coord(width, height))
	}
}

// hangUp ends whatever is attached. The output ends once its rest has been read.
func (p *conPty) hangUp() {
	go func() { // closing can wait for that reading
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.handle != 0 {
			windows.ClosePseudoConsole(p.handle)
			p.handle = 0
			_ = p.input.Close()
		}
	}()
}
