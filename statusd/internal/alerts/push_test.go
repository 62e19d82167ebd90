package alerts

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/desktop/keyring"
	"agentlight/internal/status"
)

var request = status.Session{
	ID: "claude-76f1515f", Agent: "claude", AgentName: "Claude Code", Name: "日本&x=1 (fix)", Branch: "fix", Project: "日本&x=1", Tool: "Bash",
	State: status.AwaitingInput, Kind: status.Permission, Since: time.Date(2026, 12, 25, 8, 0, 0, 0, time.UTC),
}

func tokens(_ context.Context, name string) (string, error) { return "my-" + name, nil }

func failing(err error) func(context.Context, string) (string, error) {
	return func(context.Context, string) (string, error) { return "", err }
}

func all(url string) []Target {
	return Targets(config.Push{NtfyURL: url + "/topic", Pushover: true, PushoverURL: url + "/1", WebhookURL: url + "/hook"})
}

func TestEachServiceGetsItsOwnFormat(t *testing.T) {
	got := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got <- strings.Join([]string{r.URL.Path, r.Header.Get("Authorization"), r.Header.Get("Title"), r.Header.Get("Priority"), string(body)}, "|")
	}))
	defer server.Close()
	for private, want := range map[bool][]string{
		false: {
			"/topic|Bearer my-ntfy-token|Claude Code needs permission|high|日本&x=1: Bash",
			"/1||||message=%E6%97%A5%E6%9C%AC%26x%3D1%3A+Bash&title=Claude+Code+needs+permission&token=my-pushover-token&user=my-pushover-user",
			`/hook|Bearer my-webhook-token|||{"version":1,"time":"2026-12-25T08:00:00Z","title":"Claude Code needs permission",` +
				`"body":"日本\u0026x=1: Bash","kind":"permission","severity":"needs-you","session":"claude-76f1515f","agent":"claude","project":"日本\u0026x=1"}`,
		},
		true: {
			"/topic|Bearer my-ntfy-token|An agent needs you||An agent needs you",
			"/1||||message=An+agent+needs+you&title=An+agent+needs+you&token=my-pushover-token&user=my-pushover-user",
			`/hook|Bearer my-webhook-token|||{"version":1,"time":"2026-12-25T08:00:00Z","title":"An agent needs you","body":""}`,
		},
	} {
		for i, target := range all(server.URL) {
			if _, err := (Sender{Secret: tokens}).Send(t.Context(), target, About(request, private)); err != nil {
				t.Fatal(err)
			}
			if sent := <-got; sent != want[i] {
				t.Errorf("got  %s\nwant %s", sent, want[i])
			}
		}
	}
}

// script is a server that gives one answer for each attempt: a status with an
// optional Retry-After, "refuse" or "hang". The last one repeats.
type script struct {
	answers []string
	began   time.Time
	times   []time.Duration
}

func (s *script) RoundTrip(r *http.Request) (*http.Response, error) {
	answer := s.answers[min(len(s.times), len(s.answers)-1)]
	s.times = append(s.times, time.Since(s.began))
	switch answer {
	case "refuse":
		return nil, errors.New("connection refused")
	case "hang":
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	response := &http.Response{Body: http.NoBody, Header: http.Header{"Location": {"http://127.0.0.1/elsewhere"}}}
	code, wait, _ := strings.Cut(answer, " ")
	_, _ = fmt.Sscan(code, &response.StatusCode)
	response.Header.Set("Retry-After", wait)
	return response, nil
}

func seconds(values ...int) (times []time.Duration) {
	for _, v := range values {
		times = append(times, time.Duration(v)*time.Second)
	}
	return times
}

func TestRetries(t *testing.T) {
	const ntfy, pushover = 0, 1
	for _, c := range []struct {
		answers string
		target  int
		secret  error
		times   []time.Duration
		fate    string
	}{
		{"200", ntfy, nil, seconds(0), "<nil>"},
		{"500,refuse,204", ntfy, nil, seconds(0, 2, 6), "<nil>"},
		{"refuse,refuse,refuse,refuse,refuse,refuse,refuse,200", ntfy, nil, seconds(0, 2, 6, 14, 30, 60, 90, 120), "<nil>"},
		{"hang,200", ntfy, nil, seconds(0, 12), "<nil>"},
		{"429 90,200", ntfy, nil, seconds(0, 90), "<nil>"},
		{"503 Sat 01 Jan,200", ntfy, nil, seconds(0, 2), "<nil>"},
		{"429 99999999999999999999", ntfy, nil, seconds(0), errLate.Error()},
		{"400", ntfy, nil, seconds(0), "the server answered 400 Bad Request; check the address and the token"},
		{"307", ntfy, nil, seconds(0), "the server answered 307 Temporary Redirect; redirects are not followed, so set the final address"},
		{"200", ntfy, keyring.ErrNoKeyring, seconds(0), "<nil>"},
		{"403", ntfy, keyring.ErrLocked, seconds(0), "the server answered 403 Forbidden, and no token was sent: the keyring is locked"},
		{"500,refuse,200", pushover, nil, seconds(0, 5, 15), "<nil>"},
		{"429 1", pushover, nil, seconds(0), "the server answered 429 Too Many Requests; this month's messages are used up"},
		{"408", pushover, nil, seconds(0), "the server answered 408 Request Timeout; check the address and the token"},
		{"200", pushover, keyring.ErrLocked, nil, "the keyring is locked"},
		{"200", pushover, keyring.ErrNoSecret, nil, "not in the keyring; store it with `agentlight notify token set`"},
	} {
		synctest.Test(t, func(t *testing.T) {
			server := &script{answers: strings.Split(c.answers, ","), began: time.Now()}
			outbox := Outbox{Sender: Sender{server, failing(c.secret)}}
			var fate string
			outbox.Post(t.Context(), "a", all("http://127.0.0.1")[c.target], About(request, false), func(err error) { fate = fmt.Sprint(err) })
			if outbox.Wait(); fate != c.fate || !slices.Equal(server.times, c.times) {
				t.Errorf("%s: tried at %v and ended with %q; want %v and %q", c.answers, server.times, fate, c.times, c.fate)
			}
		})
	}
}

func TestAnAnsweredRequestIsNotRetriedAndRetryAfterBindsTheNextMessage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &script{answers: []string{"429 60", "200"}, began: time.Now()}
		outbox := Outbox{Sender: Sender{server, tokens}}
		var fates []error
		for _, key := range []string{"a", "b"} {
			outbox.Post(t.Context(), key, all("http://127.0.0.1")[0], Message{}, func(err error) { fates = append(fates, err) })
		}
		time.Sleep(time.Second)
		outbox.Cancel("a")
		if outbox.Wait(); !slices.Equal(fates, []error{ErrCancelled, nil}) || !slices.Equal(server.times, seconds(0, 60)) {
			t.Errorf("tried at %v and ended with %v", server.times, fates)
		}
	})
}

func TestADeadServerHoldsUpNobodyAndItsQueueIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		outbox := Outbox{Sender: Sender{&script{answers: []string{"hang"}}, tokens}}
		fates := make(chan error, 100)
		for range cap(fates) {
			outbox.Post(t.Context(), "a", all("http://127.0.0.1")[0], Message{}, func(err error) { fates <- err })
		}
		if time.Since(began) != 0 || len(fates) != cap(fates)-maxQueued || !errors.Is(<-fates, errFull) {
			t.Errorf("posting took %v, and %d were refused", time.Since(began), len(fates))
		}
		outbox.Cancel("")
		outbox.Wait()
	})
}

func FuzzRetryAfter(f *testing.F) {
	now := time.Date(2026, 12, 25, 8, 0, 0, 0, time.UTC)
	if got := retryAfter("Fri, 25 Dec 2026 08:02:00 GMT", now); got != 2*time.Minute {
		f.Errorf("a date two minutes ahead gives %v", got)
	}
	for _, seed := range []string{"", "-1", "4294967295", "Fri, 25 Dec 1999 08:02:00 GMT", "Fri, 25 Dec 9999 08:02:00 GMT"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if got := retryAfter(value, now); got < 0 || got > maxRetryAfter {
			t.Errorf("%q gives %v", value, got)
		}
	})
}

func TestOneServersPauseDoesNotBindAnotherAndIsAProblemUntilThen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &script{answers: []string{"429 3600", "200"}, began: time.Now()}
		var told []string
		outbox := Outbox{Sender: Sender{server, tokens}, Report: func(err error) { told = append(told, fmt.Sprint(err)) }}
		for _, address := range []string{"http://127.0.0.1:1", "http://127.0.0.1:2"} {
			outbox.Post(t.Context(), "a", all(address)[0], Message{}, func(error) {})
		}
		outbox.Wait()
		if want := []string{"cannot push to ntfy: the server answered 429 Too Many Requests", "<nil>"}; !slices.Equal(server.times, seconds(0, 0)) || !slices.Equal(told, want) {
			t.Errorf("tried at %v and told %q", server.times, told)
		}
	})
}
