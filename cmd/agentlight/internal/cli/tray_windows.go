package cli

// inForeground is always true: Windows has no job control.
func inForeground() bool { return true }
