package statusd

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"agentlight/hooks"
	"agentlight/internal/config"
	"agentlight/internal/paths"
	"agentlight/internal/status"
)

// alertsDaemon is a daemon with no way to the caller's desktop, agents or keyring.
type alertsDaemon struct {
	*Store
	t *testing.T
}

func newAlertsDaemon(t *testing.T) alertsDaemon {
	root := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_RUNTIME_DIR", "TMUX_TMPDIR", "PATH"} {
		t.Setenv(name, root)
	}
	for _, name := range []string{"DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY", "SWAYSOCK", "TMUX", "KITTY_LISTEN_ON", "WEZTERM_UNIX_SOCKET", "CODEX_HOME"} {
		t.Setenv(name, "")
	}
	t.Setenv("AGENTLIGHT_WEBHOOK_TOKEN", "token")
	d := alertsDaemon{Open(paths.Under(root)), t}
	d.set("notify.enabled", "false")
	d.set("screen.enabled", "false")
	return d
}

func (d alertsDaemon) set(key, value string) {
	if err := config.Set(d.dirs, key, value); err != nil {
		d.t.Fatal(err)
	}
}

func (d alertsDaemon) report(id string, state status.State) {
	if err := hooks.NewStore(d.dirs).Report(hooks.Statement{Agent: "script", Session: id, State: state}, time.Now()); err != nil {
		d.t.Fatal(err)
	}
}

// serve returns once the daemon has passed over a session that was there before it.
func (d alertsDaemon) serve(surface Surface) {
	d.report("before", status.AwaitingInput)
	served := make(chan error)
	go func() { served <- NewDaemon(d.dirs).Serve(d.t.Context(), surface) }()
	d.t.Cleanup(func() {
		if err := <-served; err != nil {
			d.t.Error(err)
		}
	})
	d.await("before", "notify skipped: it was already there")
}

func (d alertsDaemon) await(id, decision string) {
	d.t.Helper()
	ctx, cancel := context.WithTimeout(d.t.Context(), time.Minute)
	defer cancel()
	for !slices.ContainsFunc(d.Decisions(), func(got Decision) bool {
		return got.Session == status.ID("script", id) && strings.HasPrefix(got.Topic+" "+got.Outcome+": "+got.Why, decision)
	}) {
		if time.Sleep(10 * time.Millisecond); ctx.Err() != nil {
			d.t.Fatalf("no %q for %s in %v", decision, id, d.Decisions())
		}
	}
}

func TestThePopInComesForNewsAndNotForHeartbeatsOrWhatWasThere(t *testing.T) {
	d := newAlertsDaemon(t)
	shown := make(chan string, 16)
	d.serve(Surface{Pill: func(p Pill) {
		if p.Left != nil { // the pill appears, and does not merely change
			shown <- p.Sessions[0].Name + " " + string(p.Sessions[0].Light)
		}
	}})
	d.report("before", status.Idle) // an open request would keep the pill to itself
	d.report("a", status.Thinking)
	d.await("a", "popin shown")
	for _, state := range []status.State{status.Thinking, status.Executing, status.Idle} {
		d.report("a", state)
	}
	d.report("b", status.Error)
	d.await("b", "popin shown")
	if got, want := []string{<-shown, <-shown}, []string{"a working", "b stopped"}; !slices.Equal(got, want) || len(shown) > 0 {
		t.Errorf("got %v and %d more, want %v", got, len(shown), want)
	}
}

func TestAHungPopInAndAHungEndpointDelayNothingElse(t *testing.T) {
	d := newAlertsDaemon(t)
	hung := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-t.Context().Done() }))
	t.Cleanup(hung.Close)
	healthy := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(healthy.Close)
	t.Setenv("AGENTLIGHT_NTFY_TOKEN", "token")
	d.set("push.ntfy_url", hung.URL)
	d.set("push.webhook_url", healthy.URL)
	d.serve(Surface{Pill: func(Pill) { <-t.Context().Done() }})
	for _, id := range []string{"a", "b"} {
		d.report(id, status.AwaitingInput)
	}
	d.await("a", "push sent: webhook")
	d.await("b", "push sent: webhook")
	if err := d.do(status.Action{Verb: status.DoMute, Until: time.Now().Add(time.Hour)}); err != nil {
		t.Fatal(err)
	}
	d.await("a", "push withdrawn: ntfy")
}

func TestTheCommandGetsTheAlertOnStdinAndNothingInItsLine(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the line is for a POSIX shell")
	}
	d := newAlertsDaemon(t)
	got := filepath.Join(t.TempDir(), "got")
	d.set("notify.command", `read -r line; printf %s "$line" >'`+got+`'`)
	d.serve(Surface{})
	d.report("$(exit 1)", status.AwaitingInput)
	d.await("$(exit 1)", "command ran")
	var message struct{ Body, Severity string }
	data, _ := os.ReadFile(got)
	if err := json.Unmarshal(data, &message); err != nil || message.Body != "$(exit 1)" || message.Severity != "needs-you" {
		t.Errorf("the command got %s (%v)", data, err)
	}
	d.set("notify.command", "exit 3")
	settings, _ := config.Load(d.dirs.Settings())
	results := TestAlerts(t.Context(), settings)
	if last := results[len(results)-1]; last.Channel != "command" || last.Err == nil {
		t.Errorf("a failing command is tested as %v", results)
	}
}
