package agentlogs

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/stall"
)

const maxStatusFile = 1 << 20

var errChanged = errors.New("its format is not the one that agentlight knows")

// folder marks a path in Reader.Watch as a whole folder.
func folder(parts ...string) string { return filepath.Join(parts...) + string(filepath.Separator) }

// openRegular refuses what could block a reader, such as a FIFO.
func openRegular(path string) (*os.File, fs.FileInfo, error) {
	f, err := files.Open(stall.Reach(path))
	if err != nil {
		return nil, nil, err
	}
	info, err := f.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errChanged
	}
	if err != nil {
		_ = f.Close()
		return nil, nil, err
	}
	return f, info, nil
}

// readEnd returns the last bytes of a file.
func readEnd(path string, size int64) ([]byte, fs.FileInfo, error) {
	f, info, err := openRegular(path)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = f.Close() }()
	data := make([]byte, min(size, info.Size()))
	n, err := f.ReadAt(data, info.Size()-int64(len(data)))
	if errors.Is(err, io.EOF) { // it is being rewritten, and the next event will tell
		err = nil
	}
	return data[:n], info, err
}

// modified is a file's time, to the millisecond like a record's.
func modified(info fs.FileInfo) time.Time { return hooks.MillisOf(info.ModTime()).Time() }

func exists(path string) bool {
	_, err := os.Stat(stall.Reach(path))
	return err == nil
}

// isPlainName reports whether an id from outside may be part of a path.
func isPlainName(id string) bool { return filepath.IsLocal(id) && !strings.ContainsAny(id, `/\`) }

// readObject reads a small JSON file that its agent rewrites in place, and so
// tries again if it finds a fresh one half written.
func readObject(path string) (gjson.Result, error) {
	for tries := 3; ; tries-- {
		f, info, err := openRegular(path)
		if err != nil {
			return gjson.Result{}, err
		}
		data, err := io.ReadAll(io.LimitReader(f, maxStatusFile))
		_ = f.Close()
		if object := gjson.ParseBytes(data); err != nil || object.IsObject() && gjson.ValidBytes(data) {
			return object, err
		}
		if tries == 1 || time.Since(info.ModTime()).Abs() > time.Second {
			return gjson.Result{}, errChanged
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// rewriteLimit is how long a file may stay half written before it counts as damaged.
const rewriteLimit = 2 * time.Second

// followedObject is a file for readObject that is read at each change. What it said
// when it was last whole stands while its agent is rewriting it.
type followedObject struct {
	whole gjson.Result
	// doubtedUntil is when the file must be whole again, and so must be read again. It is zero unless a rewrite is under way.
	doubtedUntil time.Time
}

// read returns the fields that a gjson path selects. Only those are kept, since the file may hold a prompt.
func (o *followedObject) read(path, fields string, now time.Time) (gjson.Result, error) {
	object, err := readObject(path)
	if errors.Is(err, errChanged) && o.whole.Exists() {
		if o.doubtedUntil = cmp.Or(o.doubtedUntil, now.Add(rewriteLimit)); now.Before(o.doubtedUntil) {
			return o.whole, nil
		}
	}
	*o = followedObject{}
	if err == nil {
		o.whole = object.Get(fields)
	}
	return o.whole, err
}

// problem describes a failed read for doctor. A file may be missing for the first
// moments of a session.
func problem(r hooks.Record, path string, err error, now time.Time) error {
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case err == nil, missing && (r.Turn.Active == 0 || now.Sub(r.Started.Time()) < 5*time.Second):
		return nil
	case missing:
		return fmt.Errorf("%s: %s is missing", r.Agent, paths.Short(path))
	}
	return fmt.Errorf("%s: cannot use %s: %w", r.Agent, paths.Short(path), err)
}

// timeOf reads an RFC 3339 time, to the millisecond like a record's.
func timeOf(value gjson.Result, fallback time.Time) time.Time {
	t, err := time.Parse(time.RFC3339Nano, value.Str)
	if err != nil {
		t = fallback
	}
	return hooks.MillisOf(t).Time()
}
