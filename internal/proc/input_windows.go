package proc

import "time"

// LastInput is zero: a console keeps no such time.
func LastInput(int) time.Time { return time.Time{} }
