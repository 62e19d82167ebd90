package screenrules

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"agentlight/internal/paths"
	"agentlight/internal/text/saved"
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
	data, err := saved.Text(data)
	if bad, ok := errors.AsType[saved.NotText](err); ok {
		return nil, bad.In(path)
	}
	return data, nil
}
