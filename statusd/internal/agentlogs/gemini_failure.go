package agentlogs

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/internal/stall"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// Under the Agent Client Protocol, a failure leaves the same line in Gemini CLI's transcript as a cancel. But only
// a failure also leaves a report in the temporary folder. It names no session, so it is matched by its time.

const (
	geminiReportPrefix = "gemini-client-error-Turn.run-sendMessageStream-"
	// geminiReportLag is how long the report usually takes, and geminiReportWindow how far from the line it may be.
	geminiReportLag    = 250 * time.Millisecond
	geminiReportWindow = 2 * time.Second
	// geminiReportHead holds the error. The conversation follows it.
	geminiReportHead = 2 << 10
)

// cutShort tells how a turn ended that stopped at the given time with no hook. It is zero while that is not yet known.
func (g *geminiReader) cutShort(r hooks.Record, at, now time.Time, seen *Summary) resolve.End {
	if g.settledEnd.At.Equal(at) {
		return g.settledEnd
	}
	if first := at.Add(geminiReportLag); now.Before(first) {
		seen.readAgain(first)
		return resolve.End{}
	}
	end := resolve.End{State: status.Idle, At: at}
	getenv := g.world.Processes.Getenv(r.Process.PID)
	if message, found := geminiReportAround(cmp.Or(getenv("TMPDIR"), getenv("TMP"), getenv("TEMP"), os.TempDir()), at); found {
		end.State, end.Cause = hooks.Failure(message), hooks.CauseOf(message)
	}
	if last := at.Add(geminiReportWindow); now.Before(last) {
		seen.readAgain(last)
	} else {
		g.settledEnd = end
	}
	return end
}

// geminiReportAround returns the error of a report that was written at about that time.
func geminiReportAround(folder string, at time.Time) (message string, found bool) {
	entries, _ := os.ReadDir(stall.Reach(folder))
	for _, entry := range entries {
		// The name ends in a time such as 2026-12-31T14-12-46-901Z.
		const layout = "2006-01-02T15-04-05"
		stamp, isReport := strings.CutPrefix(entry.Name(), geminiReportPrefix)
		if !isReport || len(stamp) < len(layout)+4 {
			continue
		}
		written, err := time.Parse(layout+".000", stamp[:len(layout)]+"."+stamp[len(layout)+1:len(layout)+4])
		if err != nil || written.Before(at.Add(-geminiReportLag)) || written.After(at.Add(geminiReportWindow)) {
			continue
		}
		if file, _, err := openRegular(filepath.Join(folder, entry.Name())); err == nil {
			head, _ := io.ReadAll(io.LimitReader(file, geminiReportHead))
			_ = file.Close()
			return gjson.GetBytes(head, "error.message").Str, true
		}
	}
	return "", false
}
