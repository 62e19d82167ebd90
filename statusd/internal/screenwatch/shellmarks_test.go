package screenwatch

import (
	"testing"

	"agentlight/internal/status"
)

func TestOnlyALongUnattendedCommandIsNews(t *testing.T) {
	typed := func(keys string, second int) func(*command) {
		return func(c *command) { c.typed([]byte(keys), at(second)) }
	}
	for name, c := range map[string]struct {
		ran, code int
		before    func(*command)
		want      status.State
	}{
		"15 s":                      {15, 0, nil, status.Done},
		"14 s":                      {14, 1, nil, ""},
		"failed":                    {20, 2, nil, status.Error},
		"killed":                    {20, 137, nil, status.Error},
		"Ctrl+C":                    {20, 130, nil, ""},
		"Ctrl+Z":                    {20, 148, nil, ""},
		"Ctrl+C, then a slow exit":  {20, 1, typed("\x03", 10), ""},
		"q in a pager":              {20, 0, typed("q", 19), ""},
		"a key in kitty's spelling": {20, 0, typed("\x1b[113u", 19), ""},
		"a password, long before":   {20, 0, typed("\r", 3), status.Done},
		"a focus report":            {20, 0, typed("\x1b[O", 19), status.Done},
		"an editor":                 {20, 0, func(c *command) { c.fullScreen = at(20) }, ""},
		"an editor, then a hook":    {20, 0, func(c *command) { c.fullScreen = at(4) }, status.Done},
		"an agent":                  {20, 0, func(c *command) { c.hasRow = true }, ""},
	} {
		running := command{started: at(0), name: "make"}
		if c.before != nil {
			c.before(&running)
		}
		var want ending
		if c.want != "" {
			want = ending{phase{state: c.want, since: at(c.ran), ran: c.ran}, "make"}
		}
		if got := running.end(c.code, at(c.ran)); got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
