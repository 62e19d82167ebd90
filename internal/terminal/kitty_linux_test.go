package terminal

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"

	"agentlight/internal/desktop/window"
)

// fakeKitty answers on a socket, and passes on each command other than ls and get-text.
func (s *stage) fakeKitty(list string) <-chan string {
	listener, err := net.Listen("unix", s.dir+"/kitty")
	s.check(err)
	s.Cleanup(func() { _ = listener.Close() })
	commands := make(chan string, 16)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			var request struct {
				Cmd     string
				Payload json.RawMessage
			}
			data, _ := readKittyAnswer(conn) // a request has the same frame
			_ = json.Unmarshal(data, &request)
			text, known := map[string]string{"ls": list, "get-text": "Password:  \n\n\x1b[?25h\x1b[2;1H"}[request.Cmd]
			if !known {
				commands <- request.Cmd + " " + string(request.Payload)
			}
			reply, _ := json.Marshal(map[string]any{"ok": true, "data": text})
			_, _ = fmt.Fprint(conn, kittyOpen, string(reply), kittyClose)
			_ = conn.Close()
		}
	}()
	return commands
}

func kittyStage(t *testing.T, fields string) (*stage, []fakePane, <-chan string) {
	s := newStage(t)
	env := []string{"KITTY_LISTEN_ON=unix:" + s.dir + "/kitty", "KITTY_WINDOW_ID=1"}
	pid, panes := s.host("kitty", env, env)
	s.windows = []window.Window{{ID: "other", PID: pid, Native: 5}, {ID: "own", PID: pid, Native: 6}}
	return s, panes, s.fakeKitty(fmt.Sprintf(`[{"platform_window_id": 6, "is_focused": true, "tabs": [
		{"is_active": true, "windows": [{"id": 1, "pid": %d, "is_active": true}]},
		{"windows": [{"id": 2, "pid": %d, "is_active": true, "title": "api"%s}]}]}]`, panes[0].pid, panes[1].pid, fields))
}

func TestKittyIsDrivenThroughItsSocket(t *testing.T) {
	s, panes, commands := kittyStage(t, `, "created_at": 1700000000000000000, "in_alternate_screen": true`)
	s.wantLooking(panes[0], true)
	s.wantLooking(panes[1], false)
	s.check(s.jump(panes[1]))
	s.wantActive("own")
	p := s.locate(panes[1])
	s.check(p.Paste(t.Context(), pasteable(t, "a\nb")))
	for _, want := range []string{
		`focus-window {"match":"id:2"}`,
		`send-text {"bracketed_paste":"auto","data":"base64:YQ1i","match":"id:2"}`,
	} {
		if got := <-commands; got != want {
			t.Errorf("kitty got %s, want %s", got, want)
		}
	}
	if got, err := p.Read(t.Context()); err != nil || got != (Screen{Text: "Password:", Title: "api", Alt: true, AtLineStart: true}) {
		t.Errorf("read %+v, %v", got, err)
	}
}

func TestAnOldKittyTakesNoSeveralLines(t *testing.T) {
	s, panes, _ := kittyStage(t, "")
	s.wantError(s.locate(panes[1]).Paste(t.Context(), pasteable(t, "a\nb")), "too old")
}

func TestKittyWithoutRemoteControlSaysWhatToSet(t *testing.T) {
	s := newStage(t)
	pid, panes := s.host("kitty", nil, nil)
	s.windows = []window.Window{{ID: "own", PID: pid}}
	s.wantError(s.jump(panes[1]), "is raised, but its tab must be chosen by hand")
	s.wantLooking(panes[1], false)
	if err := s.locate(panes[1]).Typable(); !errors.Is(err, ErrNoChannel) || !strings.Contains(err.Error(), "listen_on") {
		t.Errorf("got %v", err)
	}
}
