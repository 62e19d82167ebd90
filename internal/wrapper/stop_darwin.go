package wrapper

import "os"

// stopSignals is empty: once Go has caught SIGTSTP it cannot give it back, and
// the wrapper could no longer stop itself. Ctrl+Z is a byte, and is not affected.
var stopSignals []os.Signal

func withDefaultStop(f func()) { f() }
