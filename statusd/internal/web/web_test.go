package web

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"agentlight/assets"
	"agentlight/internal/config"
	"agentlight/internal/i18n"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/statusd/internal/link"
)

// oneRequest is a Service with one session that waits.
type oneRequest struct{ done chan status.Action }

func (oneRequest) Watch(ctx context.Context, show func(status.News)) error {
	row := status.Session{ID: "a-1", Name: "SECRET", Cwd: "/FOLDER", State: status.AwaitingInput, Light: status.Waiting, Kind: status.Question}
	show(status.News{Snapshot: status.NewSnapshot([]status.Session{row}, status.Counts{Waiting: 1})})
	<-ctx.Done()
	return nil
}

func (oneRequest) Card(context.Context, status.CardQuery) (status.Card, error) {
	return status.Card{Session: "a-1", Line: "first"}.WithBody(nil, []status.CardLine{{Spans: []status.Span{{Text: "SECRET"}}}}), nil
}

func (o oneRequest) Do(_ context.Context, a status.Action) error { o.done <- a; return nil }

type site struct {
	*Server
	t      *testing.T
	dirs   paths.Dirs
	origin string
	done   chan status.Action
}

func newSite(t *testing.T, dirs paths.Dirs) site {
	listener, err := Listen(config.Web{})
	if err != nil {
		t.Fatal(err)
	}
	settings, done := config.Defaults(), make(chan status.Action, 8)
	settings.Web = config.Web{Enabled: true, Port: listener.Addr().(*net.TCPAddr).Port, URL: "https://desk.test:8443"}
	s := site{Serve(listener, settings, OpenDevices(dirs), oneRequest{done}), t, dirs, settings.Web.Loopback(), done}
	t.Cleanup(s.Close)
	return s
}

func (s site) send(method, path, body string, headers ...string) *http.Response {
	s.t.Helper()
	request, _ := http.NewRequestWithContext(s.t.Context(), method, s.origin+path, strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	return response
}

func (s site) call(method, path, body string, headers ...string) (code int, reply string) {
	s.t.Helper()
	response := s.send(method, path, body, headers...)
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(data)
}

func (s site) pairAs(purpose status.Verb, headers ...string) (token string) {
	s.t.Helper()
	code := NewCode()
	if err := s.Expect(code, purpose); err != nil {
		s.t.Fatal(err)
	}
	_, reply := s.call("POST", "/pair", `{"code":"`+code+`"}`, headers...)
	return gjson.Get(reply, "token").Str
}

func (s site) admits(token string) bool {
	s.t.Helper()
	code, _ := s.call("GET", "/v1/card", "", tokenHeader, token)
	return code == http.StatusOK
}

func ticket(word string) string { return fmt.Sprint(time.Now().UnixMilli(), "-", word) }

func TestOnlyOurOwnHostsAndOriginsAreServed(t *testing.T) {
	s := newSite(t, paths.Under(t.TempDir()))
	token, port := s.pairAs(status.DoPair), s.settings.Load().Web.Port
	for _, c := range []struct {
		host, origin string
		served       bool
	}{
		{"", "", true}, {"", s.origin, true}, {fmt.Sprint("localhost:", port), fmt.Sprint("http://localhost:", port), true},
		{"", "https://desk.test:8443", true}, {"desk.test", "https://desk.test:8443", true}, {"DESK.test:8443", "", true},
		{fmt.Sprint("rebound.test:", port), "", false}, {"desk.test.evil.test", "", false}, {"localhost:1", "", false},
		{"", "http://localhost:3000", false}, {"", "null", false}, {"desk.test", "https://desk.test", false}, {"desk.test", "http://desk.test:8443", false},
	} {
		for _, path := range []string{"/", "/v1/card"} {
			if code, _ := s.call("GET", path, "", "Host", c.host, "Origin", c.origin, tokenHeader, token); (code == http.StatusOK) != c.served {
				t.Errorf("%s for %+v: %d", path, c, code)
			}
		}
	}
	if _, shown := s.call("GET", "/", "", "Host", "tunnel.test"); !strings.HasPrefix(shown, "agentlight: the page is not offered") {
		t.Errorf("a browser at an unknown address shows %q", shown)
	}
}

func TestAStrangerLearnsNothingAndDoesNothing(t *testing.T) {
	s := newSite(t, paths.Under(t.TempDir()))
	token := s.pairAs(status.DoPair)
	for _, headers := range [][]string{nil, {tokenHeader, "guess"}, {tokenHeader, hashOf(token)}, {"Cookie", "agentlight-token=" + token}} {
		for _, call := range []string{"GET /v1/watch", "GET /v1/card", "GET /v1/card?token=" + token, "POST /v1/do"} {
			method, path, _ := strings.Cut(call, " ")
			if code, reply := s.call(method, path, "{}", append(headers, ticketHeader, ticket(call))...); code != http.StatusUnauthorized || strings.Contains(reply, "SECRET") {
				t.Errorf("%s with %v: %d %s", call, headers, code, reply)
			}
		}
	}
	if code, _ := s.call("GET", `/v1/do?verb=mark`, "", tokenHeader, token, ticketHeader, ticket("get")); code != http.StatusMethodNotAllowed || len(s.done) > 0 {
		t.Errorf("a GET of an action gave %d, and %d were done", code, len(s.done))
	}
}

func TestEveryReplyForbidsCachesFramesAndOtherHosts(t *testing.T) {
	s := newSite(t, paths.Under(t.TempDir()))
	token := s.pairAs(status.DoPair)
	for _, path := range []string{"/", "/main.js", "/words", "/v1/card", "/v1/watch", "/missing"} {
		response := s.send("GET", path, "", tokenHeader, token)
		response.Body.Close()
		h := response.Header
		if policy := h.Get("Content-Security-Policy"); h.Get("Cache-Control") != "no-store" || h.Get("Set-Cookie") != "" ||
			!strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s has %v", path, h)
		}
	}
}

func TestACodeWorksOnceForTwoMinutesAndGuessesAreLimited(t *testing.T) {
	var c codes
	start := time.Now()
	try := func(typed string, after time.Duration, want error) {
		t.Helper()
		if _, err := c.spend(typed, start.Add(after)); err != want { //nolint:errorlint // they are not wrapped
			t.Errorf("%q after %v: got %v, want %v", typed, after, err, want)
		}
	}
	_, _ = c.add("BOIAA-22222", status.DoPair, start), c.add("LATER-22222", status.DoPair, start)
	try(" 801aa 22222", CodeLife-time.Second, nil)
	try("BOIAA-22222", CodeLife-time.Second, errWrongCode)
	try("LATER-22222", CodeLife, errWrongCode)

	_ = c.add("RIGHT-22222", status.DoPair, start)
	for range maxWrongCodes {
		try("", 0, errWrongCode)
	}
	try("RIGHT-22222", 59*time.Second, errTooManyTries)
	try("RIGHT-22222", time.Minute, nil)
	if c.add("", status.DoPair, start) == nil {
		t.Error("an empty code was opened")
	}
}

func TestAnActionIsDoneOnceAndNeverLate(t *testing.T) {
	s := newSite(t, paths.Under(t.TempDir()))
	token, fresh := s.pairAs(status.DoPair), ticket("a")
	for _, c := range []struct {
		ticket      string
		done        int
		unconfirmed bool
	}{{"", 0, false}, {fresh, 1, false}, {fresh, 1, true}, {fmt.Sprint(s.tickets.since.UnixMilli()-1, "-of an earlier daemon"), 1, true}} {
		_, reply := s.call("POST", "/v1/do", `{"verb":"mark"}`, tokenHeader, token, ticketHeader, c.ticket)
		if len(s.done) != c.done || gjson.Get(reply, "unconfirmed").Bool() != c.unconfirmed {
			t.Errorf("%+v: %d were done, and the reply is %s", c, len(s.done), reply)
		}
	}
	if err := s.tickets.punch(ticket("b"), time.Now().Add(ticketLife+time.Second)); err != errLate { //nolint:errorlint // it is not wrapped
		t.Errorf("a late one gave %v", err)
	}
}

func TestALargeBodyIsRefusedUnread(t *testing.T) {
	s := newSite(t, paths.Under(t.TempDir()))
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.origin, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprintf(conn, "POST /v1/do HTTP/1.1\r\nHost: desk.test\r\nContent-Length: %d\r\n\r\n", link.MaxBody+1)
	if line, _ := bufio.NewReader(conn).ReadString('\n'); !strings.Contains(line, " 413 ") {
		t.Errorf("got %q", line)
	}
	if code, _ := s.call("POST", "/pair", `{"code":"`+strings.Repeat("A", maxPairBody)+`"}`); code != http.StatusBadRequest {
		t.Errorf("a long code gave %d", code)
	}
}

func TestStrangersConnectionsMakeWayAndRevokingEndsAStream(t *testing.T) {
	s := newSite(t, paths.Under(t.TempDir()))
	token := s.pairAs(status.DoPair)
	response := s.send("GET", "/v1/watch", "", tokenHeader, token, "Accept-Language", "xx, de-AT;q=0.8")
	defer response.Body.Close()
	stream := bufio.NewReader(response.Body)
	if news, _ := stream.ReadString('\n'); gjson.Get(news, "page.rows.0.doing").Str != "Hat eine Frage" || strings.Contains(news, "FOLDER") {
		t.Errorf("the news is %s", news)
	}
	var first net.Conn
	for range 2 * maxConnections {
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.origin, "http://"))
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		if first == nil {
			first = conn
		}
	}
	_ = first.SetDeadline(time.Now().Add(headerWait / 2))
	if _, err := first.Read(make([]byte, 1)); os.IsTimeout(err) {
		t.Error("the oldest stranger still has its connection")
	}
	if beat, err := stream.ReadString('\n'); err != nil || gjson.Get(beat, "version").Int() != 0 || !s.admits(token) {
		t.Fatalf("the paired device got %q, %v", beat, err)
	}
	devices, _ := s.devices.List()
	if err := s.devices.Revoke(devices[0].ID); err != nil { // as by a command that could not reach the daemon
		t.Fatal(err)
	}
	if rest, _ := io.ReadAll(stream); len(rest) > 0 || s.admits(token) {
		t.Errorf("the revoked device got %q", rest)
	}
}

func TestADesksTokenEndsWithThePortAndAPhonesLasts(t *testing.T) {
	dirs := paths.Under(t.TempDir())
	s := newSite(t, dirs)
	desk, phone := s.pairAs(status.DoPairDesk), s.pairAs(status.DoPair)
	if s.pairAs(status.DoPairDesk, tokenHeader, desk) != desk || s.pairAs(status.DoPairDesk, tokenHeader, phone) != phone || s.pairAs(status.DoPair, tokenHeader, desk) == desk {
		t.Error("a browser must keep its token, unless the new one lasts longer")
	}
	s.Close()
	if s = newSite(t, dirs); s.admits(desk) || !s.admits(phone) {
		t.Errorf("the desk is admitted: %v, and the phone: %v", s.admits(desk), s.admits(phone))
	}
}

func TestTheFirstFormatOfTheDevicesOpensAndAKilledDaemonsDeskIsGone(t *testing.T) {
	dirs := paths.Under(t.TempDir())
	self := proc.Self()
	stored := fmt.Sprintf(`{"version":1,"devices":[
		{"id":"abcd2345","name":"Safari on iPhone","paired_at":"2026-12-30T10:00:00Z","last_used":"2026-12-31T11:00:00Z","token_sha256":%q},
		{"id":"desk2345","name":"Firefox on Linux","desk":true,"token_sha256":%q,"daemon":{"pid":%d,"start":%d}}]}`, hashOf("phone"), hashOf("desk"), self.PID, self.Start+1e9)
	if err := os.WriteFile(dirs.Devices(), []byte(stored), 0o600); err != nil {
		t.Fatal(err)
	}
	got, _ := OpenDevices(dirs).List()
	want := []Device{{ID: "abcd2345", Name: "Safari on iPhone", PairedAt: time.Date(2026, 12, 30, 10, 0, 0, 0, time.UTC), LastUsed: time.Date(2026, 12, 31, 11, 0, 0, 0, time.UTC)}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for token, id := range map[string]string{"phone": "abcd2345", "desk": ""} {
		if device, _ := OpenDevices(dirs).find(token); device.ID != id {
			t.Errorf("%s is %+v", token, device)
		}
	}
}

func TestTheListsScopeCarriesNoBody(t *testing.T) {
	s := newSite(t, paths.Under(t.TempDir()))
	if _, reply := s.call("GET", "/v1/card?scope=brief", "", tokenHeader, s.pairAs(status.DoPair)); strings.Contains(reply, "SECRET") || !strings.Contains(reply, "first") {
		t.Errorf("got %s", reply)
	}
}

func TestEveryPhraseThatThePageNamesExists(t *testing.T) {
	words, named := i18n.For(assets.Words, "en"), 0
	for name, read := range assets.PageFiles() {
		if kind := filepath.Ext(name); kind != ".js" && kind != ".html" {
			continue
		}
		for _, key := range regexp.MustCompile(`['"]((?:page|pair|invite|menu|request|notice|outcome)\.[a-z.-]+)['"]`).FindAllSubmatch(read(), -1) {
			if named++; words.Say(string(key[1])) == "" && string(key[1]) != "page.css" {
				t.Errorf("%s names %s", name, key[1])
			}
		}
	}
	if named == 0 {
		t.Error("no phrase was found")
	}
}
