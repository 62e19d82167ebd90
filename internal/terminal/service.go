package terminal

import (
	"context"
	"encoding/xml"
	"errors"

	"github.com/godbus/dbus/v5"
	"github.com/godbus/dbus/v5/introspect"

	"agentlight/internal/desktop"
	"agentlight/internal/subprocess"
)

// service is a terminal on the session bus, for the length of one bounded errand.
type service struct {
	ctx  context.Context
	conn *dbus.Conn
	name string
}

func withService(ctx context.Context, name string, use func(service) error) error {
	ctx, cancel := context.WithTimeout(ctx, subprocess.Limit)
	defer cancel()
	conn, err := desktop.SessionBus()
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	return use(service{ctx, conn, name})
}

func (s service) call(path, method string, args ...any) *dbus.Call {
	return s.conn.Object(s.name, dbus.ObjectPath(path)).CallWithContext(s.ctx, method, dbus.FlagNoAutoStart, args...)
}

// undo makes a call that must go out even if the errand's time is up.
func (s service) undo(path, method string, args ...any) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.ctx), subprocess.Limit)
	defer cancel()
	service{ctx, s.conn, s.name}.call(path, method, args...)
}

// children returns the paths of the objects just below one.
func (s service) children(path string) (paths []string, err error) {
	var description string
	var node introspect.Node
	if err := s.call(path, "org.freedesktop.DBus.Introspectable.Introspect").Store(&description); err != nil {
		return nil, err
	}
	err = xml.Unmarshal([]byte(description), &node)
	for _, child := range node.Children {
		paths = append(paths, path+"/"+child.Name)
	}
	return paths, err
}

func isUnknownMethod(err error) bool {
	refusal, ok := errors.AsType[dbus.Error](err)
	return ok && refusal.Name == "org.freedesktop.DBus.Error.UnknownMethod"
}
