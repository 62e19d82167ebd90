// Package retry decides when to try again after a failure.
package retry

import (
	"errors"
	"net/http"
	"strconv"
	"time"
)

// After reads the seconds or the date of a Retry-After header. Anything else is no wait.
func After(header string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(date.Sub(now), 0)
	}
	return 0
}
