package desktop

import (
	"os"
	"path/filepath"
)

// How GNOME Shell knows our extension, and its name, interface and object on the bus.
const (
	ShellExtensionID   = "light@agentlight"
	ShellExtension     = "org.agentlight.Shell"
	ShellExtensionPath = "/org/agentlight/Shell"
)

// OnGNOME reports whether this process runs in a GNOME session. Budgie and
// Flashback call themselves GNOME too, but have no GNOME Shell.
func OnGNOME() bool {
	return UsesBus && HasDisplay() && Is(os.Getenv, "gnome") && !Is(os.Getenv, "budgie") && !Is(os.Getenv, "gnome-flashback")
}

// DataHome is the user's folder for what desktops read, such as extensions and launchers.
func DataHome() string {
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir
	}
	home, _ := os.UserHomeDir() // agentlight does not start without one
	return filepath.Join(home, ".local", "share")
}

// ShellExtensionDir is where GNOME Shell looks for our extension.
func ShellExtensionDir() string {
	return filepath.Join(DataHome(), "gnome-shell", "extensions", ShellExtensionID)
}

// ShellCure says how to get our extension running.
func ShellCure() string {
	if _, err := os.Stat(ShellExtensionDir()); err == nil {
		return CureGNOMELogin
	}
	return CureGNOME
}

// ShellExtensionRuns reports whether this session's GNOME Shell has our extension running.
func ShellExtensionRuns() bool {
	conn, err := SessionBus()
	if err != nil {
		return false
	}
	defer func() { _ = conn.Close() }()
	return HasOwner(conn, ShellExtension)
}
