package agentlogs

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/internal/stall"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// agyLog is what the log of one run of Antigravity's CLI has said.
type agyLog struct {
	path string
	of   proc.ID
	logs textLogs

	asked, answered time.Time
	kind            status.Kind
	end             resolve.End
}

// find returns the log of the session's process. Each run has its own, which names its pid at the start.
func (l *agyLog) find(w World, r hooks.Record, root string) string {
	const tried, head = 64, 4 << 10
	if l.of == r.Process && l.path != "" || r.Process.PID == 0 {
		return l.path
	}
	*l = agyLog{of: r.Process}
	pid := regexp.MustCompile(`\bpid ` + strconv.Itoa(r.Process.PID) + `\b`)
	entries, _ := os.ReadDir(stall.Reach(filepath.Join(root, "log")))
	// An older log may name the same pid.
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		info, err := entry.Info()
		return err != nil || !strings.HasPrefix(entry.Name(), "cli-") || info.ModTime().Before(w.Processes.StartedAt(r.Process).Add(-fileTimeLag))
	})
	for _, entry := range slices.Backward(entries[max(len(entries)-tried, 0):]) {
		f, _, err := openRegular(filepath.Join(root, "log", entry.Name()))
		if err != nil {
			continue
		}
		start, _ := io.ReadAll(io.LimitReader(f, head))
		_ = f.Close()
		if pid.Match(start) {
			l.path = f.Name()
			break
		}
	}
	return l.path
}

func (l *agyLog) read(w World, r hooks.Record, root string, now time.Time) error {
	if l.find(w, r, root) == "" {
		return fs.ErrNotExist
	}
	return l.logs.follow([]string{l.path}, r.Turn.Opened.Time(),
		func(line string) (stampedLine, bool) { return agyLine(line, now) },
		func(at time.Time, message string) { l.take(at, message, r.Session) })
}

// take goes by how a message begins, since the log quotes prompts too.
func (l *agyLog) take(at time.Time, message, session string) {
	begins := func(words string) bool { return strings.HasPrefix(message, words) }
	names := slices.Contains(strings.FieldsFunc(message[:min(len(message), 256)], func(c rune) bool { return strings.ContainsRune(" =,:\r\n", c) }), session)
	switch {
	case begins("Surfacing tool confirmation"):
		l.asked, l.kind = at, status.Permission
	case begins("Surfacing ask_question"):
		l.asked, l.kind = at, status.Question
	case begins("Responding to tool confirmation"), begins("Responding to pending ask_question"), begins("AskQuestion response"):
		l.asked, l.answered = time.Time{}, at
		if names && strings.Contains(message, "approved=false") { // the turn stops there, unless a hook says otherwise
			l.end = resolve.End{State: status.Idle, At: at}
		}
	case begins("Cancelling in-progress response") && names:
		l.asked, l.end = time.Time{}, resolve.End{State: status.Idle, At: at}
	}
}

// waitsSince is zero unless a dialog is open. Its line names no conversation,
// so it is that of the turn which is open, until that turn's next hook.
func (l *agyLog) waitsSince(r hooks.Record) time.Time {
	if active := r.Turn.Active.Time(); l.asked.Before(active) || !l.end.At.Before(active) {
		return time.Time{}
	}
	return l.asked
}

// agyLine takes apart "I1201 09:30:05.120000 37 file.go:12] MESSAGE", whose time is local and has no year.
func agyLine(line string, now time.Time) (stampedLine, bool) {
	const layout = "0102 15:04:05.000000"
	head, message, found := strings.Cut(line, "] ")
	if !found || len(head) <= len(layout) {
		return stampedLine{}, false
	}
	for year := now.Year() + 1; year >= now.Year()-1; year-- {
		at, err := time.Parse("2006"+layout, strconv.Itoa(year)+head[1:1+len(layout)])
		if err == nil && at.Sub(now) < 24*time.Hour {
			return stampedLine{hooks.MillisOf(at).Time(), message}, true
		}
	}
	return stampedLine{}, false
}
