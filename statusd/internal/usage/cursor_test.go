package usage

import (
	"context"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"
)

const (
	token        = "made-up-token"
	cursorAnswer = `{"billingCycleEnd":"1799000000000","planUsage":{"totalPercentUsed":50,"autoPercentUsed":100}}`
)

// mock stands in for Cursor's server.
type mock struct {
	sync.Mutex
	tokens []string
	answer http.HandlerFunc
}

func (m *mock) set(answer http.HandlerFunc) {
	m.Lock()
	defer m.Unlock()
	m.answer = answer
}

func (m *mock) refuse(code int, header, value string) {
	m.set(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(header, value)
		http.Error(w, r.Header.Get("Authorization"), code)
	})
}

func (m *mock) seen() []string {
	m.Lock()
	defer m.Unlock()
	return slices.Clone(m.tokens)
}

func accept(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, cursorAnswer) }

// cursorWorld has a login and consent.
func cursorWorld(t *testing.T) (*world, *mock) {
	w, m := newWorld(t), &mock{answer: accept}
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		m.Lock()
		defer m.Unlock()
		if r.Method != http.MethodPost || r.URL.Path != "/aiserver.v1.DashboardService/GetCurrentPeriodUsage" || r.UserAgent() != "agentlight" {
			t.Errorf("unexpected request: %s %s from %s", r.Method, r.URL, r.UserAgent())
		}
		m.tokens = append(m.tokens, strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
		m.answer(out, r)
	}))
	t.Cleanup(server.Close)
	w.env["AGENTLIGHT_CURSOR_URL"] = server.URL
	w.write(".config/cursor/auth.json", `{"accessToken":"`+token+`","refreshToken":"made-up-refresh"}`)
	w.consent(cursor(), true)
	return w, m
}

func (w *world) consent(p Provider, given bool) {
	if err := w.Consent(p, given); err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) fetch(p Provider) time.Duration {
	wait, err := w.Fetch(w.t.Context(), p)
	if err != nil {
		w.t.Error(err)
	}
	return wait
}

func TestNothingIsSentWithoutConsent(t *testing.T) {
	w, server := cursorWorld(t)
	w.consent(cursor(), false)
	w.fetch(cursor())
	w.consent(cursor(), true)
	w.Settings.Usage.Enabled = false
	w.fetch(cursor())
	if got := server.seen(); got != nil {
		t.Errorf("requests: %q", got)
	}
}

func TestOneRequestInFiveMinutesWhoeverAsks(t *testing.T) {
	w, server := cursorWorld(t)
	var askers sync.WaitGroup
	for range 4 {
		askers.Go(func() { w.fetch(cursor()) })
	}
	askers.Wait()
	w.shows("cursor|quota|total|50%|resets in 9d|0s ago", "cursor|quota|auto|100%|resets in 9d|0s ago")

	w.consent(cursor(), false)
	w.shows()
	w.consent(cursor(), true)
	w.now = noon.Add(floor - time.Second)
	if wait := w.fetch(cursor()); wait != time.Second || len(server.seen()) != 1 {
		t.Errorf("%v to wait after %d requests, want 1s after 1", wait, len(server.seen()))
	}
	w.now = noon.Add(floor)
	if w.fetch(cursor()); len(server.seen()) != 2 {
		t.Errorf("%d requests, want 2", len(server.seen()))
	}
}

func TestClockSetBackCostsOnePause(t *testing.T) {
	w, server := cursorWorld(t)
	w.fetch(cursor())
	w.now = noon.AddDate(-1, 0, 0)
	wait := w.fetch(cursor())
	w.now = w.now.Add(wait)
	if w.fetch(cursor()); wait != floor || len(server.seen()) != 2 {
		t.Errorf("waited %v and made %d requests, want 5m and 2", wait, len(server.seen()))
	}
}

func TestTooManyRequestsBacksOffAndKeepsTheReadingAsStale(t *testing.T) {
	w, server := cursorWorld(t)
	w.fetch(cursor())
	w.now = noon.Add(floor)
	for _, c := range []struct {
		retryAfter string
		want       time.Duration
	}{
		{"", 10 * time.Minute}, {"0", 20 * time.Minute}, {"3600", time.Hour},
		{"Fri, 25 Dec 2026 16:35:00 GMT", 3 * time.Hour}, {"soon", 160 * time.Minute},
	} {
		server.refuse(http.StatusTooManyRequests, "Retry-After", c.retryAfter)
		w.fetch(cursor())
		if wait := w.fetch(cursor()); wait != c.want {
			t.Errorf("Retry-After %q: %v to wait, want %v", c.retryAfter, wait, c.want)
		}
		w.now = w.now.Add(c.want)
	}
	w.shows("cursor|quota|total|50%|resets in 8d|7h15m ago, stale", "cursor|quota|auto|100%|resets in 8d|7h15m ago, stale",
		"cursor: the provider asked for fewer requests (HTTP 429)")
	server.set(accept)
	w.fetch(cursor())
	w.shows("cursor|quota|total|50%|resets in 8d|0s ago", "cursor|quota|auto|100%|resets in 8d|0s ago")
	if wait := w.fetch(cursor()); wait != floor {
		t.Errorf("%v to wait after a success, want 5m", wait)
	}
}

func TestRefusedTokenIsNeitherRefreshedNorStored(t *testing.T) {
	w, server := cursorWorld(t)
	w.Keyring = func(context.Context, string, string) (string, error) { return "made-up-other", nil }
	server.refuse(http.StatusUnauthorized, "Www-Authenticate", "Bearer")
	w.fetch(cursor())
	w.shows("cursor: the login was refused (HTTP 401); open Cursor and sign in")
	if got := server.seen(); !slices.Equal(got, []string{token, "made-up-other"}) {
		t.Errorf("tokens sent: %q", got)
	}
	if err := filepath.WalkDir(w.Dirs.State, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "made-up") {
			t.Errorf("%s holds a token", path)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
}

func TestTokenFollowsNoRedirect(t *testing.T) {
	w, server := cursorWorld(t)
	server.refuse(http.StatusTemporaryRedirect, "Location", "/elsewhere")
	w.fetch(cursor())
	w.shows("cursor: the provider answered HTTP 307")
}

func TestOnlyLoopbackMayStandInForAProvider(t *testing.T) {
	w := newWorld(t)
	for value, ok := range map[string]bool{
		"http://127.0.0.1:8080": true, "https://[::1]:1/x": true,
		"https://example.invalid": false, "http://127.0.0.1@example.invalid": false, "http://127.0.0.1.example.invalid": false, "127.0.0.1": false,
	} {
		w.env["URL"] = value
		if _, err := w.origin("URL", ""); (err == nil) != ok {
			t.Errorf("%s: %v", value, err)
		}
	}
}

func TestKeyringIsOpenedOnlyWhenTheUserAsks(t *testing.T) {
	w, server := cursorWorld(t)
	w.write(".config/cursor/auth.json", "{}")
	w.Keyring = func(_ context.Context, service, account string) (string, error) { return service + "/" + account, nil }
	w.Attended = false
	w.fetch(cursor())
	if w.shows(); server.seen() != nil {
		t.Fatal("the daemon used the keyring")
	}
	w.Attended = true
	w.fetch(cursor())
	if got := server.seen(); !slices.Equal(got, []string{"cursor-access-token/cursor-user"}) {
		t.Errorf("tokens sent: %q", got)
	}
}

func TestEditorsTokenIsReadAsTextOrAsUTF16(t *testing.T) {
	for _, value := range []string{`'tok'`, `'"tok"'`, `x'746f6b'`, `x'74006f006b00'`, `x'fffe74006f006b00'`} {
		w, server := cursorWorld(t)
		w.write(".config/cursor/auth.json", "")
		editor, err := sqlite3.OpenFlags(w.write(".config/Cursor/User/globalStorage/state.vscdb", ""), 0)
		if err == nil {
			err = editor.Exec("PRAGMA journal_mode = WAL; CREATE TABLE ItemTable (key TEXT UNIQUE, value BLOB); " +
				"INSERT INTO ItemTable VALUES ('cursorAuth/accessToken', " + value + ")")
		}
		if err != nil {
			t.Fatal(err)
		}
		w.fetch(cursor())
		if got := server.seen(); !slices.Equal(got, []string{"tok"}) {
			t.Errorf("%s: tokens sent: %q", value, got)
		}
		_ = editor.Close()
	}
}

func TestCursorSeatWithoutAPlanShowsItsOwnCap(t *testing.T) {
	for limits, want := range map[string]string{
		`{"individualLimit":3000,"individualRemaining":2500}`: "on-demand: $5.00 of $30.00",
		`{"overallLimit":"10000","overallUsed":"1250"}`:       "personal cap: $12.50 of $100.00",
		`{"individualLimit":0,"pooledLimit":900000}`:          "plan: no quota of its own",
	} {
		meters, err := cursorPeriod([]byte(`{"billingCycleEnd":"1799000000000","spendLimitUsage":`+limits+`}`), noon)
		if err != nil || len(meters) != 1 || meters[0].Label+": "+meters[0].Value() != want {
			t.Errorf("%s gives %+v, %v; want %s", limits, meters, err, want)
		}
	}
}
