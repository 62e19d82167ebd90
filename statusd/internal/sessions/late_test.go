package sessions_test

import (
	"testing"
	"time"

	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// relay passes on what Codex's daemon said at that time.
func (s session) relay(state status.State, said time.Time) {
	s.observe("feed", resolve.Observation{Source: status.FromSocket, Agent: "codex", Session: status.ID("codex", "s"), State: state, Since: said})
}

func TestLateStatusOfADaemonDoesNotUndoAnEnd(t *testing.T) {
	asks := func(s session) {
		s.send("PreToolUse "+bashCall, "PermissionRequest "+bash)
		s.relay(status.AwaitingInput, s.now)
	}
	for name, c := range map[string]struct {
		end  func(session)
		want []status.State
	}{
		"denial": {func(s session) {
			asks(s)
			s.send("Interrupt")
		}, []status.State{working, status.AwaitingInput, status.Idle}},
		"denial with no hook": {func(s session) {
			asks(s)
			s.pass(2 * time.Second)
			s.rollout("turn_aborted", "")
		}, []status.State{working, status.AwaitingInput, status.Idle}},
		"limit": {func(s session) {
			s.rollout("task_complete", `"error":{"codex_error_info":"usage_limit_exceeded"}`)
		}, []status.State{working, status.Limited}},
		"finish": {func(s session) {
			s.send("Stop")
			s.rollout("task_complete", spoke)
		}, []status.State{working, status.Done}},
	} {
		// The daemon may also stamp its last "active" just after the end.
		for _, stamp := range []time.Duration{-20 * time.Millisecond, 20 * time.Millisecond} {
			t.Run(name+" "+stamp.String(), func(t *testing.T) {
				s := newSession(t, "codex")
				s.rollout("task_started", "")
				s.send("UserPromptSubmit")
				c.end(s)
				ended := s.now
				s.pass(time.Second)
				s.relay(status.Thinking, ended.Add(stamp))
				s.pass(time.Second)
				s.relay(status.Idle, ended.Add(40*time.Millisecond))
				s.want(c.want[len(c.want)-1])
				s.wantHistory(c.want...)
			})
		}
	}
}

func TestDaemonsStatusCountsUntilTheEndIsFinalAndAgainAfterIt(t *testing.T) {
	s := newSession(t, "codex")
	s.send("UserPromptSubmit")
	s.relay(status.Thinking, s.now)
	s.send("Stop") // the user's own stop hook may send it back
	s.want(status.Thinking)
	s.send("UserPromptSubmit", "Interrupt")
	s.want(status.Idle)
	s.relay(status.Thinking, s.now)
	s.want(status.Thinking)
	s.send("UserPromptSubmit", "Interrupt")
	s.pass(20 * time.Millisecond)
	s.relay(status.AwaitingInput, s.now)
	s.want(status.AwaitingInput)
}

// Claude Code starts a queued prompt with no event, and only its status shows that.
func TestBusyStatusFileOutlastsAnInterrupt(t *testing.T) {
	s := newSession(t, "claude")
	s.send("UserPromptSubmit")
	s.says("busy", "")
	s.send("Interrupt")
	s.want(status.Thinking)
}
