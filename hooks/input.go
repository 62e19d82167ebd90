package hooks

import (
	"strings"
	"time"
)

const (
	// maxPayload is how much input is kept. The rest is drained unseen.
	maxPayload = 16 << 20
	// silenceWait is how long an open stdin may bring nothing, and closingWait
	// how long once what came looks whole.
	silenceWait = time.Second
	closingWait = 250 * time.Millisecond
	// drainWait ends input that never does, before any agent's own time limit.
	drainWait = 4 * time.Second
)

// readInput returns the start of the input. read fills a buffer within a time
// limit, and returns 0 at the end, on an error, or when the time is up.
func readInput(read func(buffer []byte, wait time.Duration) int) string {
	var kept strings.Builder
	start, wait := time.Now(), silenceWait
	for chunk := make([]byte, 2<<10); time.Since(start) < drainWait; {
		n := read(chunk, wait)
		if n <= 0 {
			break
		}
		keep := chunk[:min(n, maxPayload-kept.Len())]
		kept.Grow(len(keep)) // doubles, where Write would grow by a quarter
		kept.Write(keep)
		wait = silenceWait
		if n == len(chunk) && n < 64<<10 {
			chunk = make([]byte, 32*n)
		} else if n < len(chunk) && n == len(keep) && strings.HasSuffix(strings.TrimSpace(kept.String()), "}") {
			wait = closingWait
		}
	}
	return kept.String()
}
