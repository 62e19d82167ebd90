package agentlogs

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"time"

	"github.com/tidwall/gjson"
)

const (
	// maxBacklog is how far back from its end a log is read.
	maxBacklog = 4 << 20
	// lineStart is how much of a line is looked at. Types and ids come first.
	lineStart = 64 << 10
	// anchorSize is how many bytes before the offset tell a rewritten log from a longer one.
	anchorSize = 64
)

// tail reads a log's lines from where it last stopped.
type tail struct {
	path   string
	offset int64
	anchor []byte
	// lines and known count what was read, and what of it had a shape that we know.
	lines, known int
}

// logState is what a reader has gathered from a log.
type logState interface {
	reset()
	// take reads one line, written by the given time, and reports whether it knew its shape.
	take(line gjson.Result, written time.Time) bool
}

// follow hands the new whole lines of JSON to state, from the start if the log was rewritten.
func (t *tail) follow(path string, state logState) error {
	return t.followLines(path, state.reset, func(line string, written time.Time) bool { return state.take(gjson.Parse(line), written) })
}

func (t *tail) followLines(path string, reset func(), take func(line string, written time.Time) bool) error {
	f, info, err := openRegular(path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	if path != t.path || !bytes.Equal(before(f, t.offset), t.anchor) {
		*t = tail{path: path}
		reset()
	}
	if size := info.Size(); size > t.offset {
		cut := size-t.offset > maxBacklog
		if cut {
			t.offset = size - maxBacklog
		}
		t.scan(io.NewSectionReader(f, t.offset, size-t.offset), cut, func(line string) bool { return take(line, info.ModTime()) })
		t.anchor = before(f, t.offset)
	}
	if t.lines >= 3 && t.known == 0 {
		return errChanged
	}
	return nil
}

func (t *tail) scan(section *io.SectionReader, skipFirst bool, take func(line string) bool) {
	reader := bufio.NewReaderSize(section, int(min(section.Size()+1, lineStart)))
	for ; ; skipFirst = false {
		piece, err := reader.ReadSlice('\n')
		start, length := string(piece), len(piece)
		for errors.Is(err, bufio.ErrBufferFull) {
			piece, err = reader.ReadSlice('\n')
			length += len(piece)
		}
		if err != nil {
			return // the rest of the line is yet to be written
		}
		t.offset += int64(length)
		if !skipFirst {
			t.lines++
			if take(start) {
				t.known++
			}
		}
	}
}

func before(f io.ReaderAt, offset int64) []byte {
	anchor := make([]byte, min(offset, anchorSize))
	n, _ := f.ReadAt(anchor, offset-int64(len(anchor)))
	return anchor[:n]
}
