//go:build !darwin && !windows

package keyring

import (
	"context"
	"errors"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/desktop"
)

// probe makes sure that go-keyring will find a bus, as it would run dbus-launch
// otherwise, and says whether the collection that it uses is locked.
func probe(ctx context.Context) (locked bool, err error) {
	conn, err := desktop.SharedBus()
	if err != nil {
		return false, errors.New("there is no D-Bus session bus")
	}
	ask := func(collection string) error {
		return conn.Object("org.freedesktop.secrets", "/org/freedesktop/secrets/"+dbus.ObjectPath(collection)).
			CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", 0, "org.freedesktop.Secret.Collection", "Locked").
			Store(&locked)
	}
	// With neither collection, go-keyring's own error says what is wrong.
	if ask("collection/login") != nil {
		_ = ask("aliases/default")
	}
	return locked, nil
}
