package cli

// inForeground is always true: Windows has no job control.
func inForeground() bool { return true }

// outliveOutput has nothing to do: here a write to a closed pipe only fails.
func outliveOutput() {}
