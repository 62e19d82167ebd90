package remote

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"agentlight/internal/status"
)

var noon = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)

func document(rows ...string) string {
	return `{"version":1,"light":"off","sessions":[` + strings.Join(rows, ",") + "]}"
}

const waiting = `{"id":"claude-76f1515f","agent":"claude","agent_name":"Claude Code","state":"awaiting_input","light":"working",
"kind":"permission","tool":"Ba\u001b[2Jsh","project":"a\u202epi","cwd":"/srv/\u0007api","pid":1,"pane":{"TMUX_PANE":"%0"},
"since":"2026-12-25T13:00:00+01:00","source":"hook","why":"asked","episode":"e1","seen":true,"unsure":true,"new":{}}`

func TestSessionIsCleanedLabelledAndStrippedOfLocalHandles(t *testing.T) {
	got, err := decodeSessions("box", []byte(document(waiting)))
	want := []status.Session{{
		ID: status.ID("claude", "box\x00claude-76f1515f"), Agent: "claude", AgentName: "Claude Code",
		State: status.AwaitingInput, Light: status.Waiting, Kind: status.Permission, Tool: "Ba[2Jsh",
		Project: "api", Cwd: "/srv/api", Host: "box", Since: noon, Source: status.FromRemote,
		Sources: []status.Source{status.FromRemote}, Why: "asked", Episode: status.Hash("awaiting_inpute1"), Unsure: true,
	}}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("%v (-want +got)\n%s", err, diff)
	}
	if other, _ := decodeSessions("other", []byte(document(waiting))); other[0].ID == got[0].ID {
		t.Error("two hosts share an id")
	}
}

func TestOnlyTheHostsOwnValidRowsAreTaken(t *testing.T) {
	got, err := decodeSessions("box", []byte(document(
		`{"id":"a","state":"idle","host":"laptop"}`, `{"id":"b","state":"dreaming"}`, `{"state":"idle"}`, `7`,
		`{"id":"c","state":"idle","since":"never"}`, `{"id":"d","state":"error","seen":true,"agent":"../x"}`, `{"id":"d","state":"idle","agent":"../x"}`)))
	if err != nil || len(got) != 1 || got[0].Agent != "agent" || got[0].State != status.Error || got[0].Light != status.Off {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestSessionsAreCapped(t *testing.T) {
	rows := make([]string, 1000)
	for i := range rows {
		rows[i] = fmt.Sprintf(`{"id":"s%d","state":"idle"}`, i)
	}
	if got, _ := decodeSessions("box", []byte(document(rows...))); len(got) != maxSessions {
		t.Errorf("%d sessions", len(got))
	}
}

func TestStream(t *testing.T) {
	good := document() + "\n"
	for name, c := range map[string]struct {
		stream    string
		documents int
		want      error
	}{
		"a login banner comes first": {"Welcome!\n{}\n" + good + "\r\n" + good, 2, nil},
		"BOM and CRLF":               {"\ufeff" + document() + "\r\n", 1, nil},
		"the last line is cut off":   {good + good[:20], 1, nil},
		"noise after a document":     {good + "oops\n" + good, 1, errNotStatus},
		"endless noise":              {strings.Repeat(strings.Repeat("y", 1023)+"\n", 100) + good, 0, errNotStatus},
		"an endless line":            {good + strings.Repeat("x", maxLine+1), 1, errLong},
		"deep nesting":               {good + document(strings.Repeat("[", 1<<20)) + "\n", 1, errNotStatus},
	} {
		documents := 0
		err := read(t.Context(), "box", strings.NewReader(c.stream), func(hostStatus) { documents++ })
		if documents != c.documents || !errors.Is(err, c.want) {
			t.Errorf("%s: %d documents and %v", name, documents, err)
		}
	}
	if err := read(t.Context(), "box", strings.NewReader(`{"version":2}`+"\n"), nil); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a newer format gave %v", err)
	}
}

func TestHostsTimesMoveOntoThisClock(t *testing.T) {
	const m = time.Minute
	type step struct{ now, there, want time.Duration }
	for name, steps := range map[string][]step{
		"a true clock is believed":                   {{0, -10 * m, -10 * m}, {m, m - time.Second, m - time.Second}},
		"a fast clock shows nothing in the future":   {{0, 60 * m, 0}, {m, 60 * m, 0}, {2 * m, 62 * m, 2 * m}},
		"a slow clock does not age a fresh change":   {{0, -70 * m, -70 * m}, {m, -59 * m, m}},
		"a return to an earlier time is not a clock": {{0, -m, -m}, {m, -10 * m, -10 * m}},
	} {
		var c clock
		for i, s := range steps {
			sessions := []status.Session{{ID: "a", Since: noon.Add(s.there)}}
			if c.adjust(sessions, i == 0, noon.Add(s.now)); sessions[0].Since.Sub(noon) != s.want {
				t.Errorf("%s, step %d: %v, want %v", name, i, sessions[0].Since.Sub(noon), s.want)
			}
		}
	}
}

func TestChangeDuringAnOutageKeepsItsTime(t *testing.T) {
	var c clock
	c.adjust([]status.Session{{ID: "a", Since: noon}}, true, noon)
	sessions := []status.Session{{ID: "a", Since: noon.Add(time.Minute)}}
	if c.adjust(sessions, true, noon.Add(time.Hour)); !sessions[0].Since.Equal(noon.Add(time.Minute)) {
		t.Errorf("since %v", sessions[0].Since)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(document(waiting, `{"id":"x","state":"limited","resets_at":"9999-12-31T23:59:59-23:00"}`)))
	f.Fuzz(func(t *testing.T, line []byte) {
		sessions, _ := decodeSessions("box", line)
		new(clock).adjust(sessions, true, noon)
		if _, err := json.Marshal(sessions); err != nil {
			t.Fatal(err)
		}
		for _, s := range sessions {
			shown := s.ID + s.AgentName + s.Tool + s.Project + s.Alias + s.Cwd + s.Why + s.Episode + string(s.Kind)
			if strings.ContainsFunc(shown, unicode.IsControl) || s.Host != "box" || s.PID != 0 || s.Pane != nil || !s.State.Valid() || s.Since.After(noon) {
				t.Fatalf("unsafe: %+v", s)
			}
		}
	})
}

func TestAJumpOfTheHostsClockAgesNoEpisode(t *testing.T) {
	var c clock
	for i, step := range []struct {
		episode          string
		now, there, want time.Duration
	}{
		{"a", 0, 0, 0}, {"a", time.Minute, -time.Hour, 0},
		{"b", 2 * time.Minute, -58 * time.Minute, 2 * time.Minute}, {"b", 3 * time.Minute, 5 * time.Hour, 2 * time.Minute},
	} {
		sessions := []status.Session{{ID: "a", Episode: step.episode, Since: noon.Add(step.there)}}
		c.adjust(sessions, i == 0, noon.Add(step.now))
		if got := sessions[0].Since.Sub(noon); got != step.want {
			t.Errorf("step %d: %v, want %v", i, got, step.want)
		}
	}
}

func decodeSessions(host string, line []byte) ([]status.Session, error) {
	news, err := decode(host, line)
	return news.sessions, err
}

func TestAHostsProblemsAreCleanFewAndCarryItsName(t *testing.T) {
	problems := func(list string) []status.Problem {
		news, err := decode("box", []byte(`{"version":1,"sessions":[],"problems":`+list+`}`))
		if err != nil {
			t.Fatal(err)
		}
		return news.problems
	}
	got := problems(`[7, {}, {"source":"state folder","cause":"full\u001b[2J","fix":"free\nsome"}, {"source":"state folder","cause":"again"},
		{"source":"tmux","message":"slow; wait"}, {"source":"x on here","host":"here","cause":"an echo"}, {"source":"push to ntfy","cause":"refused"}]`)
	want := []status.Problem{
		{Source: "state folder on box", Host: "box", Cause: "box says: full[2J", Fix: "box suggests: free some", Message: "box says: full[2J; box suggests: free some"},
		{Source: "tmux on box", Host: "box", Cause: "box says: slow; wait", Message: "box says: slow; wait"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
	var many []string
	for i := range 100 {
		many = append(many, fmt.Sprintf(`{"source":"%d","cause":%q}`, i, strings.Repeat("x", 5000)))
	}
	if got := problems("[" + strings.Join(many, ",") + "]"); len(got) != maxProblems || len(got[0].Message) > 400 {
		t.Errorf("got %d problems", len(got))
	}
	if got := problems(`"none"`); got != nil {
		t.Errorf("got %+v", got)
	}
}
