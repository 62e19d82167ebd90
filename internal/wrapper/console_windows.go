package wrapper

import (
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/term"
)

var (
	kernel32         = windows.NewLazySystemDLL("kernel32.dll")
	readConsoleInput = kernel32.NewProc("ReadConsoleInputW")
)

// rawConsole makes the console speak escape sequences in both directions.
func rawConsole() (restore func(), err error) {
	var in, out uint32
	if err := windows.GetConsoleMode(windows.Stdin, &in); err != nil {
		return nil, err
	}
	if err := windows.GetConsoleMode(windows.Stdout, &out); err != nil {
		return nil, err
	}
	restore = func() {
		_ = windows.SetConsoleMode(windows.Stdin, in)
		_ = windows.SetConsoleMode(windows.Stdout, out)
	}
	const cooked = windows.ENABLE_ECHO_INPUT | windows.ENABLE_LINE_INPUT | windows.ENABLE_PROCESSED_INPUT
	err = windows.SetConsoleMode(windows.Stdin, in&^cooked|windows.ENABLE_VIRTUAL_TERMINAL_INPUT|windows.ENABLE_WINDOW_INPUT)
	if err == nil {
		err = windows.SetConsoleMode(windows.Stdout, out|windows.ENABLE_PROCESSED_OUTPUT|
			windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING|windows.DISABLE_NEWLINE_AUTO_RETURN)
	}
	if err != nil {
		restore()
	}
	return restore, err
}

func consoleSize() (width, height int) {
	width, height, _ = term.GetSize(int(windows.Stdout))
	return width, height
}

// inputRecord is INPUT_RECORD, seen as a KEY_EVENT_RECORD.
type inputRecord struct {
	kind, _      uint16
	down         int32
	repeat       uint16
	virtualKey   uint16
	_, character uint16
	_            uint32
}

// startInput reads records, not bytes, since a resize comes only as a record.
func startInput(typed func([]byte), resized func()) (stop func()) {
	stopped, _ := windows.CreateEvent(nil, 1, 0, nil)
	go func() {
		var records [256]inputRecord
		var units []uint16
		for {
			if which, err := windows.WaitForMultipleObjects([]windows.Handle{stopped, windows.Stdin}, false, windows.INFINITE); err != nil || which == 0 {
				return
			}
			var n uint32
			if ok, _, _ := readConsoleInput.Call(uintptr(windows.Stdin),
				uintptr(unsafe.Pointer(&records)), uintptr(len(records)), uintptr(unsafe.Pointer(&n))); ok == 0 {
				return
			}
			for _, r := range records[:n] {
				if r.kind == windows.WINDOW_BUFFER_SIZE_EVENT {
					resized()
				}
				units = r.appendTo(units)
			}
			// The second half of a surrogate pair may come with the next read.
			if last := len(units) - 1; last >= 0 && (units[last] < 0xd800 || units[last] >= 0xdc00) {
				typed([]byte(string(utf16.Decode(units))))
				units = units[:0]
			}
		}
	}()
	return func() { _ = windows.SetEvent(stopped) }
}

func (r inputRecord) appendTo(units []uint16) []uint16 {
	// A character entered with Alt and the number pad comes with the release of Alt.
	if r.kind == windows.KEY_EVENT && r.character != 0 && (r.down != 0 || r.virtualKey == windows.VK_MENU) {
		for range max(r.repeat, 1) {
			units = append(units, r.character)
		}
	}
	return units
}
