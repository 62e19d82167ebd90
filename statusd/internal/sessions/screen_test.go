package sessions_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"agentlight/internal/proc/proctest"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// shows puts an observation on the session's screen.
func (s session) shows(o resolve.Observation) {
	o.Source, o.Agent, o.Process, o.Rule = status.FromScreen, s.agent, s.table.ID(agentPID), "some-rule"
	s.observe("screen", o)
}

func TestADialogThatOutlivesItsTurnStaysTheSameRequest(t *testing.T) {
	for _, end := range []string{"Stop", "Interrupt", "UserPromptSubmit"} {
		s := newSession(t, "claude")
		s.send("UserPromptSubmit", "PreToolUse "+bashCall, "PermissionRequest "+bash)
		s.screen(status.AwaitingInput, "approval")
		before := s.want(status.AwaitingInput)
		s.send(end)
		s.pass(time.Hour)
		if after := s.want(status.AwaitingInput); after.Episode != before.Episode || !after.Since.Equal(before.Since) {
			t.Errorf("after %s, the request %s became %s", end, before.Episode, after.Episode)
		}
		s.wantHistory(working, status.AwaitingInput)
	}
}

func TestAnotherRequestsAnswerDoesNotHideADialog(t *testing.T) {
	s := newSession(t, "claude")
	s.send("UserPromptSubmit")
	s.screen(status.AwaitingInput, "approval")
	s.send("PreToolUse "+bashCall, "PermissionRequest "+bash, "PostToolUse "+bashCall, "Stop")
	s.want(status.AwaitingInput)
	s.screen(status.Idle, "prompt")
	s.want(status.Done)
}

func TestADialogThatIsFirstSeenAfterItsAnswerIsNoSecondRequest(t *testing.T) {
	answered := func() session {
		s := newSession(t, "claude")
		s.send("UserPromptSubmit", "PreToolUse "+bashCall, "PermissionRequest "+bash, "PostToolUse "+bashCall)
		s.pass(200 * time.Millisecond)
		return s
	}
	s := answered()
	s.screen(status.AwaitingInput, "approval")
	s.pass(400 * time.Millisecond)
	s.screen(status.Thinking, "spinner")
	s.pass(time.Minute)
	s.wantHistory(working, status.AwaitingInput, working)

	s = answered()
	s.screen(status.AwaitingInput, "approval")
	s.pass(time.Second) // one that stays is another
	s.want(status.AwaitingInput)

	s = answered()
	s.shows(resolve.Observation{State: status.AwaitingInput, MovedOn: true})
	s.want(status.AwaitingInput)
}

func TestOnlyAScreenThatKeepsChangingReopensATurn(t *testing.T) {
	s := newSession(t, "cursor")
	s.send("beforeSubmitPrompt")
	began := s.now
	s.shows(resolve.Observation{State: status.Thinking})
	s.send(`stop "status":"completed"`)
	s.pass(time.Minute)
	early := s.want(status.Done)
	s.shows(resolve.Observation{State: status.Thinking, Since: began, Moving: true})
	s.want(status.Thinking)
	s.shows(resolve.Observation{State: status.Done, Moved: s.now, RanSeconds: int(s.now.Sub(began).Seconds())})
	if last := s.want(status.Done); last.Episode == early.Episode {
		t.Error("the true finish is no news")
	}
}

func TestASpinnerAfterAFinishIsGreenAndAnnouncesNoOther(t *testing.T) {
	s := newSession(t, "cursor")
	s.send("beforeSubmitPrompt")
	s.shows(resolve.Observation{State: status.Thinking, Moving: true})
	s.send(`stop "status":"completed"`)
	finish := s.want(status.Done) // the screen trails
	s.shows(resolve.Observation{State: status.Done, Moved: s.now, RanSeconds: 3})
	s.pass(time.Minute)
	s.shows(resolve.Observation{State: status.Thinking, Moving: true})
	s.pass(5 * time.Second)
	s.shows(resolve.Observation{State: status.Done, Moved: s.now, RanSeconds: 5})
	if again := s.want(status.Done); again.Episode != finish.Episode {
		t.Errorf("the finish %s became %s", finish.Episode, again.Episode)
	}
	s.wantHistory(working, status.Done, working, status.Done)
}

func TestClaudeAtAStartUpDialogAsksWithNoScreen(t *testing.T) {
	s := newSession(t, "claude")
	s.start(agentPID, proctest.Process{Name: "claude", Foreground: agentPID})
	s.write(filepath.Join(s.home, ".claude", "sessions", "100.abc.key"), "")
	s.want(gone)
	s.pass(5 * time.Second)
	s.want(status.AwaitingInput)
	s.says("idle", "")
	s.want(status.Idle)
	s.wantHistory(status.AwaitingInput, status.Idle)
}

func TestClaudeThatExitsShowsNoStartUpDialog(t *testing.T) {
	s := newSession(t, "claude")
	s.start(agentPID, proctest.Process{Name: "claude", Foreground: agentPID})
	folder := filepath.Join(s.home, ".claude", "sessions")
	s.write(filepath.Join(folder, "100.abc.key"), "")
	s.says("idle", "")
	s.pass(time.Minute)
	s.must(os.Remove(filepath.Join(folder, "100.json")))
	s.must(os.Chtimes(folder, s.now, s.now))
	s.changed(filepath.Join(folder, "100.json"))
	s.pass(10 * time.Millisecond)
	s.remove(filepath.Join(folder, "100.abc.key"))
	s.want(gone)
	s.wantHistory(status.Idle)
}
