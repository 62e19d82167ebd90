package com

import (
	"fmt"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

var combase = windows.NewLazySystemDLL("combase.dll")

// Object is any COM interface.
type Object struct{ Methods *[64]uintptr }

// Calls makes a row of calls, and skips those that follow a failure.
type Calls struct{ Err error }

// New readies the calling goroutine's thread for good.
func New() *Calls {
	runtime.LockOSThread()
	return &Calls{Err: windows.CoInitializeEx(0, windows.COINIT_MULTITHREADED)}
}

func (c *Calls) check(what string, result uintptr) {
	if int32(result) < 0 {
		c.Err = fmt.Errorf("%s failed with %#x", what, uint32(result))
	}
}

// Function calls one of combase.dll's.
//
//go:uintptrescapes
func (c *Calls) Function(name string, args ...uintptr) {
	function := combase.NewProc(name)
	if c.Err == nil {
		c.Err = function.Find()
	}
	if c.Err == nil {
		result, _, _ := function.Call(args...)
		c.check(name, result)
	}
}

// Method is a name for errors, and a place in an interface's table.
type Method struct {
	Name string
	Slot int
}

// Call calls a method of an object.
//
//go:uintptrescapes
func (c *Calls) Call(o *Object, m Method, args ...uintptr) {
	if c.Err == nil && o == nil {
		c.Err = fmt.Errorf("there is no object for %s", m.Name)
	}
	if c.Err == nil {
		result, _, _ := syscall.SyscallN(o.Methods[m.Slot], append([]uintptr{uintptr(unsafe.Pointer(o))}, args...)...)
		c.check(m.Name, result)
	}
}

// Get calls a method whose last argument receives a T.
//
//go:uintptrescapes
func Get[T any](c *Calls, o *Object, m Method, args ...uintptr) T {
	answer := new(T)
	var pinned runtime.Pinner
	pinned.Pin(answer)
	defer pinned.Unpin()
	c.Call(o, m, append(args, uintptr(unsafe.Pointer(answer)))...)
	return *answer
}

// As returns another interface of the same object.
func (c *Calls) As(o *Object, id string) (other *Object) {
	c.Call(o, Method{Name: "QueryInterface", Slot: 0}, uintptr(unsafe.Pointer(GUID(id))), uintptr(unsafe.Pointer(&other)))
	return other
}

// Release gives up one reference to each object that is not nil.
func Release(objects ...*Object) {
	for _, o := range objects {
		new(Calls).Call(o, Method{Name: "Release", Slot: 2})
	}
}

// GUID parses an id that is written without braces.
func GUID(id string) *windows.GUID {
	parsed, _ := windows.GUIDFromString("{" + id + "}") // all are constants
	return &parsed
}

// HString makes a string of the Windows Runtime.
func (c *Calls) HString(s string) (handle uintptr) {
	units, err := windows.UTF16FromString(s)
	if err != nil {
		c.Err = err
		return 0
	}
	c.Function("WindowsCreateString", uintptr(unsafe.Pointer(&units[0])), uintptr(len(units)-1), uintptr(unsafe.Pointer(&handle)))
	return handle
}

// Factory returns an interface of a class of the Windows Runtime.
func (c *Calls) Factory(class, id string) (o *Object) {
	c.Function("RoGetActivationFactory", c.HString(class), uintptr(unsafe.Pointer(GUID(id))), uintptr(unsafe.Pointer(&o)))
	return o
}
