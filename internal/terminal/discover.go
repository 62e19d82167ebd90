package terminal

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"agentlight/internal/pane"
	"agentlight/internal/proc"
)

// Discover returns this user's tmux servers, and the kitty and WezTerm instances
// that offer remote control. It reads the process table and one folder, and
// contacts nobody, so a socket that a dead server left is listed too.
//
// A process counts only if it has our home folder. If TMUX_TMPDIR is set, so
// does only a tmux socket below it.
func Discover() []Server {
	var found []Server
	add := func(s Server) {
		if inScope(s) && !slices.Contains(found, s) {
			found = append(found, s)
		}
	}
	dir := TmuxDir()
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type()&fs.ModeSocket != 0 {
			add(Server{Host: tmux{}.name(), Address: filepath.Join(dir, entry.Name())})
		}
	}
	for _, process := range proc.All() {
		for _, h := range hosts {
			if l, ok := h.(lister); ok && l.runsAs(process.Name) && SharesHome(process.PID) {
				if s, ok := serverBelow(l, process.PID); ok {
					add(s)
				}
			}
		}
	}
	return found
}

// serverBelow learns a server's address from the variables that it gave its panes.
func serverBelow(l lister, pid int) (Server, bool) {
	for _, child := range proc.Descendants(pid) {
		if s, ok := l.serverIn(pane.FromEnv(proc.Getenv(child.PID))); ok {
			return s, true
		}
	}
	if slices.ContainsFunc(proc.Descendants(pid), func(p proc.Info) bool { return proc.EnvHidden(p.PID) }) {
		return l.serverIn(usualSockets(pid))
	}
	return Server{}, false
}

// usualSockets stands in for the variables of shells that hide them, as macOS's own do. Both
// kitty and WezTerm end a socket's name in their pid, unless kitty's command line names one.
func usualSockets(pid int) pane.IDs {
	home, _ := os.UserHomeDir()
	socketIn := func(folders ...string) string {
		for _, folder := range folders {
			entries, _ := os.ReadDir(folder)
			for _, entry := range entries {
				if entry.Type()&fs.ModeSocket != 0 && strings.HasSuffix(entry.Name(), "-"+strconv.Itoa(pid)) {
					return filepath.Join(folder, entry.Name())
				}
			}
		}
		return ""
	}
	ids := pane.IDs{"WEZTERM_UNIX_SOCKET": socketIn(filepath.Join(home, ".local", "share", "wezterm"))}
	if _, named, found := strings.Cut(strings.Join(proc.Args(pid), "\x00"), "\x00--listen-on"); found && named != "" {
		ids["KITTY_LISTEN_ON"], _, _ = strings.Cut(named[1:], "\x00")
	} else if socket := socketIn(os.TempDir(), "/tmp"); socket != "" {
		ids["KITTY_LISTEN_ON"] = "unix:" + socket
	}
	return ids
}

// ServersOf returns the servers that a process's variables name, within the
// limits of Discover. It is the cheap way to learn of a server from a new pane.
func ServersOf(pid int) []Server {
	if !SharesHome(pid) {
		return nil
	}
	var found []Server
	ids := pane.FromEnv(proc.Getenv(pid))
	for _, h := range hosts {
		if l, ok := h.(lister); ok {
			if s, ok := l.serverIn(ids); ok && inScope(s) {
				found = append(found, s)
			}
		}
	}
	return found
}

// TmuxDir is the folder in which tmux makes this user's sockets. It may not exist yet.
func TmuxDir() string { return filepath.Join(tmuxRoot(), "tmux-"+strconv.Itoa(os.Getuid())) }

// tmuxRoot follows links, as tmux does: /tmp is one on macOS.
func tmuxRoot() string {
	root := os.Getenv("TMUX_TMPDIR")
	if root == "" {
		root = "/tmp"
	}
	return followLinks(root)
}

func followLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Clean(path)
}

func inScope(s Server) bool {
	if s.Host != (tmux{}).name() || os.Getenv("TMUX_TMPDIR") == "" {
		return true
	}
	return strings.HasPrefix(s.Address, strings.TrimSuffix(tmuxRoot(), "/")+"/")
}

// SharesHome reports whether a process has the same home as this one.
func SharesHome(pid int) bool {
	variable := "HOME"
	if runtime.GOOS == "windows" {
		variable = "USERPROFILE"
	}
	home := os.Getenv(variable)
	return home != "" && proc.Getenv(pid)(variable) == home
}

// programDirs says where to look for a host's command besides our own PATH: on
// the PATH of the host's process, beside its program, and in Homebrew's folders.
func programDirs(owner int) []string {
	dirs := filepath.SplitList(proc.Getenv(owner)("PATH"))
	if args := proc.Args(owner); len(args) > 0 {
		dirs = append(dirs, filepath.Dir(args[0]))
	}
	if runtime.GOOS == "darwin" {
		dirs = append(dirs, "/opt/homebrew/bin", "/usr/local/bin")
	}
	return dirs
}
