// Package sqlite reads other programs' SQLite databases, and never writes to them.
package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/ncruces/go-sqlite3"

	"agentlight/internal/stall"
)

const (
	maxTime = 500 * time.Millisecond
	maxRows = 256
)

// ErrBusy means that the owner held the database. A later query may get through.
var ErrBusy error = sqlite3.BUSY

// Query returns the first rows of a query, with each value as text. It keeps nothing open.
func Query(path, query string, args ...string) (rows [][]string, err error) {
	if info, err := os.Stat(stall.Reach(path)); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a file")
	}
	defer func() {
		// The library panics when it cannot get memory.
		if cause := recover(); cause != nil {
			rows, err = nil, fmt.Errorf("it cannot be read: %v", cause)
		}
	}()
	ctx, cancel := context.WithTimeout(context.Background(), maxTime)
	defer cancel()
	db, err := sqlite3.OpenContext(ctx, address(path))
	if err != nil {
		return nil, err
	}
	defer func() { _ = db.Close() }()
	db.SetInterrupt(ctx)
	statement, _, err := db.Prepare(query)
	if err != nil {
		return nil, err
	}
	defer func() { _ = statement.Close() }()
	for i, arg := range args {
		if err := statement.BindText(i+1, arg); err != nil {
			return nil, err
		}
	}
	for len(rows) < maxRows && statement.Step() {
		row := make([]string, statement.ColumnCount())
		for i := range row {
			row[i] = statement.ColumnText(i)
		}
		rows = append(rows, row)
	}
	return rows, statement.Err()
}

// address is the URI that opens path read-only. With no write-ahead log, even a reader
// would create one, or take a lock that its owner's next write fails on. Immutable does neither.
func address(path string) string {
	options := "mode=ro"
	if _, err := os.Stat(path + "-wal"); errors.Is(err, fs.ErrNotExist) {
		options += "&immutable=1"
	}
	return "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + "?" + options
}
