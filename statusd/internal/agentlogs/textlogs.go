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
type textLogs map[string]*textLog

type textLog struct {
	tail
	zone logZone
}

// lineParser takes a line apart, and reports whether it knew the shape. A line with no stamp has the zero time.
type lineParser func(line string) (parsed stampedLine, known bool)

// follow hands take the new stamped lines of the logs that were written since the given time.
func (l *textLogs) follow(paths []string, since time.Time, parse lineParser, take func(at time.Time, message string)) error {
	err, logs := fs.ErrNotExist, textLogs{}
	for _, path := range paths {
		info, failed := os.Stat(stall.Reach(path))
		// Windows leaves the time of a file alone while its writer has it open.
		if failed == nil && (runtime.GOOS == "windows" || !info.ModTime().Before(since.Add(-fileTimeLag))) {
			logs[path] = cmp.Or((*l)[path], new(textLog))
			var lines []stampedLine
			lines, failed = logs[path].newLines(path, parse)
			for _, line := range lines {
				take(line.at, line.message)
			}
		}
		if errors.Is(err, fs.ErrNotExist) || failed != nil && !errors.Is(failed, fs.ErrNotExist) {
			err = failed
		}
	}
	*l = logs
	return err
}

func (l *textLog) newLines(path string, parse lineParser) (lines []stampedLine, err error) {
	var written time.Time
	err = l.followLines(path, func() {}, func(line string, fileTime time.Time) bool {
		parsed, known := parse(line)
		if !parsed.at.IsZero() {
			lines, written = append(lines, parsed), fileTime
		}
		return known
	})
	l.zone.place(lines, written)
	return lines, err
}

// fileTimeLag allows for file systems whose times are coarse.
const fileTimeLag = 2 * time.Second

// editorLine takes apart a line of VS Code or a fork: "2026-12-01 09:30:05.120 [info] MESSAGE".
// Their logs have lines of every shape, so none is unknown.
func editorLine(line string) (stampedLine, bool) {
	stamp, rest, _ := strings.Cut(line, " [")
	_, message, _ := strings.Cut(rest, "] ")
	at, _ := time.Parse("2006-01-02 15:04:05.000", stamp)
	return stampedLine{at, message}, true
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
