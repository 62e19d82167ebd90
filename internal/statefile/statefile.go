// Package statefile reads and updates versioned JSON documents that several
// processes share.
package statefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"agentlight/internal/advice"
	"agentlight/internal/files"
	"agentlight/internal/paths"
)

const (
	// MaxSize is the largest document that is read.
	MaxSize  = 8 << 20
	lockWait = 5 * time.Second
)

// The ways in which a document can be there and yet unusable.
var (
	ErrNewer   = advice.New("written by a newer agentlight", "upgrade to use it")
	ErrCorrupt = errors.New("damaged")
)

// File is one document of type T, a struct with a "version" field.
type File[T any] struct {
	Dirs    paths.Dirs
	Path    string
	Version int // the newest format that T can hold whole
}

// Read returns the document. A missing one is the zero T and no error.
func (f File[T]) Read() (T, error) {
	doc, _, err := f.read()
	return doc, err
}

func (f File[T]) read() (doc T, data []byte, err error) {
	file, err := files.Open(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return doc, nil, nil
	} else if err != nil {
		return doc, nil, err
	}
	defer func() { _ = file.Close() }()
	data, err = io.ReadAll(io.LimitReader(file, MaxSize+1))
	if err != nil {
		return doc, nil, err
	}
	var head struct{ Version int }
	err = json.Unmarshal(data, &head)
	switch {
	case len(data) > MaxSize:
		err = fmt.Errorf("larger than %d MiB", MaxSize>>20)
	case err == nil && head.Version > f.Version:
		return doc, nil, fmt.Errorf("%s: format %d was %w", paths.Short(f.Path), head.Version, ErrNewer)
	case err == nil:
		err = json.Unmarshal(data, &doc)
	}
	if err != nil {
		var zero T
		return zero, nil, fmt.Errorf("%s is %w: %w", paths.Short(f.Path), ErrCorrupt, err)
	}
	return doc, data, nil
}

// Update changes the document under a lock and saves it durably, unless change
// fails or changes nothing. change must set the version field. A damaged
// document is set aside as Path+".damaged"; a newer one is left alone.
func (f File[T]) Update(change func(*T) error) error {
	release, err := files.Lock(f.Dirs.Lock(filepath.Base(f.Path)), lockWait)
	if err != nil {
		return err
	}
	defer release()
	doc, before, err := f.read()
	if errors.Is(err, ErrCorrupt) {
		err = os.Rename(f.Path, f.Path+".damaged")
	}
	if err != nil {
		return err
	}
	if err := change(&doc); err != nil {
		return err
	}
	after, err := json.Marshal(doc)
	after = append(after, '\n')
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	options := files.WriteOptions{Durable: true}
	if filepath.Dir(f.Path) == f.Dirs.State {
		options.TempDir = f.Dirs.Temp()
	}
	return files.Write(f.Path, after, options)
}
