package desktop

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"testing"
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
