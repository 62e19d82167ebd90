package usage

import (
	"context"
	"errors"
	"time"
)

const (
	floor         = 5 * time.Minute
	maxBackOff    = 6 * time.Hour
	maxRetryAfter = 7 * 24 * time.Hour
	fetchTimeout  = 30 * time.Second
)

// Consented reports whether the user has turned the provider on.
func (r Reader) Consented(p Provider) bool {
	rec, _ := r.file(p).Read()
	return !rec.ConsentedAt.IsZero()
}

// Consent turns a provider on, or turns it off and forgets its figures. The
// time of the next request is kept, so that off and on is no way round it.
func (r Reader) Consent(p Provider, given bool) error {
	return r.update(p, func(rec *record) error {
		if !given {
			rec.ConsentedAt, rec.Meters, rec.Problem = time.Time{}, nil, ""
		} else if rec.ConsentedAt.IsZero() {
			rec.ConsentedAt = r.Now().UTC()
		}
		return nil
	})
}

// wait is how long the provider must still be left alone.
func (rec record) wait(now time.Time) time.Duration {
	// After the clock was set back, the pause is no longer than it was meant to be.
	return max(min(rec.NextAt.Sub(now), rec.NextAt.Sub(rec.AskedAt)), 0)
}

// Fetch asks the provider, if the user has consented, and stores what it says.
// If it is too soon, Fetch only returns how long there is to go. The error is
// about the record; the provider's own failure becomes a Problem.
func (r Reader) Fetch(ctx context.Context, p Provider) (tooSoon time.Duration, err error) {
	if p.fetch == nil || !r.Settings.Usage.Enabled || !r.Consented(p) {
		return 0, nil
	}
	// The time of the request is stored before it is made, so a crash or a second process cannot repeat it.
	var before record
	err = r.update(p, func(rec *record) error {
		now := r.Now().UTC()
		before, tooSoon = *rec, rec.wait(now)
		if tooSoon == 0 {
			rec.AskedAt, rec.NextAt = now, now.Add(floor)
		} else if rec.AskedAt.After(now) {
			rec.AskedAt, rec.NextAt = now, now.Add(tooSoon)
		}
		return nil
	})
	if err != nil || tooSoon > 0 || before.ConsentedAt.IsZero() {
		return tooSoon, err
	}
	limited, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	meters, failure := p.fetch(limited, r)
	if failure != nil && ctx.Err() != nil {
		return 0, nil // we gave up; that is no news about the provider
	}
	return 0, r.update(p, func(rec *record) error {
		unattended := errors.Is(failure, errUnattended)
		if _, unsent := errors.AsType[unsentError](failure); unsent || unattended {
			rec.AskedAt, rec.NextAt = before.AskedAt, before.NextAt
		}
		if busy, ok := errors.AsType[busyError](failure); ok {
			rec.Refusals++
			rec.NextAt = r.Now().UTC().Add(backOff(rec.Refusals, busy.retryAfter))
		}
		if unattended || rec.ConsentedAt.IsZero() { // or turned off meanwhile
			return nil
		}
		rec.Problem = describe(failure)
		if failure == nil {
			rec.Meters, rec.Refusals = stamp(p, meters), 0
		}
		return nil
	})
}

// backOff is the longer of what the provider asked for and a pause that doubles.
func backOff(refusals int, retryAfter time.Duration) time.Duration {
	return max(min(floor<<min(max(refusals, 1), 10), maxBackOff), min(retryAfter, maxRetryAfter))
}
