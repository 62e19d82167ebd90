package files

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
)

// Log is a file and its predecessor, Path+".1". It never outgrows twice its Cap.
// Several processes may append.
type Log struct {
	Path string
	Cap  int64 // the size at which the file becomes the predecessor
}

// Append adds one line, which must hold no line break.
func (l Log) Append(line []byte) error {
	return InFolder(filepath.Dir(l.Path), func() error {
		f, err := os.OpenFile(l.Path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		_, err = f.Write(append(line[:len(line):len(line)], '\n'))
		info, statErr := f.Stat()
		if err := errors.Join(err, statErr, f.Close()); err != nil || info.Size() < l.Cap {
			return err
		}
		return os.Rename(l.Path, l.Path+".1")
	})
}

// Lines returns the whole lines that are kept, oldest first.
func (l Log) Lines() [][]byte {
	var lines [][]byte
	for _, path := range []string{l.Path + ".1", l.Path} {
		data, _ := os.ReadFile(path) // a log that was never written is empty
		for line := range bytes.Lines(data) {
			if line, whole := bytes.CutSuffix(line, []byte("\n")); whole {
				lines = append(lines, line)
			}
		}
	}
	return lines
}
