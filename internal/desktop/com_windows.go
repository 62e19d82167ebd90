package desktop

import (
	"fmt"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Only helpers call COM: a wrong slot ends the process. A helper is short-lived or
// makes few objects, so only what each notification makes is released.

var combase = windows.NewLazySystemDLL("combase.dll")

// comObject is any COM interface.
type comObject struct{ methods *[64]uintptr }

// com makes a row of calls, and skips those that follow a failure.
type com struct{ err error }

// newCOM readies the calling goroutine's thread for good.
func newCOM() *com {
	runtime.LockOSThread()
	return &com{err: windows.CoInitializeEx(0, windows.COINIT_MULTITHREADED)}
}

func (c *com) check(what string, result uintptr) {
	if int32(result) < 0 {
		c.err = fmt.Errorf("%s failed with %#x", what, uint32(result))
	}
}

// function calls one of combase.dll's.
//
//go:uintptrescapes
func (c *com) function(name string, args ...uintptr) {
	function := combase.NewProc(name)
	if c.err == nil {
		c.err = function.Find()
	}
	if c.err == nil {
		result, _, _ := function.Call(args...)
		c.check(name, result)
	}
}

// A method is a name for errors, and a place in an interface's table.
type method struct {
	name string
	slot int
}

//go:uintptrescapes
func (c *com) call(o *comObject, m method, args ...uintptr) {
	if c.err == nil && o == nil {
		c.err = fmt.Errorf("there is no object for %s", m.name)
	}
	if c.err == nil {
		result, _, _ := syscall.SyscallN(o.methods[m.slot], append([]uintptr{uintptr(unsafe.Pointer(o))}, args...)...)
		c.check(m.name, result)
	}
}

// get calls a method whose last argument receives a T.
//
//go:uintptrescapes
func get[T any](c *com, o *comObject, m method, args ...uintptr) T {
	answer := new(T)
	var pinned runtime.Pinner
	pinned.Pin(answer)
	defer pinned.Unpin()
	c.call(o, m, append(args, uintptr(unsafe.Pointer(answer)))...)
	return *answer
}

// as returns another interface of the same object.
func (c *com) as(o *comObject, id string) (other *comObject) {
	c.call(o, method{"QueryInterface", 0}, uintptr(unsafe.Pointer(guid(id))), uintptr(unsafe.Pointer(&other)))
	return other
}

func release(objects ...*comObject) {
	for _, o := range objects {
		new(com).call(o, method{"Release", 2})
	}
}

func guid(id string) *windows.GUID {
	parsed, _ := windows.GUIDFromString("{" + id + "}") // all are constants
	return &parsed
}

// hstring makes a string of the Windows Runtime.
func (c *com) hstring(s string) (handle uintptr) {
	units, err := windows.UTF16FromString(s)
	if err != nil {
		c.err = err
		return 0
	}
	c.function("WindowsCreateString", uintptr(unsafe.Pointer(&units[0])), uintptr(len(units)-1), uintptr(unsafe.Pointer(&handle)))
	return handle
}

// factory returns an interface of a class of the Windows Runtime.
func (c *com) factory(class, id string) (o *comObject) {
	c.function("RoGetActivationFactory", c.hstring(class), uintptr(unsafe.Pointer(guid(id))), uintptr(unsafe.Pointer(&o)))
	return o
}
