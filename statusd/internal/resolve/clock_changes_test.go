package resolve

import (
	"testing"
	"time"

	"agentlight/internal/status"
)

var (
	tenOClock  = time.Date(2026, 12, 25, 10, 0, 0, 0, time.UTC)
	tenMinutes = Options{StoppedFor: 10 * time.Minute}
)

func finishedAt(t time.Time) Evidence {
	at := t
	return Evidence{Record: &Record{Agent: "a", Updated: at, Turn: Turn{Opened: at.Add(-5 * time.Second), Active: at.Add(-5 * time.Second), Closed: at, Outcome: status.Done}}}
}

func TestAStopKeepsItsEpisodeAndAgeWhenTheClockIsSet(t *testing.T) {
	for _, changes := range [][]time.Duration{{-time.Hour}, {48 * time.Hour}, {-time.Hour, time.Hour}, {time.Hour, -time.Hour}} {
		e, now := finishedAt(tenOClock), tenOClock
		want := Resolve(e, tenMinutes, now).Session
		for _, change := range changes {
			now = now.Add(time.Minute + change)
			e.ClockChanges, _ = NoteClockChange(e, change, now)
		}
		age := time.Duration(len(changes)) * time.Minute
		got := Resolve(e, tenMinutes, now)
		if s := got.Session; s.Light != status.Stopped || s.Episode != want.Episode || now.Sub(s.Since) != age || got.Next.Sub(now) != 10*time.Minute-age {
			t.Errorf("%v: %+v", changes, got)
		}
		if _, again := NoteClockChange(e, 0, now); again {
			t.Errorf("%v: a known change is found again", changes)
		}
	}
}

func TestOnlyAnAnswerFromAfterTheClockWasSetBackEndsARequest(t *testing.T) {
	at := tenOClock
	e := Evidence{Record: &Record{Agent: "a", Updated: at, Turn: Turn{Active: at}, Requests: []Request{{ID: "q", At: at}}}}
	e.Logs.Current = OwnStatus{State: status.Thinking, Since: tenOClock.Add(-time.Minute)}
	now := tenOClock.Add(-time.Hour)
	e.ClockChanges, _ = NoteClockChange(e, 0, now)
	for _, later := range []time.Duration{0, 2 * time.Hour} {
		if s := Resolve(e, tenMinutes, now.Add(later)).Session; s.Light != status.Waiting {
			t.Errorf("after %v with no answer: %+v", later, s)
		}
	}
	e.Logs.Current.Since = now.Add(time.Second)
	if s := Resolve(e, tenMinutes, now.Add(2*time.Second)).Session; s.Light != status.Working {
		t.Errorf("after the answer: %+v", s)
	}
}

func TestNoStopFadesWhileTheUserIsAwayOrJustBack(t *testing.T) {
	now := tenOClock.Add(time.Hour)
	for presence, want := range map[Presence]status.Light{
		{}:                                 status.Off,
		{Away: true}:                       status.Stopped,
		{Back: now.Add(-9 * time.Minute)}:  status.Stopped,
		{Back: now.Add(-10 * time.Minute)}: status.Off,
		{Away: true, FadedBefore: tenOClock.Add(time.Second)}: status.Off,
	} {
		o := tenMinutes
		o.Presence = presence
		if got := Resolve(finishedAt(tenOClock), o, now).Session.Light; got != want {
			t.Errorf("%+v: %s, want %s", presence, got, want)
		}
	}
}
