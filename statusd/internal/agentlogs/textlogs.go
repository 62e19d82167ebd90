package agentlogs

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"agentlight/internal/stall"
)

// textLogs follows logs of plain lines. Each line has its own time, so what a reader
// has gathered outlives a rotation, and the order of the files is of no account.
type textLogs map[string]*tail

// follow hands take the new lines of the logs that were written since the given time.
// take reports whether it knew the line's shape.
func (l *textLogs) follow(paths []string, since time.Time, take func(line string) bool) error {
	err, tails := fs.ErrNotExist, textLogs{}
	for _, path := range paths {
		info, failed := os.Stat(stall.Reach(path))
		// Windows leaves the time of a file alone while its writer has it open.
		if failed == nil && (runtime.GOOS == "windows" || !info.ModTime().Before(since.Add(-fileTimeLag))) {
			tails[path] = cmp.Or((*l)[path], new(tail))
			failed = tails[path].followLines(path, func() {}, func(line string, _ time.Time) bool { return take(line) })
		}
		if errors.Is(err, fs.ErrNotExist) || failed != nil && !errors.Is(failed, fs.ErrNotExist) {
			err = failed
		}
	}
	*l = tails
	return err
}

// fileTimeLag allows for file systems whose times are coarse.
const fileTimeLag = 2 * time.Second

// editorLine takes apart a line of VS Code or a fork: "2026-12-01 09:30:05.120 [info] MESSAGE".
func editorLine(line string) (at time.Time, message string, ok bool) {
	stamp, rest, _ := strings.Cut(line, " [")
	_, message, _ = strings.Cut(rest, "] ")
	at, err := time.ParseInLocation("2006-01-02 15:04:05.000", stamp, time.Local)
	return at.UTC(), message, err == nil
}

// editorWindows lists the log folders of the windows of an editor's latest launch.
// Every run of its command makes a folder in logs, but only a launch has windows.
func editorWindows(data string) (windows []string) {
	launches, _ := os.ReadDir(stall.Reach(filepath.Join(data, "logs")))
	for _, launch := range slices.Backward(launches) {
		dir := filepath.Join(data, "logs", launch.Name())
		entries, _ := os.ReadDir(stall.Reach(dir))
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), "window") {
				windows = append(windows, filepath.Join(dir, entry.Name()))
			}
		}
		if windows != nil {
			break
		}
	}
	return windows
}

// withRotated adds the name that an editor gives a log when it begins a new one.
func withRotated(logs []string) (paths []string) {
	for _, log := range logs {
		paths = append(paths, strings.TrimSuffix(log, ".log")+".1.log", log)
	}
	return paths
}
