//go:build linux

package rig

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/godbus/dbus/v5"
)

const busConfig = `<busconfig>
  <type>session</type>
  <listen>%s</listen>
  <servicedir>%s</servicedir>
  <policy context="default"><allow own="*"/><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/></policy>
</busconfig>`

// Bus starts the world's session bus if it is not running, and returns the
// test's connection to it. The bus starts no service on demand but Xfce's settings.
func (w *World) Bus() *dbus.Conn {
	w.t.Helper()
	if w.bus != nil {
		return w.bus
	}
	Need(w.t, "dbus-daemon")
	services := w.mkdir(w.Root, "services")
	if service, err := os.ReadFile("/usr/share/dbus-1/services/org.xfce.Xfconf.service"); err == nil {
		w.WriteFile(filepath.Join(services, "org.xfce.Xfconf.service"), string(service))
	}
	address := w.Getenv("DBUS_SESSION_BUS_ADDRESS")
	config := w.WriteFile(filepath.Join(w.Root, "bus.conf"), fmt.Sprintf(busConfig, address, services))
	w.busDaemon = w.StartCommand(w.desktopCommand("dbus-daemon", "--nofork", "--config-file="+config))
	w.Until("the bus answers", func() bool {
		conn, err := dbus.Connect(address)
		if err == nil {
			w.bus = conn
		}
		return err == nil
	})
	return w.bus
}

// StopBus ends the bus. The next call of Bus starts a new one at the same address.
func (w *World) StopBus() {
	_ = w.bus.Close()
	w.bus = nil
	w.busDaemon.Stop()
}

// OnBus reports whether a name has an owner.
func (w *World) OnBus(name string) bool {
	var owned bool
	err := w.Bus().BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, name).Store(&owned)
	return err == nil && owned
}

func (w *World) awaitName(name string) {
	w.t.Helper()
	w.Until(name+" is on the bus", func() bool { return w.OnBus(name) })
}
