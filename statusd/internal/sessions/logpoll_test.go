package sessions_test

import (
	"os"
	"testing"
	"time"

	"agentlight/internal/status"
	"agentlight/statusd/internal/sessions"
)

func TestAWriteThatNoWatchReportsIsFoundByThePoll(t *testing.T) {
	before := *sessions.PollsLogs
	t.Cleanup(func() { *sessions.PollsLogs = before })
	*sessions.PollsLogs = true
	s := newSession(t, "codex")
	s.rollout("task_started", "")
	s.send("UserPromptSubmit")
	s.pass(time.Minute)
	log, err := os.OpenFile(s.log(), os.O_WRONLY|os.O_APPEND, 0)
	s.must(err)
	defer log.Close()
	_, err = log.WriteString(`{"timestamp":` + asJSON(s.now) + `,"type":"event_msg","payload":{"type":"turn_aborted","reason":"interrupted"}}` + "\n")
	s.must(err)
	s.pass(2 * time.Second)
	s.want(status.Idle)
}
