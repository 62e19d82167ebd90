// Package watch waits for files to change or for a time to come, without polling.
package watch

// Wake sends on a channel with a buffer of one, unless a value waits there already.
func Wake(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
