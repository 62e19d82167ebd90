// Package retry is the one way to treat a source that fails: try again, ever less
// often, until it works, and say so meanwhile.
package retry

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"agentlight/internal/advice"
)

const (
	firstPause   = time.Second
	longestPause = 10 * time.Second
	// A failure that is over sooner than this is not worth a word.
	passing = time.Second
)

// Report hears why a source fails, and nil once it works again or is no longer needed.
type Report func(error)

// Backoff paces the attempts at one source. It is for one goroutine.
type Backoff struct {
	Report Report // may be nil
	Err    error  // of the last attempt

	pause    time.Duration
	since    time.Time // when the first of the failed attempts began
	reported bool
}

// Try makes one attempt. It returns how long to wait before the next, or 0 if it worked.
func (b *Backoff) Try(attempt func() error) time.Duration {
	began := time.Now()
	b.Err = survive(attempt)
	if b.Err == nil {
		b.Reset()
		return 0
	}
	if b.pause == 0 {
		b.since = began
	}
	b.pause = min(max(2*b.pause, firstPause), longestPause)
	if b.Report != nil && time.Since(b.since) >= passing {
		b.reported = true
		b.Report(b.Err)
	}
	return b.pause
}

// Reset forgets the failures so far.
func (b *Backoff) Reset() {
	if b.reported {
		b.Report(nil)
	}
	b.pause, b.reported = 0, false
}

func survive(attempt func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = advice.With(fmt.Errorf("a fault in agentlight: %v", cause), "please report it")
		}
	}()
	return attempt()
}

// Until repeats an attempt until it works or ctx ends.
func (b *Backoff) Until(ctx context.Context, attempt func() error) {
	defer b.Reset()
	for {
		pause := b.Try(func() error {
			if err := attempt(); ctx.Err() == nil {
				return err
			}
			return nil
		})
		if pause == 0 || !Sleep(ctx, pause) {
			return
		}
	}
}

// Sleep waits, and reports whether ctx is still alive.
func Sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(pause):
	}
	return ctx.Err() == nil
}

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
