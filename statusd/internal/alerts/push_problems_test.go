package alerts

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/desktop/keyring"
)

// The script stands in for the network, so no address here is ever dialled.
func TestNoTokenGoesOverHTTPToAnotherMachine(t *testing.T) {
	for address, safe := range map[string]bool{
		"https://push.example": true, "http://127.0.0.1:8080": true, "http://[::1]": true, "http://localhost": true,
		"http://push.example": false, "HTTP://push.example": false, "http://192.0.2.1": false,
		"http://localhost.example": false, "http://127.0.0.1.example": false,
	} {
		for _, target := range all(address) {
			server := &script{answers: []string{"200"}}
			_, err := Sender{server, tokens}.Send(t.Context(), target, Message{})
			if (len(server.times) == 1) != safe || strings.Contains(fmt.Sprint(err), "to an https:// address") == safe {
				t.Errorf("%s at %s: %d sent, %v", target.Name, address, len(server.times), err)
			}
		}
		if refused := (Sender{Secret: tokens}).refusals(t.Context(), config.Push{NtfyURL: address, PushoverURL: address}); (refused["ntfy"] == nil) != safe || (refused["pushover"] == nil) != safe {
			t.Errorf("%s is listed as %v", address, refused)
		}
	}
	if _, err := (Sender{&script{answers: []string{"200"}}, failing(keyring.ErrNoSecret)}).Send(t.Context(), all("http://push.example")[0], Message{}); err != nil {
		t.Errorf("with no token: %v", err)
	}
}

func TestAnOutageIsListedOnlyWhileItMattersButARefusalStays(t *testing.T) {
	for _, c := range []struct {
		answer string
		cancel bool
		wait   time.Duration
		listed bool
	}{
		{"503", false, time.Minute, true},
		{"503", true, 0, false},
		{"429 3600", false, time.Minute, true},
		{"429 3600", true, 0, false},
		{"refuse", false, 3 * maxAge, false},
		{"403", true, 3 * maxAge, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			reports := make(chan error, 100)
			outbox := Outbox{Sender: Sender{&script{answers: []string{c.answer}}, tokens}, Report: func(err error) { reports <- err }}
			outbox.Post(t.Context(), "a", all("http://127.0.0.1")[0], Message{}, func(error) {})
			time.Sleep(time.Second)
			if c.cancel {
				outbox.Cancel("a")
			}
			time.Sleep(c.wait)
			synctest.Wait()
			var last error
			for len(reports) > 0 {
				last = <-reports
			}
			if (last != nil) != c.listed {
				t.Errorf("%+v ends with %v", c, last)
			}
			outbox.Cancel("")
			outbox.Wait()
		})
	}
}
