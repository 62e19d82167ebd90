package window

import (
	"os"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
)

func TestAPseudoConsoleCountsForTheWindowThatOwnsIt(t *testing.T) {
	runtime.LockOSThread() // the thread's end takes its windows along
	text := windows.StringToUTF16Ptr
	class := struct {
		_         uint32
		procedure uintptr
		_         [6]uintptr
		name      *uint16
	}{procedure: user32.NewProc("DefWindowProcW").Addr(), name: text("PseudoConsoleWindow")}
	_, _, _ = user32.NewProc("RegisterClassW").Call(uintptr(unsafe.Pointer(&class)))
	create := func(class string, owner uintptr) uintptr {
		const visiblePopup = 0x90000000
		h, _, err := user32.NewProc("CreateWindowExW").Call(0, uintptr(unsafe.Pointer(text(class))), 0, visiblePopup, 0, 0, 1, 1, owner, 0, 0, 0)
		if h == 0 {
			t.Fatal(err)
		}
		return h
	}
	bare, terminal := create("STATIC", 0), create("STATIC", 0)
	create("PseudoConsoleWindow", terminal)
	create("PseudoConsoleWindow", terminal)
	create("PseudoConsoleWindow", 0) // an editor's, which no window owns

	all, err := win32{}.Windows(t.Context())
	own := Query{PIDs: []int{os.Getpid()}}.Owned(all)
	if err != nil || len(own) != 2 {
		t.Fatalf("got %+v, %v", own, err)
	}
	for _, w := range own {
		if want := map[uint64][]int{uint64(bare): nil, uint64(terminal): {w.PID, w.PID}}[w.Native]; !slices.Equal(w.Consoles, want) {
			t.Errorf("got %+v", w)
		}
	}
}
