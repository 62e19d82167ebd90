package files

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// rename retries briefly: Windows refuses to replace a file while a reader or
// a virus scanner has it open.
func rename(from, to string) error {
	for pause := time.Millisecond; ; pause *= 2 {
		err := os.Rename(from, to)
		busy := errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
		if !busy || pause > 128*time.Millisecond {
			return err
		}
		time.Sleep(pause)
	}
}
