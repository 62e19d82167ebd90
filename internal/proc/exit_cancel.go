//go:build !linux

package proc

import "context"

// onCancel runs wake when ctx ends. The function that it returns waits for a
// wake under way, so that the handle which wake uses can be closed afterwards.
func onCancel(ctx context.Context, wake func()) func() {
	woken := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		wake()
		close(woken)
	})
	return func() {
		if !stop() {
			<-woken
		}
	}
}
