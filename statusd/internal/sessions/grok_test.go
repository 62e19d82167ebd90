package sessions_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"agentlight/internal/status"
)

func TestGroksFailedCompactionEndsAndItsNewSessionReplacesTheOld(t *testing.T) {
	s := newSession(t, "grok")
	ids := fmt.Sprintf(`"sessionId":"s","transcriptPath":%q`, s.log())
	s.hook("grok", "PreCompact", `{`+ids+`,"source":"manual"}`, agentPID, nil)
	s.want(status.Thinking)
	s.write(filepath.Join(s.home, "compaction_requests", "1.json"), "{}")
	s.want(status.Idle)
	s.write(filepath.Join(s.home, ".grok", "active_sessions.json"),
		fmt.Sprintf(`[{"session_id":"new","pid":%d,"opened_at":%q}]`, agentPID, s.now.Format(time.RFC3339Nano)))
	s.want(gone)
}
