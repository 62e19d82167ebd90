//go:build e2e && linux

package e2e

import (
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/status"
	"agentlight/test/rig"
)

// pushServer plays all three services. The webhook is busy at its first request.
type pushServer struct {
	mu  sync.Mutex
	got []string
}

func (s *pushServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if r.URL.Path == "/hook" && s.count("/hook") == 0 {
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.got = append(s.got, r.URL.Path+" "+r.Header.Get("Authorization")+" "+string(body))
}

// count tells how many requests held all the parts.
func (s *pushServer) count(parts ...string) (n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, request := range s.got {
		if !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(request, part) }) {
			n++
		}
	}
	return n
}

func startPushKeyring(t *testing.T, w *rig.World) {
	rig.Need(t, "gnome-keyring-daemon")
	w.Bus()
	keyring := w.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	keyring.Stdin = strings.NewReader("password")
	w.StartCommand(keyring)
	w.Until("the keyring is unlocked", func() bool {
		locked, err := w.Bus().Object("org.freedesktop.secrets", pushCollection).GetProperty("org.freedesktop.Secret.Collection.Locked")
		return err == nil && locked.Value() == false
	})
}

const pushCollection = dbus.ObjectPath("/org/freedesktop/secrets/collection/login")

func TestPushTakesItsTokensFromARealKeyring(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	startPushKeyring(t, w)
	phone := new(pushServer)
	server := httptest.NewServer(phone)
	defer server.Close()
	for key, path := range map[string]string{"push.ntfy_url": "/topic", "push.pushover_url": "/pushover", "push.webhook_url": "/hook"} {
		w.Set(key, server.URL+path)
	}
	w.Set("push.pushover", "true")
	for _, name := range []string{"ntfy-token", "pushover-token", "pushover-user"} {
		w.Run("sh", "-c", "echo hush-$0 | agentlight notify token set $0", name)
	}
	prompt := w.Pane("agentlight", "notify", "token", "set", "webhook-token")
	prompt.Await("^webhook-token:")
	w.Until("echo is off", func() bool {
		return strings.Contains(w.Run("stty", "-F", w.Tmux("display", "-p", "-t", prompt.ID, "#{pane_tty}")), "-echo")
	})
	prompt.Enter("hush-webhook-token")
	w.Until("the token is stored", func() bool { return w.Tmux("display", "-p", "-t", prompt.ID, "#{pane_dead}") == "1" })
	daemon := startAlerts(w)

	api := w.StandIn("api")
	api.Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
	w.Until("each service has the request, the webhook at the second attempt", func() bool {
		return phone.count("/topic Bearer hush-ntfy-token api: Bash") == 1 &&
			phone.count("/pushover", "token=hush-pushover-token", "user=hush-pushover-user") == 1 &&
			phone.count("/hook Bearer hush-webhook-token", `"kind":"permission"`) == 2
	})
	awaitAlertDecision(w, api.ID, "push.*sent.*webhook")

	lock := w.Bus().Object("org.freedesktop.secrets", "/org/freedesktop/secrets").Call("org.freedesktop.Secret.Service.Lock", 0, []dbus.ObjectPath{pushCollection})
	if lock.Err != nil {
		t.Fatal(lock.Err)
	}
	if _, err := w.Try("agentlight", "notify", "test"); err == nil || !strings.Contains(err.Error(), "the keyring is locked") {
		t.Errorf("with a locked keyring, got %v", err)
	}
	server.Close()
	web := w.StandIn("web")
	web.Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
	awaitAlertDecision(w, web.ID, "notify.*failed") // this world has no notification service either
	web.Send("PostToolUse")
	w.Reaches(web.ID, status.Thinking, status.Executing)
	awaitAlertDecision(w, web.ID, "push.*withdrawn.*pushover")

	printed := daemon.Output() + prompt.Screen()
	err := filepath.WalkDir(w.Home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			printed += string(data)
		}
		return nil // the daemon's temporary files come and go
	})
	if err != nil || strings.Contains(printed, "hush-") {
		t.Errorf("a token is in a file, in the daemon's output or on the screen (%v)", err)
	}
}

func TestAPushThatTheServerRefusedIsListedUntilATestGetsThrough(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	var works atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, _ *http.Request) {
		if !works.Load() {
			reply.WriteHeader(http.StatusForbidden)
		}
	}))
	defer server.Close()
	w.Set("notify.enabled", "false")
	w.Set("push.webhook_url", server.URL)
	startAlerts(w)
	w.StandIn("api").Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
	w.Until("the failure is listed, and casts no doubt", func() bool { s := w.Status(); return len(s.Problems) == 1 && !s.InDoubt() })
	works.Store(true)
	w.Run("agentlight", "notify", "test")
	w.Until("the failure has left the list", func() bool { return len(w.Status().Problems) == 0 })
}

// With no session, nothing is sent to the address.
func TestTheDaemonListsATokenInClearForAsLongAsItIsStored(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	startPushKeyring(t, w)
	w.Set("push.ntfy_url", "http://push.example/topic")
	w.Daemon()
	listed := func() bool {
		return slices.ContainsFunc(w.Status().Problems, func(p status.Problem) bool { return strings.Contains(p.Fix, "https://") })
	}
	w.Run("sh", "-c", "echo hush | agentlight notify token set ntfy-token")
	w.Until("it is listed", listed)
	w.Run("agentlight", "notify", "token", "delete", "ntfy-token")
	w.Until("it has left the list", func() bool { return !listed() })
}
