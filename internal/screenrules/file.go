package screenrules

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"agentlight/internal/paths"
)

// MaxFile is the most bytes in a rule file or a fixture.
const MaxFile = 256 << 10

// readFile reads no more than decode needs to refuse a file.
func readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, MaxFile+1))
	if err != nil {
		return nil, fileError(path, err)
	}
	return data, nil
}

func fileError(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("%s: %w", paths.Short(path), err)
}

// decode returns a file's text as UTF-8 without a byte order mark. Windows
// PowerShell writes UTF-16 for `rules export aider > aider.json`.
func decode(path string, data []byte) ([]byte, error) {
	if len(data) > MaxFile {
		return nil, fmt.Errorf("%s: the file is larger than the limit of %d KiB", path, MaxFile>>10)
	}
	if bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff}) {
		decoded, err := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w; save it as UTF-8", path, err)
		}
		return decoded, nil
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if !utf8.Valid(line) {
			return nil, fmt.Errorf("%s:%d: the text is not UTF-8; save it as UTF-8", path, number)
		}
	}
	return data, nil
}
