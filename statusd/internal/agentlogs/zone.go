package agentlogs

import (
	"runtime"
	"slices"
	"time"
)

// A text log stamps its lines with its writer's local time, and names no zone. That zone need not be
// ours: a process keeps the one that it started in, or follows the system's, while the laptop travels.
// So the zone is read from the log itself, whose last line was written at the file's time.

const (
	zoneStep  = 15 * time.Minute // any two zones are a multiple of this apart
	widestGap = 26 * time.Hour   // and at most this far
	// flushLag is how long a line may take to reach its file.
	flushLag = 45 * time.Second
)

// stampedLine is a line of a text log. Until place has run, at is the stamp read as if it were UTC.
type stampedLine struct {
	at      time.Time
	message string
}

// logZone is how far ahead of UTC the writer of one log was last seen to be.
type logZone struct {
	offset time.Duration
	known  bool
}

// place turns the stamps of a log's new lines into true times. written is the file's time.
func (z *logZone) place(lines []stampedLine, written time.Time) {
	if len(lines) == 0 {
		return
	}
	last := lines[len(lines)-1].at
	// Windows leaves the time of a file alone while its writer has it open.
	if offset, ok := zoneBetween(last, written, flushLag); ok && runtime.GOOS != "windows" {
		z.offset, z.known = offset, true
	} else if !z.known {
		z.offset = systemOffset(last)
	}
	offset, next := z.offset, last.Add(-z.offset)
	for i, line := range slices.Backward(lines) {
		// No line is later than the next, so one that seems to be is from a zone further east.
		if ahead := line.at.Add(-offset).Sub(next); ahead > zoneStep/2 {
			offset += (ahead + zoneStep - 1).Truncate(zoneStep)
		}
		next = line.at.Add(-offset)
		lines[i].at = next
	}
}

// zoneBetween returns the difference of zones that puts a stamp within tolerance of the true time, if one does.
func zoneBetween(stamp, truth time.Time, tolerance time.Duration) (time.Duration, bool) {
	gap := stamp.Sub(truth)
	offset := gap.Round(zoneStep)
	return offset, (gap-offset).Abs() <= tolerance && offset.Abs() <= widestGap
}
