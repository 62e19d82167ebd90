package focus

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"agentlight/internal/proc"
	"agentlight/internal/status"
)

func row(id string, state status.State, episode string, since int64) status.Session {
	return status.Session{
		ID: id, State: state, Light: state.Light(), Episode: episode, Since: time.Unix(since, 0), Process: proc.ID{PID: 7, Start: 1},
	}
}

func TestKeysGoOnlyToWhatTheUserSaw(t *testing.T) {
	asking, restarted := row("a", status.AwaitingInput, "1", 0), row("a", status.AwaitingInput, "1", 0)
	restarted.Process.Start++
	stranger := restarted
	stranger.ID = "b"
	for _, c := range []struct {
		saw, now status.Session
		refusal  string
	}{
		{asking, asking, ""},
		{asking, stranger, "has gone"},
		{asking, row("b", status.AwaitingInput, "1", 0), "a new session"},
		{asking, restarted, "another process"},
		{asking, row("a", status.AwaitingInput, "2", 0), "something else"},
		{asking, row("a", status.Executing, "", 0), "from awaiting_input to executing"},
		{row("a", status.Thinking, "", 0), asking, "from thinking to awaiting_input"},
		{row("a", status.Thinking, "", 0), row("a", status.Executing, "", 0), ""},
		{row("a", status.Done, "1", 0), row("a", status.Idle, "", 0), ""},
		{row("a", status.Idle, "", 0), row("a", status.Done, "1", 0), "from idle to done"},
		{row("a", status.Done, "1", 0), row("a", status.Done, "2", 0), "another turn"},
	} {
		err := Unchanged(c.saw, status.Snapshot{Sessions: []status.Session{c.now}})
		if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s, then %s: got %v, want %q", c.saw.State, c.now.State, err, c.refusal)
		}
	}
}

func TestAnotherSessionsDialogInTheSameProgramTakesNoKeys(t *testing.T) {
	idle, asking := row("a", status.Idle, "", 0), row("b", status.AwaitingInput, "1", 0)
	for _, shared := range []bool{true, false} {
		fresh := status.Snapshot{Sessions: []status.Session{asking, idle}}
		if key, enter := Unchanged(idle, fresh), NoDialog(idle, fresh); (key != nil) != shared || (enter != nil) != shared {
			t.Errorf("shared is %v: got %v and %v", shared, key, enter)
		}
		asking.Process.PID++
	}
}

func TestNextGoesRoundFromTheLongestWait(t *testing.T) {
	remote, twin := row("remote", status.AwaitingInput, "r", 1), row("twin", status.AwaitingInput, "t", 2)
	remote.Host, twin.Process = "box", proc.ID{}
	all := []status.Session{
		row("new", status.AwaitingInput, "n", 9), row("done", status.Done, "d", 0), remote, twin, row("old", status.AwaitingInput, "o", 3),
	}
	for _, c := range []struct {
		sessions     []status.Session
		cursor, want string
	}{
		{all, `{}`, "old"},
		{all, `{"version":1,"session":"old","episode":"o"}`, "new"},
		{all, `{"version":1,"session":"new","episode":"n"}`, "old"},
		{all, `{"version":1,"session":"old","episode":"answered"}`, "old"},
		{all[1:4], `{}`, "remote"},
		{all[1:2], `{}`, ""},
	} {
		var last Cursor
		if err := json.Unmarshal([]byte(c.cursor), &last); err != nil {
			t.Fatal(err)
		}
		if got, found := Next(c.sessions, last, status.Waiting); got.ID != c.want || found != (c.want != "") {
			t.Errorf("after %s: got %q, want %q", c.cursor, got.ID, c.want)
		}
	}
}

func TestStopsFollowOnceNoRequestCanBeReached(t *testing.T) {
	remote, seen := row("remote", status.AwaitingInput, "r", 1), row("seen", status.Error, "s", 0)
	remote.Host, seen.Light = "box", status.Off
	all := []status.Session{
		row("asks", status.AwaitingInput, "a", 9), row("failed", status.Error, "f", 5), row("done", status.Done, "d", 0), remote, seen,
	}
	for i, want := range []string{"asks", "failed", "done", "remote", ""} {
		if got, _ := Next(all[i:], Cursor{}, status.Waiting, status.Stopped); got.ID != want {
			t.Errorf("got %q, want %q", got.ID, want)
		}
	}
}
