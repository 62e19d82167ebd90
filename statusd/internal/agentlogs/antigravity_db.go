package agentlogs

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"time"

	"agentlight/hooks"
	"agentlight/internal/stall"
	"agentlight/internal/status"
	"agentlight/statusd/internal/sqlite"
)

const (
	// commitLag is how long a write may take to show: the index that a reader goes by changes with no event.
	commitLag = time.Second
	// queryGap is the least time between two runs of a query, since a reply is written many times a second.
	queryGap = 200 * time.Millisecond

	// Status 9 waits, unless the user has sent a prompt (type 14) since. Only the newest
	// steps are looked at, so that a long conversation costs no more than a short one.
	waitingStep = `WITH newest AS (SELECT idx, step_type, status FROM steps ORDER BY idx DESC LIMIT 64)
		SELECT step_type FROM newest WHERE status = 9 AND idx > (SELECT ifnull(max(idx), -1) FROM newest WHERE step_type = 14)`
	askStep = "138"
)

// databases reads for one call of Read, and notes there what went wrong and when to look again.
type databases struct {
	record hooks.Record
	now    time.Time
	seen   *Summary
	// earlier holds the last call's results, and results this one's.
	earlier, results map[[2]string]queryResult
}

type queryResult struct {
	rows        [][]string
	err         error
	at, written time.Time
}

// settled reports whether the result can change only with another write.
func (q queryResult) settled() bool {
	return q.at.Sub(q.written).Abs() >= commitLag && !errors.Is(q.err, sqlite.ErrBusy)
}

// query answers from the last result while the database is unchanged, or was asked just now.
func (d databases) query(path, query string, args ...string) queryResult {
	key, written := [2]string{path, query}, lastWritten(path)
	result := d.earlier[key]
	current := result.settled() && result.written.Equal(written)
	if !current && d.now.Sub(result.at).Abs() >= queryGap {
		rows, err := sqlite.Query(path, query, args...)
		if errors.Is(err, sqlite.ErrBusy) {
			rows = result.rows
		}
		result = queryResult{rows, err, d.now, written}
	}
	d.results[key] = result
	if !result.settled() || !result.written.Equal(written) {
		d.seen.readAgain(result.at.Add(queryGap))
	} else if !errors.Is(result.err, fs.ErrNotExist) {
		d.seen.Problem = cmp.Or(d.seen.Problem, problem(d.record, path, result.err, d.now))
	}
	return result
}

// waiting returns the time of a conversation's last write if one of its steps waits for the user.
func (d databases) waiting(path string) (time.Time, status.Kind) {
	switch result := d.query(path, waitingStep); {
	case len(result.rows) == 0:
		return time.Time{}, ""
	case result.rows[0][0] == askStep:
		return result.written, status.Question
	default:
		return result.written, status.Permission
	}
}

func withJournal(database string) []string { return []string{database, database + "-wal"} }

func lastWritten(database string) (last time.Time) {
	for _, path := range withJournal(database) {
		if info, err := os.Stat(stall.Reach(path)); err == nil && info.Size() > 0 && modified(info).After(last) {
			last = modified(info)
		}
	}
	return last
}
