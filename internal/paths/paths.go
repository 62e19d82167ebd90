// Package paths says where agentlight keeps its files.
package paths

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"agentlight/internal/files"
)

// Dirs are the three folders of one installation.
type Dirs struct {
	Config string // settings and rule overrides
	State  string // sessions, evidence, marks, inbox, backups, logs
	Data   string // the installed hook
}

// Under puts all three folders in root, as AGENTLIGHT_HOME does.
func Under(root string) Dirs { return Dirs{Config: root, State: root, Data: root} }

// Default returns the folders that the environment selects.
func Default() (Dirs, error) {
	if root := os.Getenv("AGENTLIGHT_HOME"); root != "" {
		root, err := filepath.Abs(root)
		return Under(root), err
	}
	home, _ := os.UserHomeDir()
	return fromEnv(runtime.GOOS, home, remembered(home, os.Getenv))
}

func fromEnv(goos, home string, getenv func(string) string) (Dirs, error) {
	var err error
	pick := func(variable, fallback string) string {
		base := getenv(variable)
		// The XDG specification says to ignore a relative value.
		if !filepath.IsAbs(base) {
			if home == "" {
				err = errors.New("cannot find your home folder; set HOME or AGENTLIGHT_HOME")
			}
			base = filepath.Join(home, fallback)
		}
		return filepath.Join(base, "agentlight")
	}
	var dirs Dirs
	if goos == "windows" {
		local := pick("LOCALAPPDATA", "AppData/Local")
		dirs = Dirs{Config: pick("APPDATA", "AppData/Roaming"), State: local, Data: local}
	} else {
		dirs = Dirs{
			Config: pick("XDG_CONFIG_HOME", ".config"),
			State:  pick("XDG_STATE_HOME", ".local/state"),
			Data:   pick("XDG_DATA_HOME", ".local/share"),
		}
	}
	return dirs, err
}

// Settings is the user's settings file.
func (d Dirs) Settings() string { return filepath.Join(d.Config, "config.toml") }

// Rules holds the user's screen rule overrides.
func (d Dirs) Rules() string { return filepath.Join(d.Config, "rules") }

// Entry is a file or folder of ours in the state folder.
type Entry int

// The entries that hold state. The installer's own records are not among them.
const (
	sessions Entry = iota
	evidence
	temp
	logs
	LastEvents
	Quotas
	Usage
	Fonts
	Marks
	Jump
	Offers
	Inbox
	InboxSnapshot
	Requests
	Editors
	PushMended
	PushShown
	PushOwed
	daemonSocket
)

var entryNames = [...]string{
	sessions: "sessions", evidence: "evidence", temp: "tmp", logs: "logs", LastEvents: "last-event", Quotas: "quotas",
	Usage: "usage", Fonts: "fonts", Marks: "marks.json", Jump: "jump.json", Offers: "offers.json",
	Inbox: "inbox.json", InboxSnapshot: "inbox-snapshot.json", Requests: "requests", Editors: "editors",
	PushMended: "push-mended", PushShown: "push-shown.json", PushOwed: "push-owed.json", daemonSocket: "daemon.socket",
}

// Path is where an entry is kept.
func (d Dirs) Path(e Entry) string { return filepath.Join(d.State, entryNames[e]) }

// IsEntry reports whether a name in the state folder is one of ours.
func IsEntry(name string) bool { return slices.Contains(entryNames[:], name) }

// Sessions holds one record for each session, written by the hook.
func (d Dirs) Sessions() string { return d.Path(sessions) }

// Evidence holds what only a long-running process can see.
func (d Dirs) Evidence() string { return d.Path(evidence) }

// Temp holds files on their way into the state folder. They stay out of the
// watched folders, where a vanishing file cuts a kqueue scan short.
func (d Dirs) Temp() string { return d.Path(temp) }

// Lock names a lock file.
func (d Dirs) Lock(name string) string { return filepath.Join(d.State, "locks", name+".lock") }

// Log names a capped log.
func (d Dirs) Log(name string) string { return filepath.Join(d.Path(logs), name) }

// Devices lists the browsers that are paired with the page. It is not in the
// state folder, which a sandbox may be given so that its hooks can write there.
func (d Dirs) Devices() string { return filepath.Join(d.Data, "devices.json") }

// Hook is the stable path that agents' configs name.
func (d Dirs) Hook() string { return filepath.Join(d.Data, "bin", HookName()) }

// HookName is the hook binary's file name on this system.
func HookName() string {
	if runtime.GOOS == "windows" {
		return "agentlight-hook.exe"
	}
	return "agentlight-hook"
}

// StatePointer is the file beside an installed hook that holds the path of the
// state folder. An editor may start the hook without the user's variables.
func StatePointer(hook string) string { return filepath.Join(filepath.Dir(hook), "state-folder") }

// ForHook returns the folders for the hook binary at the given path.
func ForHook(hook string) (Dirs, error) {
	if filepath.Base(hook) != hook {
		if data, err := files.Read(StatePointer(hook), 32<<10); err == nil {
			if state := strings.TrimRight(string(data), "\r\n"); filepath.IsAbs(state) {
				return Dirs{State: state}, nil
			}
		}
	}
	return Default()
}

// Short writes path with ~ for the home folder, for messages.
func Short(path string) string {
	home, err := os.UserHomeDir()
	if rest, ok := strings.CutPrefix(path, home+string(filepath.Separator)); ok && err == nil {
		return "~" + string(filepath.Separator) + rest
	}
	return path
}
