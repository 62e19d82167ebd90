package usage

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode"
)

// FuzzProviders gives every parser the same bytes. What comes out must be fit to store and to show.
func FuzzProviders(f *testing.F) {
	for _, seed := range []string{tokenCount(0, fiveHours("42")), claudeJSON("mine"), cursorAnswer, paidPlan,
		"HTTP/2.0 200 OK\n\n" + paidPlan, frame(`{"id":1,` + rpcQuota + `}`)} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		limits := codexLimits{}
		limits.read(data)
		_, _, body := splitResponse(string(data))
		reply, _ := readReply(bytes.NewReader(data))
		fromGH, _ := copilotUser(body, noon)
		fromCLI, _ := copilotQuota(reply, noon)
		fromCursor, _ := cursorPeriod(data, noon)
		all := [][]Meter{claudeCached(data), fromGH, fromCLI, fromCursor}
		for _, meters := range limits {
			all = append(all, meters)
		}
		if _, err := json.Marshal(all); err != nil {
			t.Fatal(err)
		}
		for _, meters := range all {
			for _, m := range meters {
				used, rest := m.Gauge(10)
				if shown := m.Label + m.Value() + used + rest; strings.ContainsFunc(shown, unicode.IsControl) || len(shown) > 500 {
					t.Fatalf("unfit to show: %q", shown)
				}
			}
		}
	})
}
