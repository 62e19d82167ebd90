//go:build !windows

package agentlogs

import "time"

// systemOffset is how far ahead of UTC our own zone is at a local time, which is given as if it were UTC.
func systemOffset(stamp time.Time) time.Duration {
	_, seconds := time.Date(stamp.Year(), stamp.Month(), stamp.Day(), stamp.Hour(), stamp.Minute(), 0, 0, time.Local).Zone()
	return time.Duration(seconds) * time.Second
}
