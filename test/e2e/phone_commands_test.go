//go:build e2e

package e2e

import (
	"net"
	"strconv"
	"strings"
	"testing"

	"agentlight/test/rig"
)

func TestThePageIsOffUntilAskedForAndATakenPortIsAProblem(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	port := strconv.Itoa(w.FreePort())
	listens := func(host string) bool {
		conn, err := net.Dial("tcp", net.JoinHostPort(host, port))
		return err == nil && conn.Close() == nil
	}
	w.Set("web.port", port)
	w.Daemon()
	awaitAnswering(w)
	w.Holds("nothing listens", rig.Hold, func() bool { return !listens("127.0.0.1") })
	jumpRefused(t, w, "the page is off", "web", "open")

	other, err := net.Listen("tcp", "127.0.0.1:"+port)
	if err != nil {
		t.Fatal(err)
	}
	jumpRefused(t, w, "the page cannot have port "+port, "web", "on")
	jumpRefused(t, w, "the page cannot have port "+port, "web", "open")
	w.Until("it is a listed problem", func() bool {
		s := w.Status()
		return len(s.Problems) == 1 && strings.Contains(s.Problems[0].Fix, "web.port") && !s.InDoubt()
	})
	other.Close()
	w.Until("the daemon has taken the port", func() bool { return len(w.Status().Problems) == 0 && listens("127.0.0.1") })
	if listens("127.0.0.2") {
		t.Error("it listens on every address")
	}
	if out := w.Run("agentlight", "web", "on"); !strings.Contains(out, "tailscale serve --bg "+port) || !strings.Contains(out, "Answers are off") {
		t.Errorf("web on printed %s", out)
	}

	jumpRefused(t, w, "without a terminal only with control.enabled", "web", "pair", "--json")
	terminal := w.Pane("sh", "-c", "agentlight web pair; exec sleep infinity")
	terminal.Await(`(?s)▀.*http://127\.0\.0\.1:` + port + `/#code=\w{5}-\w{5}`)
	jumpRefused(t, w, "no device has the id", "web", "revoke", "nobody")
	w.Run("agentlight", "web", "off")
	if listens("127.0.0.1") {
		t.Error("it still listens")
	}
}
