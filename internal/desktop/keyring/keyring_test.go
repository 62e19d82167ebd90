package keyring

import (
	"context"
	"errors"
	"io"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestTheVariableStandsInForAMissingKeyring(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("this system's keyring cannot be taken away")
	}
	for _, name := range []string{"DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "AGENTLIGHT_NTFY_TOKEN"} {
		t.Setenv(name, "")
	}
	_, err := OwnSecret("ntfy-token").Get(t.Context())
	if want := "ntfy-token: no keyring answers (there is no D-Bus session bus); set AGENTLIGHT_NTFY_TOKEN instead"; !errors.Is(err, ErrNoKeyring) || err.Error() != want {
		t.Errorf("got %v", err)
	}
	t.Setenv("AGENTLIGHT_NTFY_TOKEN", "tk_1\n")
	if got, err := OwnSecret("ntfy-token").Get(t.Context()); got != "tk_1" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAHungKeyringIsLeftAndNotCalledAgain(t *testing.T) {
	var calls atomic.Int32
	hang := make(chan struct{})
	defer close(hang)
	for range 3 {
		ctx, cancel := context.WithCancel(t.Context())
		if calls.Load() > 0 {
			time.AfterFunc(10*time.Millisecond, cancel)
		}
		_, err := bounded(ctx, func() (string, error) { calls.Add(1); cancel(); <-hang; return "", nil })
		if !errors.Is(err, context.Canceled) || calls.Load() != 1 {
			t.Errorf("got %v after %d calls", err, calls.Load())
		}
	}
}

func TestReadTakesOneWordAsFilesHoldIt(t *testing.T) {
	for in, want := range map[string]string{
		"tk_1": "tk_1", "\ufefftk_1\r\n": "tk_1",
		"": "", "tk_1\ntk_2": "", "tk_é": "", strings.Repeat("tk_", 1000): "", "tk_1" + strings.Repeat(" ", 9000) + "2": "",
	} {
		got, err := ReadSecret(strings.NewReader(in), io.Discard, "")
		if got != want || (err == nil) != (want != "") || err != nil && strings.Contains(err.Error(), "tk_") {
			t.Errorf("%.20q: got %q, %v", in, got, err)
		}
	}
}
