package desktop

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	// TrayWatcher is the bus name that a panel with a tray owns.
	TrayWatcher = "org.kde.StatusNotifierWatcher"
	// NotificationService is the bus name of whatever shows notifications.
	NotificationService = "org.freedesktop.Notifications"

	busWait = 3 * time.Second
)

// BusAddress returns the session bus's address, or "" if nothing names one.
func BusAddress() string {
	if address := os.Getenv("DBUS_SESSION_BUS_ADDRESS"); address != "" && address != "autolaunch:" {
		return address
	}
	if dir := os.Getenv("XDG_RUNTIME_DIR"); filepath.IsAbs(dir) {
		socket := filepath.Join(dir, "bus")
		if info, err := os.Stat(socket); err == nil && info.Mode().Type() == fs.ModeSocket {
			return "unix:path=" + dbus.EscapeBusAddressValue(socket)
		}
	}
	return ""
}

// SessionBus opens a connection of the caller's own, who must close it. Unlike
// dbus.SessionBus it never runs dbus-launch, and gives up on a silent bus.
// Every error wraps ErrNoBus.
func SessionBus() (*dbus.Conn, error) {
	address := BusAddress()
	if address == "" {
		return nil, ErrNoBus
	}
	conn, err := dbus.Dial(address)
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", ErrNoBus, err)
	}
	giveUp := time.AfterFunc(busWait, func() { _ = conn.Close() })
	defer giveUp.Stop()
	err = conn.Auth(nil)
	if err == nil {
		err = conn.Hello()
	}
	if err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("%w (%w)", ErrNoBus, err)
	}
	return conn, nil
}

// SharedBus returns the one connection that systray and go-keyring use. Called before them,
// it keeps them from running dbus-launch, as they would with no address in the environment.
func SharedBus() (*dbus.Conn, error) {
	address := BusAddress()
	if address == "" {
		return nil, ErrNoBus
	}
	if err := os.Setenv("DBUS_SESSION_BUS_ADDRESS", address); err != nil {
		return nil, err
	}
	conn, err := dbus.SessionBus()
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", ErrNoBus, err)
	}
	return conn, nil
}

// BusID differs between any two buses, also if the second has the first one's address.
func BusID(conn *dbus.Conn) (id string) {
	_ = askBus(conn, "GetId", &id) // a bus that does not answer has none
	return id
}

// Owner returns the connection that holds the name now, or "".
func Owner(conn *dbus.Conn, name string) (owner string) {
	_ = askBus(conn, "GetNameOwner", &owner, name) // it fails if there is none
	return owner
}

// HasOwner reports whether a program holds the name now.
func HasOwner(conn *dbus.Conn, name string) bool { return Owner(conn, name) != "" }

// activatable reports whether the bus would start a program for the name.
func activatable(conn *dbus.Conn, name string) bool {
	var names []string
	return askBus(conn, "ListActivatableNames", &names) == nil && slices.Contains(names, name)
}

func askBus(conn *dbus.Conn, method string, answer any, args ...any) error {
	ctx, cancel := context.WithTimeout(context.Background(), busWait)
	defer cancel()
	return conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus."+method, 0, args...).Store(answer)
}

// NameOwnerChanged is the signal that OwnerChanges matches.
const NameOwnerChanged = "org.freedesktop.DBus.NameOwnerChanged"

// OwnerChanges matches the signal that a name has come or gone.
func OwnerChanges(name string) []dbus.MatchOption {
	return []dbus.MatchOption{dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, name)}
}

// WithSignals lends use a connection, and the signals that match or are addressed to
// it. The channel closes when ctx ends or the bus does.
func WithSignals(ctx context.Context, matches [][]dbus.MatchOption, use func(*dbus.Conn, <-chan *dbus.Signal) error) error {
	conn, err := SessionBus()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	signals := make(chan *dbus.Signal, 32)
	conn.Signal(signals)
	for _, match := range matches {
		if err := conn.AddMatchSignalContext(ctx, match...); err != nil {
			return err
		}
	}
	return use(conn, signals)
}
