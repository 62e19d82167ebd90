package inbox

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentlight/internal/status"
)

var morning = time.Date(2026, 12, 25, 8, 0, 0, 0, time.UTC)

// desk feeds a Box on a fake clock, as commands do: with the whole list each time.
type desk struct {
	Box
	now  time.Time
	rows map[string]status.Session
}

func newDesk() *desk { return &desk{now: morning, rows: map[string]status.Session{}} }

type edit = func(*status.Session)

func (d *desk) enter(id string, state status.State, edits ...edit) {
	row := status.Session{
		ID: id, Agent: "claude", AgentName: "Claude Code", Name: "api", Project: "api", State: state, Light: state.Light(),
		Since: d.now, Source: status.FromHook, LookedAt: d.rows[id].LookedAt,
	}
	if state == status.AwaitingInput {
		row.Kind, row.Tool = status.Permission, "Bash"
	}
	d.rows[id] = row
	d.edit(id, edits...)
}

func (d *desk) edit(id string, edits ...edit) {
	row := d.rows[id]
	for _, e := range edits {
		e(&row)
	}
	d.rows[id] = row
	d.reconcile()
}

func (d *desk) list() []status.Session { return slices.Collect(maps.Values(d.rows)) }
func (d *desk) reconcile()             { d.Reconcile(d.list(), d.now) }

func (d *desk) wait(span time.Duration) { d.now = d.now.Add(span) }
func (d *desk) end(id string)           { delete(d.rows, id); d.reconcile() }
func (d *desk) look(id string)          { d.edit(id, func(s *status.Session) { s.LookedAt = d.now }) }

func (d *desk) notice(id string) {
	d.wait(time.Second)
	d.edit(id, func(s *status.Session) { s.NoticedAt = d.now })
}

// summary lists the events, oldest first.
func (d *desk) summary() string {
	var parts []string
	for _, e := range slices.Backward(d.View(true, false).Events) {
		parts = append(parts, fmt.Sprintf("%s %s ×%d", e.Kind, e.Status, e.Count))
	}
	return strings.Join(parts, ", ")
}

func from(source status.Source) edit {
	return func(s *status.Session) { s.Source, s.Tool = source, "" }
}

const (
	waiting = status.AwaitingInput
	working = status.Thinking
)

func TestWhatBecomesAnEventAndWhatMarksItRead(t *testing.T) {
	for _, c := range []struct {
		name, want string
		play       func(d *desk)
	}{
		{"work and idling are nothing", "", func(d *desk) { d.enter("a", working); d.enter("a", status.Idle) }},
		{"a request, however often seen", "permission unread ×1", func(d *desk) { d.enter("a", waiting); d.wait(time.Hour); d.reconcile() }},
		{"signing in is a question", "question unread ×1", func(d *desk) {
			d.enter("a", waiting, func(s *status.Session) { s.Kind = status.Auth })
		}},
		{"an unknown notification is no completion", "info unread ×1", func(d *desk) { d.enter("a", working); d.notice("a"); d.reconcile() }},
		{"it leaves a request open, and the next one replaces it", "permission unread ×1, info read ×1, info unread ×1", func(d *desk) {
			d.enter("a", waiting)
			d.notice("a")
			d.notice("a")
		}},
		{"a look reads it", "info read ×1", func(d *desk) { d.enter("a", working); d.notice("a"); d.look("a") }},
		{"a second source within 45 s", "permission unread ×2", func(d *desk) {
			d.enter("a", waiting)
			d.wait(45 * time.Second)
			d.enter("a", waiting, from(status.FromScreen))
		}},
		{"a second source after 45 s", "permission read ×1, permission unread ×1", func(d *desk) {
			d.enter("a", waiting)
			d.wait(46 * time.Second)
			d.enter("a", waiting, from(status.FromScreen))
		}},
		{"sources that agree", "permission unread ×2", func(d *desk) {
			d.enter("a", waiting, func(s *status.Session) { s.Sources = []status.Source{status.FromHook, status.FromSide} })
		}},
		{"a new request", "permission read ×1, permission unread ×1", func(d *desk) {
			d.enter("a", waiting)
			d.wait(time.Second)
			d.enter("a", waiting)
		}},
		{"a new request that another source sees first", "permission read ×1, permission unread ×1", func(d *desk) {
			d.enter("a", waiting)
			d.enter("a", working)
			d.wait(time.Second)
			d.enter("a", waiting, from(status.FromSide))
		}},
		{"an answer", "permission read ×1", func(d *desk) { d.enter("a", waiting); d.enter("a", working) }},
		{"a look", "error read ×1", func(d *desk) { d.enter("a", status.Error); d.look("a") }},
		{"a look before the event", "error unread ×1", func(d *desk) {
			d.enter("a", working)
			d.look("a")
			d.wait(time.Second)
			d.enter("a", status.Error)
		}},
		{"ageing out is no look", "done unread ×1", func(d *desk) {
			d.enter("a", status.Done)
			d.edit("a", func(s *status.Session) { s.Light, s.Seen = status.Off, true })
		}},
		{"the next prompt is one", "done read ×1", func(d *desk) { d.enter("a", status.Done); d.enter("a", working) }},
		{"a limit that runs out is none", "limit unread ×1", func(d *desk) { d.enter("a", status.Limited); d.enter("a", status.Idle) }},
		{"a request ends with its session", "permission read ×1", func(d *desk) { d.enter("a", waiting); d.end("a") }},
		{"a completion does not", "done unread ×1", func(d *desk) { d.enter("a", status.Done); d.end("a") }},
		{"a lost host's request comes back as it was", "permission unread ×1", func(d *desk) {
			d.enter("a", waiting)
			row := d.rows["a"]
			d.end("a")
			d.wait(time.Hour)
			d.edit("a", func(s *status.Session) { *s = row })
		}},
		{"an acknowledged request stays read", "permission read ×1", func(d *desk) { d.enter("a", waiting); d.AckAll(d.now); d.reconcile() }},
		{"clear keeps what is unread", "done unread ×1", func(d *desk) {
			d.enter("a", waiting)
			d.wait(time.Second)
			d.enter("a", status.Done)
			d.Clear(d.now, false)
		}},
		{"what was cleared stays away", "", func(d *desk) { d.enter("a", waiting); d.Clear(d.now, true); d.reconcile() }},
		{"a lagging daemon does not reopen", "permission read ×1", func(d *desk) {
			d.enter("a", waiting)
			late := Sample{Session: d.rows["a"], At: d.now}
			d.wait(time.Second)
			d.enter("a", working)
			d.Observe([]Sample{late}, d.now)
		}},
		{"nor does it close", "permission unread ×1", func(d *desk) {
			d.enter("a", working)
			late := Sample{Session: d.rows["a"], At: d.now}
			d.wait(time.Second)
			d.enter("a", waiting)
			d.Observe([]Sample{late}, d.now)
		}},
		{"an answer after the clock was set back", "permission read ×1", func(d *desk) {
			d.enter("a", waiting)
			d.wait(-time.Hour)
			d.enter("a", working)
		}},
	} {
		d := newDesk()
		if c.play(d); d.summary() != c.want {
			t.Errorf("%s: got %q, want %q", c.name, d.summary(), c.want)
		}
	}
}

func TestAnEventKeepsTheFullestWordsUnlessPrivate(t *testing.T) {
	d := newDesk()
	d.enter("claude-76f1515f", waiting)
	d.wait(time.Second)
	d.enter("claude-76f1515f", waiting, from(status.FromScreen))
	want := View{Version: 1, Unread: 1, NeedsYou: 1, Events: []Event{{
		ID: "e-1", Time: morning, Session: "claude-76f1515f", Agent: "claude", Project: "api",
		Kind: "permission", Severity: "needs-you", Title: "Claude Code needs permission", Body: "api: Bash", Name: "api", Detail: "Bash",
		Sources: []status.Source{"hook", "screen"}, Confidence: "high", Status: "unread", Count: 2,
	}}}
	if diff := cmp.Diff(want, d.View(false, false)); diff != "" {
		t.Error(diff)
	}
	want.Events[0].Body, want.Events[0].Name, want.Events[0].Detail = "An agent needs you", "", ""
	if diff := cmp.Diff(want, d.View(false, true)); diff != "" {
		t.Error(diff)
	}
}

func TestTheNewest200AreKeptAndUnreadRequestsGoLast(t *testing.T) {
	d := newDesk()
	d.enter("first", waiting)
	for i := range 250 {
		d.wait(time.Second)
		d.enter(fmt.Sprint("s", i), status.Done)
	}
	d.reconcile() // the sessions of the events that were pushed out still show them
	all := d.View(true, false)
	got := []any{len(all.Events), all.Events[0].ID, all.Events[198].Session, all.Events[199].Session, len(d.View(false, false).Events)}
	if want := []any{200, "e-251", "s51", "first", 60}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	d.wait(-time.Hour)
	d.rows = map[string]status.Session{}
	d.enter("late", waiting)
	if ref, _ := d.Next(d.list()); ref.Session != "late" {
		t.Errorf("after the clock was set back, the next request is %q", ref.Session)
	}
}

func TestWithNoIDTheOldestRequestComesFirstAndThenTheNewestEvent(t *testing.T) {
	d := newDesk()
	for i, state := range []status.State{status.Done, waiting, waiting, status.Error} {
		d.wait(time.Second)
		d.enter(fmt.Sprint(i), state)
	}
	d.enter("ended", status.Done)
	d.end("ended")
	var order []string
	for ref, err := d.Next(d.list()); err == nil; ref, err = d.Next(d.list()) {
		order = append(order, ref.Event)
		if _, err := d.Ack(d.now, ref.Event); err != nil {
			t.Fatal(err)
		}
	}
	if want := []string{"e-2", "e-3", "e-4", "e-1"}; !slices.Equal(order, want) {
		t.Errorf("got %v, want %v", order, want)
	}
}

func TestAHeartbeatCostsTheInboxNothing(t *testing.T) {
	before := status.Session{ID: "a", State: status.Thinking, Light: status.Working}
	after := status.Session{ID: "a", State: status.Executing, Light: status.Working, Tool: "Bash"}
	if got := Samples([]status.Change{{Before: before, After: after}}, morning); got != nil {
		t.Errorf("got %v", got)
	}
}

func TestTheLedger(t *testing.T) {
	d := newDesk()
	waited := func(span time.Duration, then func()) {
		d.enter("a", waiting)
		d.wait(span)
		then()
		d.wait(time.Second)
	}
	answer := func() { d.enter("a", working) }
	for _, back := range []int{7, 2} {
		d.now = morning.AddDate(0, 0, -back)
		waited(time.Minute, answer)
	}
	d.now = morning
	waited(200*time.Millisecond, answer) // the agent approved it itself
	waited(10*time.Second, answer)
	waited(30*time.Second, func() { d.look("a"); d.wait(time.Minute); d.look("a"); answer() })
	waited(3*time.Hour, func() { d.AckAll(d.now) })
	d.enter("b", status.Done)
	d.wait(50 * time.Second)
	want := Ledger{
		Version: 1, TodaySeconds: 10 + 30 + 3600 + 50, Waits: 4, MedianSeconds: 40, LongestSeconds: 3 * 3600, WaitingNow: 1,
		Week: []LedgerDay{
			{"2026-12-19", 0, 0}, {"2026-12-20", 0, 0}, {"2026-12-21", 0, 0}, {"2026-12-22", 0, 0},
			{"2026-12-23", 60, 1}, {"2026-12-24", 0, 0}, {"2026-12-25", 3690, 4},
		},
	}
	for range 2 { // reading it books nothing
		if diff := cmp.Diff(want, d.Ledger(d.now)); diff != "" {
			t.Error(diff)
		}
	}
	if len(d.Days) != 2 {
		t.Errorf("days kept: %v", d.Days)
	}
}

func TestWithNoDaemonAWaitEndsWhenTheSessionMovedOn(t *testing.T) {
	d := newDesk()
	d.enter("a", waiting)
	d.wait(30 * time.Minute)
	d.enter("a", working, func(s *status.Session) { s.Since = morning.Add(20 * time.Second) })
	if got := d.Ledger(d.now).TodaySeconds; got != 20 {
		t.Errorf("got %d s, want 20", got)
	}
}
