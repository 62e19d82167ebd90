package notify

import (
	"errors"
	"testing"

	xdg "github.com/esiqveland/notify"
	"github.com/godbus/dbus/v5"
	"github.com/google/go-cmp/cmp"

	"agentlight/internal/desktop"
)

func TestAMessageUsesOnlyWhatTheServiceCanDo(t *testing.T) {
	m := Notification{Title: "<T>", Body: "R&D", Sticky: true, Actions: []Action{{Label: "Jump to it"}, {Label: "Later"}}}
	plain := xdg.Notification{AppName: "agentlight", Summary: "<T>", Body: "R&D"}
	rich := plain
	rich.Body, rich.Actions = "R&amp;D", []xdg.Action{{Key: "default", Label: "Jump to it"}, {Key: "1", Label: "Later"}}
	got := []xdg.Notification{compose(m, nil), compose(m, []string{"actions", "body-markup"})}
	got[0].Hints, got[1].Hints = nil, nil
	if diff := cmp.Diff([]xdg.Notification{plain, rich}, got); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyAClickOnOurOwnNotificationCounts(t *testing.T) {
	clicked := make(chan string, 8)
	action := func(name string) Action { return Action{Do: func() { clicked <- name }} }
	d := Notifier{shown: []shown{{owner: ":1.5", id: 7, Notification: Notification{Actions: []Action{action("wrong"), action("right")}}}}}
	signal := func(sender, name string, body ...any) {
		d.heed(&dbus.Signal{Sender: sender, Name: service + "." + name, Body: body})
	}
	signal(":1.9", "NotificationClosed", uint32(7), uint32(2)) // a restarted service reuses ids
	signal(":1.9", "ActionInvoked", uint32(7), "default")
	signal(":1.5", "ActionInvoked", uint32(8), "default")
	signal(":1.5", "ActionInvoked", []string{"malformed"}, []byte("default"))
	signal(":1.5", "ActionInvoked")
	signal(":1.5", "ActionInvoked", uint32(7), "1")
	signal(":1.5", "NotificationClosed", uint32(7), uint32(2))
	if got := <-clicked; got != "right" || len(clicked) > 0 || len(d.shown) > 0 {
		t.Errorf("ran %q and %d more, and still holds %v", got, len(clicked), d.shown)
	}
}

func TestWithoutABusShowSaysSo(t *testing.T) {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "")
	t.Setenv("XDG_RUNTIME_DIR", "")
	var d Notifier
	defer d.Close()
	if err := d.Show(Notification{Key: "a"}); !errors.Is(err, desktop.ErrNoBus) || d.Withdraw("a") {
		t.Errorf("got %v", err)
	}
}
