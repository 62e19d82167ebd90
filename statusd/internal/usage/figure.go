package usage

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/stall"
	"agentlight/internal/text"
	"agentlight/internal/text/saved"
)

const (
	maxFigure = 1e15
	maxLabel  = 32
	maxMeters = 24 // for one provider
)

var errShape = errors.New("the answer is not in a form that this agentlight knows; an upgrade may help")

// parse returns the JSON object in data. gjson alone would accept a cut-off
// document, and its own check has no limit of depth.
func parse(data []byte) (gjson.Result, bool) {
	if !json.Valid(data) {
		return gjson.Result{}, false
	}
	doc := gjson.ParseBytes(data)
	return doc, doc.IsObject()
}

// figure returns a number that is not negative, also one sent as a string, or nil.
func figure(value gjson.Result) *float64 {
	n, err := strconv.ParseFloat(value.String(), 64)
	if err != nil || !(n >= 0 && n <= maxFigure) { // NaN fails both
		return nil
	}
	return new(n + 0) // makes -0 plain 0
}

// cents returns a figure in hundredths as whole units.
func cents(value gjson.Result) *float64 {
	if n := figure(value); n != nil {
		return new(*n / 100)
	}
	return nil
}

// moment reads RFC 3339, a date, or Unix time in seconds or milliseconds. It
// returns the zero time for anything else.
func moment(value gjson.Result) time.Time {
	var t time.Time
	if n := figure(value); n != nil && *n > 1e11 {
		t = time.UnixMilli(int64(*n))
	} else if n != nil {
		t = time.Unix(int64(*n), 0)
	} else if full, err := time.Parse(time.RFC3339, value.Str); err == nil {
		t = full
	} else {
		t, _ = time.Parse(time.DateOnly, value.Str)
	}
	if t.Year() < 2000 || t.Year() > 9000 {
		return time.Time{}
	}
	return t.UTC()
}

// label makes a provider's key fit to show. The copy lets go of the document around it.
func label(key string) string { return text.Clean(strings.ReplaceAll(key, "_", " "), maxLabel) }

// readCapped returns a regular file of at most limit bytes, as UTF-8.
func readCapped(path string, limit int64) ([]byte, error) {
	if info, err := os.Stat(stall.Reach(path)); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > limit {
		return nil, fmt.Errorf("%s is not a file of at most %d MiB", paths.Short(path), limit>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data, err = saved.Text(data)
	if bad, ok := errors.AsType[saved.NotText](err); ok {
		return nil, bad.In(paths.Short(path))
	}
	return data, err
}

// readTail returns the last size bytes of a file, and whether that is all of it.
func readTail(path string, size int64) (data []byte, whole bool, err error) {
	f, err := files.Open(stall.Reach(path))
	if err != nil {
		return nil, false, err
	}
	defer func() { _ = f.Close() }()
	end, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, false, err
	}
	data = make([]byte, min(size, end))
	_, err = f.ReadAt(data, end-int64(len(data)))
	return data, size >= end, err
}
