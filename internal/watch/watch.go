// Package watch waits for files to change or for a time to come, without polling.
package watch

import "sync"

// Wake sends on a channel with a buffer of one, unless a value waits there already.
func Wake(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Detach returns a function that never blocks, and has f called in order on
// another goroutine. Of the calls that wait for f, the newest are kept.
func Detach[T any](keep int, f func(T)) func(T) {
	var mu sync.Mutex
	var waiting []T
	running := false
	next := func() (value T, ok bool) {
		mu.Lock()
		defer mu.Unlock()
		running = len(waiting) > 0
		if running {
			value, waiting = waiting[0], waiting[1:]
		}
		return value, running
	}
	return func(value T) {
		mu.Lock()
		defer mu.Unlock()
		waiting = append(waiting[max(len(waiting)+1-keep, 0):], value)
		if !running {
			running = true
			go func() {
				for value, ok := next(); ok; value, ok = next() {
					f(value)
				}
			}()
		}
	}
}
