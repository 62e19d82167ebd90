package desktop

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func bare(t *testing.T) {
	for _, name := range []string{"DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"} {
		t.Setenv(name, "")
	}
}

func TestABareSessionLacksEverythingAndLaunchesNoBus(t *testing.T) {
	bare(t)
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "dbus-launch"), []byte("#!/bin/sh\n: >\"$0.ran\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "autolaunch:")
	if got, want := Probe(), (Report{ErrNoDisplay, ErrNoBus, ErrNoBus, ErrNoBus}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	if _, err := os.Stat(filepath.Join(dir, "dbus-launch.ran")); err == nil {
		t.Error("dbus-launch was run")
	}
}

func TestADeadBusAddressIsNoBus(t *testing.T) {
	bare(t)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(t.TempDir(), "gone"))
	if _, err := SessionBus(); !errors.Is(err, ErrNoBus) {
		t.Errorf("got %v", err)
	}
}

func TestTheBusIsFoundInTheRuntimeFolder(t *testing.T) {
	bare(t)
	dir := t.TempDir()
	t.Setenv("XDG_RUNTIME_DIR", dir)
	if got := BusAddress(); got != "" {
		t.Errorf("with no socket, got %q", got)
	}
	listener, err := net.Listen("unix", filepath.Join(dir, "bus"))
	if err != nil {
		t.Skip("the temporary folder cannot hold a socket:", err)
	}
	defer func() { _ = listener.Close() }()
	if got, want := BusAddress(), "unix:path="+dir+"/bus"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestADisplayIsAnotherOnceItHasEndedOrIsMadeAnew(t *testing.T) {
	bare(t)
	socket := filepath.Join(t.TempDir(), "w")
	t.Setenv("WAYLAND_DISPLAY", socket)
	start := func() *net.UnixListener {
		listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
		if err != nil {
			t.Skip("the temporary folder cannot hold a socket:", err)
		}
		t.Cleanup(func() { _ = listener.Close() })
		return listener
	}
	compositor := start()
	if err := os.Chtimes(socket, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	first := Identify()
	if !first.Is(Identify()) {
		t.Error("it changed by itself")
	}
	compositor.SetUnlinkOnClose(false) // as after a crash
	if err := compositor.Close(); err != nil || first.Is(Identify()) {
		t.Errorf("its end was missed: %v", err)
	}
	_ = os.Remove(socket)
	start()
	if first.Is(Identify()) {
		t.Error("the next login's was taken for it")
	}
}

func TestEachFormOfDisplayNamesItsSocket(t *testing.T) {
	for env, want := range map[[2]string]string{
		{"", ":1"}: "unix /tmp/.X11-unix/X1", {"", "unix:0.1"}: "unix /tmp/.X11-unix/X0", {"", "localhost:10.0"}: "tcp localhost:6010",
		{"wayland-1", ":1"}: "unix /run/wayland-1",
	} {
		network, address := displaySocket(func(name string) string {
			return map[string]string{"WAYLAND_DISPLAY": env[0], "DISPLAY": env[1], "XDG_RUNTIME_DIR": "/run"}[name]
		})
		if got := network + " " + address; got != want {
			t.Errorf("%q: got %s", env, got)
		}
	}
}
