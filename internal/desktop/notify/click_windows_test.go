package notify

import (
	"strings"
	"testing"

	"golang.org/x/sys/windows/registry"
)

func TestAToastsLinkReachesOnlyTheToastThatStillWaits(t *testing.T) {
	clicked := make(chan string, 2)
	w := clickWaiter{tell: func(id string) { clicked <- id }}
	withdrawn, shown := w.await(noteID("withdrawn")), w.await(noteID("shown"))
	w.forget(noteID("withdrawn"))
	_ = passOnClick([]string{withdrawn}, nil, nil) // its event may not be closed yet
	for _, args := range [][]string{nil, {shown, "more"}, {shown + `\..`}, {"agentlight:" + noteID("never shown")}} {
		if passOnClick(args, nil, nil) == nil {
			t.Errorf("%q was taken", args)
		}
	}
	if err := passOnClick([]string{shown}, nil, nil); err != nil {
		t.Fatal(err)
	}
	if got := <-clicked; got != noteID("shown") || len(clicked) > 0 {
		t.Errorf("%s was clicked, and %d more", got, len(clicked))
	}
}

func TestAToastsLinkIsRegisteredAndTakenOutAgain(t *testing.T) {
	if IsRegistered() {
		t.Skip("this account has agentlight's own registration")
	}
	command := func() (string, error) {
		key, err := registry.OpenKey(registry.CURRENT_USER, schemeKey+`\shell\open\command`, registry.QUERY_VALUE)
		if err != nil {
			return "", err
		}
		defer func() { _ = key.Close() }()
		line, _, err := key.GetStringValue("")
		return line, err
	}
	if err := register(); err != nil {
		t.Error(err)
	}
	if line, err := command(); !strings.HasSuffix(line, `.exe" desktop-helper click -- "%1"`) {
		t.Errorf("got %q, %v", line, err)
	}
	err := Unregister()
	if _, left := registry.OpenKey(registry.CURRENT_USER, schemeKey, registry.QUERY_VALUE); err != nil || left == nil || IsRegistered() {
		t.Errorf("something is left: %v", err)
	}
}
