package usage

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentlight/hooks"
	"agentlight/internal/config"
	"agentlight/internal/paths"
)

var noon = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)

// world is a Reader on a scratch home, with a clock that the test moves.
type world struct {
	Reader
	t   *testing.T
	now time.Time
	env map[string]string
}

func newWorld(t *testing.T) *world {
	t.Setenv("PATH", t.TempDir()) // no real gh or copilot is ever run
	home := t.TempDir()
	w := &world{t: t, now: noon, env: map[string]string{}}
	w.Reader = Reader{
		Dirs: paths.Under(filepath.Join(home, "agentlight")), Settings: config.Defaults(), Home: home, OS: "linux",
		Getenv:   func(name string) string { return w.env[name] },
		Now:      func() time.Time { return w.now },
		Reported: func() []hooks.Quota { return nil },
		Keyring:  func(context.Context, string, string) (string, error) { return "", errors.New("no keyring") },
		Attended: true,
	}
	return w
}

func (w *world) write(name, content string) string {
	w.t.Helper()
	path := filepath.Join(w.Home, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		w.t.Fatal(err)
	}
	return path
}

// shows compares the whole report, one line for each meter and problem.
func (w *world) shows(want ...string) {
	w.t.Helper()
	report := w.Read()
	got := lines(report.Meters, w.now)
	for _, p := range report.Problems {
		got = append(got, p.Agent+": "+p.Message)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		w.t.Errorf("(-want +got)\n%s", diff)
	}
}

func lines(meters []Meter, now time.Time) (got []string) {
	for _, m := range meters {
		got = append(got, strings.Join([]string{m.Agent, string(m.Kind), m.Label, m.Value(), m.Resets(now), m.Age(now)}, "|"))
	}
	return got
}

func TestNothingToReadLeavesNoTrace(t *testing.T) {
	w := newWorld(t)
	w.shows()
	if _, err := os.Stat(w.Dirs.State); err == nil {
		t.Error("the state folder was created")
	}
}

func TestVersion1RecordStaysReadable(t *testing.T) {
	w := newWorld(t)
	w.write("agentlight/usage/usage-cursor.json", `{"version":1,"consented_at":"2026-12-01T00:00:00Z","asked_at":"2026-12-25T11:59:00Z",
		"next_at":"2026-12-25T12:09:00Z","refusals":1,"problem":"slow down","later":true,"meters":[{"agent":"cursor","agent_name":"Cursor",
		"kind":"quota","label":"total","used_percent":31,"resets_at":"2027-01-03T12:00:00Z","sampled_at":"2026-12-25T11:00:00Z"}]}`)
	w.shows("cursor|quota|total|31%|resets in 9d|1h00m ago, stale", "cursor: slow down")
	if wait, err := w.Fetch(t.Context(), cursor()); wait != 9*time.Minute || err != nil {
		t.Errorf("Fetch = %v, %v; want 9m", wait, err)
	}
}

func TestNewerRecordIsLeftAlone(t *testing.T) {
	w := newWorld(t)
	const newer = `{"version":2,"consented_at":"2026-12-01T00:00:00Z"}`
	path := w.write("agentlight/usage/usage-cursor.json", newer)
	if err := w.Consent(cursor(), true); err == nil {
		t.Error("consent was stored")
	}
	if data, _ := os.ReadFile(path); string(data) != newer {
		t.Errorf("the record is now %s", data)
	}
}

func TestMetersAreWrittenByKind(t *testing.T) {
	for _, c := range []struct {
		meter        Meter
		value, gauge string
	}{
		{Meter{Kind: Quota}, "unknown", ""},
		{Meter{Kind: Quota, UsedPercent: new(0.0)}, "0%", "░░░░"},
		{Meter{Kind: Quota, UsedPercent: new(1.0)}, "1%", "█░░░"},
		{Meter{Kind: Quota, UsedPercent: new(99.9)}, "99%", "███░"},
		{Meter{Kind: Quota, UsedPercent: new(130.0)}, "130%", "████"},
		{Meter{Kind: Counter, Amount: new(12.5)}, "12.5", ""},
		{Meter{Kind: Counter, Amount: new(150.0), Limit: new(300.0), Unit: "requests"}, "150 of 300 requests", "██░░"},
		{Meter{Kind: Spend, Amount: new(5.0), Limit: new(20.0), Unit: "USD"}, "$5.00 of $20.00", "█░░░"},
		{Meter{Kind: Spend, Amount: new(5.0), Limit: new(0.0), Unit: "EUR"}, "5.00 of 0.00 EUR", ""},
		{Meter{Kind: Spend, Unit: "USD"}, "unknown", ""},
		{Meter{Kind: State, State: "unlimited"}, "unlimited", ""},
	} {
		if used, rest := c.meter.Gauge(4); c.meter.Value() != c.value || used+rest != c.gauge {
			t.Errorf("got %q %q, want %q %q", c.meter.Value(), used+rest, c.value, c.gauge)
		}
	}
}
