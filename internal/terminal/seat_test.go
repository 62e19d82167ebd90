package terminal

import (
	"fmt"
	"strings"
	"testing"

	"agentlight/internal/proc"
)

// lineage reads "name@tty,name,…", nearest first, and numbers the processes from 1.
func lineage(spec string) (line []proc.Info, ttyOf func(int) string) {
	ttys := map[int]string{}
	for i, entry := range strings.Split(spec, ",") {
		name, tty, _ := strings.Cut(entry, "@")
		line, ttys[i+1] = append(line, proc.Info{ID: proc.ID{PID: i + 1}, Name: name}), tty
	}
	return line, func(pid int) string { return ttys[pid] }
}

func (s seat) String() string {
	return fmt.Sprint(s.root.Name, "@", s.tty, " in ", s.owner.Name, s.windowPIDs)
}

func TestTheOwnerIsWhoeverMadeTheTerminal(t *testing.T) {
	for spec, want := range map[string]string{
		"codex@3,node@3,bash@3,tmux: server,init":        "bash@3 in tmux: server[4]",
		"claude@3,bash@3,xterm@1,bash@1,kitty":           "bash@3 in xterm[3]",
		"claude@3,agentlight@1,bash@1,kitty":             "claude@3 in agentlight[2]",
		"claude@3,zsh@3,ptyxis-agent,ptyxis,systemd":     "zsh@3 in ptyxis-agent[3 4]",
		"claude@3,zsh@3,Code Helper,Electron,launchd":    "zsh@3 in Code Helper[3 4]",
		"claude,Cursor Helper (P,Cursor,launchd":         "claude@ in Cursor Helper (P[2 3]",
		"claude@1,cursor@1,cursor@1,bash@1,tmux: server": "claude@ in cursor[2 3]",
		"claude,bash,claude@3,bash@3,xterm,launch":       "claude@ in [1 2 3 4]",
		"codex,Codex,plasmashell,systemd":                "codex@ in [1 2]",
		"node,zed-editor@1,bash@1,xterm":                 "node@ in zed-editor[2]",
		"codex@1,init@1":                                 ErrNoTerminal.Error(),
	} {
		s, err := seatIn(lineage(spec))
		got := s.String()
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}

func TestAConsolesOwnerIsTheNearestTerminalProgram(t *testing.T) {
	for spec, want := range map[string]string{
		"codex,node,pwsh,windowsterminal,explorer": "pwsh@ in windowsterminal[1 2 3 4]",
		"language_server,helper,some-app,explorer": "language_server@ in [1 2 3]",
		"claude,cmd,explorer":                      "cmd@ in [1 2]",
		"claude,agentlight,pwsh,wezterm-gui":       "claude@ in agentlight[1 2]",
		"claude,pwsh,code,code,explorer":           "pwsh@ in code[1 2 3 4]",
	} {
		line, _ := lineage(spec)
		if got := consoleSeatIn(line).String(); got != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}
