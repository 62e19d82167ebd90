package resolve

import (
	"testing"
	"time"

	"agentlight/internal/pane"
	"agentlight/internal/proc/procid"
	"agentlight/internal/status"
)

func workingIn(folder string) Evidence {
	return Evidence{Record: &Record{
		Agent: "a", Cwd: folder, Process: procid.ID{PID: 7}, Watched: true, Updated: tenOClock, Turn: Turn{Opened: tenOClock, Active: tenOClock},
	}}
}

func TestARunThatAnAgentStartedHasARowOnlyWhileItAsks(t *testing.T) {
	e := workingIn("/src/api")
	if got := Resolve(e, tenMinutes, tenOClock); got.NeedsOrigin {
		t.Error("an ordinary session costs a look at its origin")
	}
	e.Record.Headless = true
	if got := Resolve(e, tenMinutes, tenOClock); !got.NeedsOrigin {
		t.Error("nobody asks what started a headless run")
	}
	for origin, want := range map[Origin]bool{{}: true, {BelowAgent: true}: false, {InheritsSession: true}: false} {
		e.Origin = &origin
		if got := Resolve(e, tenMinutes, tenOClock); got.Shown != want || got.NeedsOrigin {
			t.Errorf("%+v: %+v", origin, got)
		}
	}
	e.Origin, e.Record.Requests = &Origin{BelowAgent: true}, []Request{{ID: "q", At: tenOClock}}
	if got := Resolve(e, tenMinutes, tenOClock); got.Session.Light != status.Waiting {
		t.Errorf("its request is hidden: %+v", got)
	}
}

func TestASuspendedSessionIsIdleUnlessOnlyItsClientIs(t *testing.T) {
	e := workingIn("/src/api")
	e.Suspended = true
	if got := Resolve(e, tenMinutes, tenOClock); got.Session.State != status.Idle || !got.Suspended {
		t.Errorf("suspended: %+v", got)
	}
	e.Logs.Steered, e.Logs.Clients, e.ClientPane = true, []procid.ID{{PID: 9}}, pane.IDs{"TMUX_PANE": "%1"}
	if s := Resolve(e, tenMinutes, tenOClock).Session; s.Light != status.Working || s.PID != 9 || s.Pane["TMUX_PANE"] != "%1" {
		t.Errorf("with a client: %+v", s)
	}
}

func TestARowIsNamedByItsAliasOrItsWorktreesRepositoryOrItsFolder(t *testing.T) {
	for want, edit := range map[string]func(*Evidence){
		"tmp-1": func(e *Evidence) { e.Repository = Repository{Name: "api"} },
		"api":   func(e *Evidence) { e.Repository = Repository{Name: "api", IsWorktree: true} },
		"mine":  func(e *Evidence) { e.Repository, e.Mark.Alias = Repository{Name: "api", IsWorktree: true}, "mine" },
	} {
		e := workingIn("/src/tmp-1")
		edit(&e)
		if got := Resolve(e, tenMinutes, tenOClock).Session.Name; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheEpisodeChangesWhenTheDialogMovesOnToAnotherOpenRequest(t *testing.T) {
	episodeWith := func(screen Observation) string {
		e := workingIn("/src/api")
		e.Record.Requests = []Request{{ID: "a", Episode: "request-a", At: tenOClock}, {ID: "b", Episode: "request-b", At: tenOClock}}
		screen.Source, screen.State = status.FromScreen, status.AwaitingInput
		e.Observations = []Observation{screen}
		return Resolve(e, tenMinutes, tenOClock.Add(time.Minute)).Session.Episode
	}
	drawnLate := episodeWith(Observation{Since: tenOClock.Add(5 * time.Second)})
	ownDialog := episodeWith(Observation{Since: tenOClock.Add(sameDialogWithin / 2), MovedOn: true})
	second := episodeWith(Observation{Since: tenOClock.Add(5 * time.Second), MovedOn: true})
	third := episodeWith(Observation{Since: tenOClock.Add(9 * time.Second), MovedOn: true})
	if drawnLate != "request-b" || ownDialog != "request-b" || second == drawnLate || third == second || status.RequestOf(third) != "request-b" {
		t.Errorf("the episodes are %s, %s, %s and %s", drawnLate, ownDialog, second, third)
	}
}

func TestDismissedWorkComesBackForGoodWithItsNextEvent(t *testing.T) {
	e := workingIn("/src/api")
	later := tenOClock.Add(time.Minute)
	e.Mark.Dismissed = Dismissal{State: status.Thinking, At: tenOClock.Add(time.Second)}
	if got := Resolve(e, tenMinutes, later); got.Shown || !got.Dismissed {
		t.Errorf("dismissed: %+v", got)
	}
	e.Record.Updated = later
	if got := Resolve(e, tenMinutes, later); !got.Shown {
		t.Errorf("thinking again after a tool: %+v", got)
	}
}

func TestARequestIsOpenAgainOnceItsProcessTurnsOutToBeAnothers(t *testing.T) {
	e := workingIn("/src/api")
	e.Record.Requests = []Request{{ID: "a", Episode: "request-a", At: tenOClock}}
	e.Logs.Settled = map[string]Answer{"a": {At: tenOClock.Add(time.Second), Source: status.FromProcess}}
	guessed := Resolve(e, tenMinutes, tenOClock.Add(time.Minute))
	e.Logs.Settled, e.Answers = nil, guessed.Answers
	if again := Resolve(e, tenMinutes, tenOClock.Add(time.Minute)).Session; guessed.Session.Light != status.Working || again.Episode != "request-a" {
		t.Errorf("the row was %+v, and is %+v", guessed.Session, again)
	}
}
