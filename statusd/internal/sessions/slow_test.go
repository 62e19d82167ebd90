package sessions_test

import (
	"errors"
	"math"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"agentlight/internal/config"
	"agentlight/internal/proc"
	"agentlight/internal/proc/proctest"
	"agentlight/internal/stall"
	"agentlight/internal/status"
	"agentlight/statusd/internal/sessions"
)

// stuckProcess is a process table in which one process gives no command line until answer is closed.
type stuckProcess struct {
	proc.Table
	pid    int
	answer chan struct{}
	asked  *atomic.Int32
}

func (s stuckProcess) Args(pid int) []string {
	if pid == s.pid {
		s.asked.Add(1)
		<-s.answer
	}
	return s.Table.Args(pid)
}

func TestAProcessThatDoesNotAnswerIsAProblemUntilItDoesAndHidesNoRow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		w.start(1001, proctest.Process{Name: "opencode"})
		w.hook("opencode", "session.created", `{"properties":{"sessionID":"far"}}`, 1001, nil)
		w.start(1002, proctest.Process{Name: "claude"})
		w.hook("claude", "PermissionRequest", `{"session_id":"near","tool_name":"Bash"}`, 1002, nil)
		processes, reads := stuckProcess{w.table, 1001, make(chan struct{}), new(atomic.Int32)}, stall.NewGroup()
		table := sessions.New(sessions.Config{Dirs: w.dirs, Processes: processes, Getenv: func(string) string { return "" }, Home: w.home, Reads: reads}, config.Defaults())
		for range 10 {
			table.Reload()
			table.Settle(w.now)
		}
		if s := table.Snapshot(math.MaxInt, w.now); len(s.Sessions) != 2 || s.Light != status.Waiting || !errors.Is(reads.Err(), stall.ErrStalled) || processes.asked.Load() != 1 {
			t.Errorf("after %d reads: %v, %+v", processes.asked.Load(), reads.Err(), s)
		}
		close(processes.answer)
		synctest.Wait()
		if table.Settle(w.now); reads.Err() != nil {
			t.Error(reads.Err())
		}
	})
}
