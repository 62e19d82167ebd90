package appkit

import (
	"errors"
	"fmt"
	"os"
)

// Policy is an NSApplicationActivationPolicy.
type Policy int

// The policies.
const (
	Regular    Policy = iota // in the Dock
	Accessory                // may show windows
	Prohibited               // can neither show a window nor become active
)

// Run calls prepare on the main thread, and work on another while the event loop runs.
// It must be called on the main goroutine, which AppKit never gives back: the process
// exits when work returns.
func Run(policy Policy, prepare, work func() error) error {
	var unprepared error
	err := Do(func() {
		Send(App(), "setActivationPolicy:", int(Prohibited)) // launching activates any other kind of app
		unprepared = prepare()
	})
	if err := errors.Join(err, unprepared); err != nil {
		return err
	}
	Looping.Store(true)
	go func() {
		err := OnMain(func() { Send(App(), "setActivationPolicy:", int(policy)) })
		if err == nil {
			err = work()
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}()
	return Do(func() { Send(App(), "run") })
}
