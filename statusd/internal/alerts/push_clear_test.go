package alerts

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentlight/internal/config"
	"agentlight/internal/status"
)

func TestOnlyAPhoneGetsTheLink(t *testing.T) {
	for _, c := range []struct {
		address string
		private bool
		want    string
	}{
		{"", false, ""},
		{"", true, ""},
		{"https://desk.example", false, "https://desk.example/#session=claude-76f1515f"},
		{"https://desk.example", true, "https://desk.example"},
	} {
		var settings config.Settings
		settings.Web.Enabled, settings.Web.URL, settings.Notify.Private = true, c.address, c.private
		m := pushAbout(request, settings)
		header, _ := ntfy(m, []string{""})
		_, body := pushover(m, []string{"", ""})
		form, _ := url.ParseQuery(string(body))
		if header.Get("Click") != c.want || form.Get("url") != c.want {
			t.Errorf("%+v: ntfy opens %q, and Pushover %q", c, header.Get("Click"), form.Get("url"))
		}
		_, got := webhook(m, []string{""})
		if _, want := webhook(About(request, c.private), []string{""}); string(got) != string(want) {
			t.Errorf("%+v: the webhook gets %s", c, got)
		}
	}
}

// topic is an ntfy server that takes a second to answer. It numbers the messages.
type topic struct {
	old         bool // it knows no sequence ids
	clearStatus int

	mu      sync.Mutex
	numbers map[string]int
	got     []string
}

func (s *topic) RoundTrip(r *http.Request) (*http.Response, error) {
	code, reply, sequence := s.clearStatus, "{}", r.Header.Get("X-Sequence-ID")
	s.mu.Lock()
	if r.Method == http.MethodPost {
		code, s.numbers[sequence] = http.StatusOK, len(s.numbers)+1
		s.got = append(s.got, fmt.Sprint("post ", s.numbers[sequence]))
	} else if r.Method == http.MethodPut && r.Header.Get("Authorization") == "Bearer my-ntfy-token" {
		s.got = append(s.got, fmt.Sprint("clear ", s.numbers[strings.TrimSuffix(strings.TrimPrefix(r.URL.Path, "/topic/"), "/clear")]))
	}
	s.mu.Unlock()
	if !s.old {
		reply = fmt.Sprintf(`{"sequence_id":%q}`, sequence)
	}
	select {
	case <-time.After(time.Second):
		return &http.Response{StatusCode: code, Body: io.NopCloser(strings.NewReader(reply))}, nil
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
}

func TestARequestsMessageIsClearedWhereTheServerCan(t *testing.T) {
	for name, c := range map[string]struct {
		old         bool
		clearStatus int
		steps, want string
	}{
		"once it is withdrawn":                   {false, 200, "request wait withdraw withdraw", "post 1, clear 1"},
		"when its reminder has taken its place":  {false, 200, "request wait request wait withdraw", "post 1, post 2, clear 1, clear 2"},
		"if it was withdrawn on its way":         {false, 200, "request wait withdraw request withdraw", "post 1, clear 1, post 2, clear 2"},
		"not by a mute, but by the answer in it": {false, 200, "request wait mute stop wait withdraw", "post 1, post 2, clear 1"},
		"a stop's stays":                         {false, 200, "stop wait withdraw", "post 1"},
		"an old server is not asked":             {true, 200, "request wait withdraw", "post 1"},
		"nor an address that was taken away":     {false, 200, "request wait forget withdraw", "post 1"},
		"a refusal is not repeated":              {false, 404, "request wait withdraw", "post 1, clear 1"},
		"an outage is, and holds up no message":  {false, 503, "request wait withdraw request", "post 1, clear 1, post 2, clear 1, clear 1, clear 1"},
	} {
		synctest.Test(t, func(t *testing.T) {
			server := &topic{old: c.old, clearStatus: c.clearStatus, numbers: map[string]int{}}
			outbox := Outbox{Sender: Sender{server, tokens}, Report: func(err error) {
				if err != nil {
					t.Errorf("%s: listed %v", name, err)
				}
			}}
			post := func(s status.Session) {
				outbox.Post(t.Context(), "a", all("http://127.0.0.1")[0], pushAbout(s, config.Settings{}), func(error) {})
			}
			for step := range strings.FieldsSeq(c.steps) {
				map[string]func(){
					"request": func() { post(request) }, "stop": func() { post(status.Session{State: status.Done}) },
					"withdraw": func() { outbox.Withdraw("a") }, "mute": func() { outbox.Cancel("") },
					"wait": outbox.Wait, "forget": outbox.forgetShown,
				}[step]()
				synctest.Wait()
			}
			outbox.Wait()
			if diff := cmp.Diff(strings.Split(c.want, ", "), server.got); diff != "" {
				t.Errorf("%s:\n%s", name, diff)
			}
		})
	}
}

func TestAMessageStaysUntilItsRequestIsKnownToBeOver(t *testing.T) {
	const minute = time.Minute
	link := func(s *sim, problem string) { s.Hosts = []status.Host{{Name: "box", Problem: problem}} }
	// lost pushes a remote's request, and cuts the link for a minute.
	lost := func(then func(*sim)) func(*sim) {
		return func(s *sim) {
			link(s, "")
			s.publish()
			s.enter("a", waiting, on("box"))
			s.wait(minute)
			link(s, "timed out")
			s.end("a")
			s.wait(minute)
			then(s)
		}
	}
	adopt := func(s *sim, host string) { s.take(s.Adopt(s.clock, map[string]string{"a": host})) }
	sent, cleared := line(sec, "a", Announce, whyRequest), func(at time.Duration) string { return line(at, "a", Withdraw, whyAnswered) }
	run(t, Push, map[string]scenario{
		"a lost host says nothing":          {lost(func(*sim) {}), []string{sent}},
		"one that returns without the row":  {lost(func(s *sim) { link(s, ""); s.publish() }), []string{sent, cleared(2 * minute)}},
		"one that returns with it answered": {lost(func(s *sim) { link(s, ""); s.enter("a", working, on("box")) }), []string{sent, cleared(2 * minute)}},
		"one that is removed":               {lost(func(s *sim) { s.Hosts = nil; s.publish() }), []string{sent, cleared(2 * minute)}},
		"one that returns with it open": {
			lost(func(s *sim) { link(s, ""); s.enter("a", waiting, on("box")); s.wait(minute); s.enter("a", working) }),
			[]string{sent, line(2*minute, "a", Skip, whyReconnect), cleared(3 * minute)},
		},
		"a new daemon finds the session gone": {func(s *sim) { adopt(s, "") }, []string{cleared(0)}},
		"or has yet to hear from its host": {
			func(s *sim) { adopt(s, "box"); s.wait(minute); link(s, ""); s.publish() }, []string{cleared(minute)},
		},
	})
}
