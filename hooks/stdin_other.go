//go:build !linux

package hooks

import (
	"os"
	"time"
)

// readStdin abandons a read that takes too long. Its buffer is then not used again.
func readStdin(buffer []byte, wait time.Duration) int {
	read := make(chan int, 1)
	go func() {
		n, _ := os.Stdin.Read(buffer)
		read <- n
	}()
	select {
	case n := <-read:
		return n
	case <-time.After(wait):
		return 0
	}
}
