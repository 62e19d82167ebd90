package appkit

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"
)

// AppKit works only on the main thread.
func init() { runtime.LockOSThread() }

// Geometry is in points, with y pointing up.
type (
	// Point is NSPoint.
	Point struct{ X, Y float64 }
	// Size is NSSize.
	Size struct{ W, H float64 }
	// Rect is NSRect.
	Rect struct {
		Origin Point
		Size   Size
	}
)

func libraryOf(framework string) string {
	return "/System/Library/Frameworks/" + framework + ".framework/" + framework
}

// Load makes a framework's classes known.
func Load(framework string) error { return Bind(framework, nil) }

// Bind fills pointers to Go functions with the C functions of those names. It
// also finds those of the frameworks that this one needs.
func Bind(framework string, functions map[string]any) error {
	library, err := purego.Dlopen(libraryOf(framework), purego.RTLD_GLOBAL|purego.RTLD_LAZY)
	if err != nil {
		return err
	}
	for name, function := range functions {
		address, err := purego.Dlsym(library, name)
		if err != nil {
			return missing(name)
		}
		purego.RegisterFunc(function, address)
	}
	return nil
}

// missing is what Class, Send and Get panic with, and Do returns.
type missing string

func (m missing) Error() string { return "this macOS has no " + string(m) }

var loadAppKit = sync.OnceValue(func() error { return Load("AppKit") })

// Do runs calls with an autorelease pool, and ends them at the first class or selector
// that is missing. Every use of Class, Send and Get needs it, also in a callback.
func Do(calls func()) (err error) {
	if err := loadAppKit(); err != nil {
		return err
	}
	runtime.LockOSThread() // a pool belongs to one thread
	defer runtime.UnlockOSThread()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	defer Send(Send(Class("NSAutoreleasePool"), "new"), "drain")
	calls()
	return nil
}

// Class returns the class of that name.
func Class(name string) objc.ID {
	class := objc.GetClass(name)
	if class == 0 {
		panic(missing(name))
	}
	return objc.ID(class)
}

// Has reports whether an object or a class knows a selector.
func Has(object objc.ID, selector string) bool {
	return object != 0 && objc.Send[bool](object, objc.RegisterName("respondsToSelector:"), objc.RegisterName(selector))
}

// Get sends a message and returns its answer. As in Objective-C, nil answers zero.
func Get[T any](from objc.ID, selector string, args ...any) (answer T) {
	if from == 0 {
		return answer
	}
	if !Has(from, selector) {
		panic(missing(selector))
	}
	return objc.Send[T](from, objc.RegisterName(selector), args...)
}

// Send is Get for a message that answers with an object or with nothing.
func Send(to objc.ID, selector string, args ...any) objc.ID {
	return Get[objc.ID](to, selector, args...)
}

// New returns a new object that lives as long as the pool.
func New(class string) objc.ID { return Send(Send(Class(class), "new"), "autorelease") }

// String makes an NSString.
func String(s string) objc.ID { return Send(Class("NSString"), "stringWithUTF8String:", s) }

// Text reads an NSString.
func Text(s objc.ID) string { return Get[string](s, "UTF8String") }

// Data copies bytes, of which there must be some, into an NSData.
func Data(bytes []byte) objc.ID {
	return Send(Class("NSData"), "dataWithBytes:length:", &bytes[0], len(bytes))
}

// Items reads an NSArray.
func Items(array objc.ID) []objc.ID {
	items := make([]objc.ID, Get[int](array, "count"))
	for i := range items {
		items[i] = Send(array, "objectAtIndex:", i)
	}
	return items
}

// App returns the process's NSApplication. The first call must be on the main thread.
func App() objc.ID { return Send(Class("NSApplication"), "sharedApplication") }

// Looping is set by whoever runs the main event loop. Without one, OnMain gets no
// turn, and what NSWorkspace knows of applications goes stale.
var Looping atomic.Bool

// forMain holds the calls that wait for the main thread, oldest first.
var forMain struct {
	sync.Mutex
	calls []func()
}

// runForMain is the one block that OnMain uses. objc.NewBlock hands C an address on the
// goroutine's stack, which may move just then, so it must not run for each icon and frame.
var runForMain = sync.OnceValue(func() objc.Block {
	return objc.NewBlock(func(objc.Block) {
		forMain.Lock()
		calls := forMain.calls
		forMain.calls = nil
		forMain.Unlock()
		for _, call := range calls {
			call()
		}
	})
})

// OnMain is Do on the main thread, for any other.
func OnMain(calls func()) error {
	const patience = 10 * time.Second
	done := make(chan error, 1)
	err := Do(func() {
		forMain.Lock()
		forMain.calls = append(forMain.calls, func() { done <- Do(calls) })
		forMain.Unlock()
		Send(Send(Class("NSOperationQueue"), "mainQueue"), "addOperationWithBlock:", runForMain())
	})
	if err != nil {
		return err
	}
	select {
	case err := <-done:
		return err
	case <-time.After(patience):
		return errors.New("the main thread does not answer")
	}
}
