package hooks

import "time"

// readStdin waits as on a socket, which on Linux works for any kind of input.
func readStdin(buffer []byte, wait time.Duration) int { return socket(0).receive(buffer, wait) }
