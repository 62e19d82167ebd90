package login

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"agentlight/internal/desktop"
	"agentlight/internal/files"
)

const (
	launcherName = "applications/agentlight.desktop"
	// launcherMark tells a launcher that PlaceLauncher wrote from a package's or the user's.
	launcherMark = "X-agentlight-generated=true\n"
)

// PlaceLauncher gives agentlight a .desktop file on Plasma, unless it has one from
// elsewhere. Plasma keeps no history of a program's notifications without it.
func PlaceLauncher(program string) error {
	if !desktop.UsesBus || !desktop.Is(os.Getenv, "kde") {
		return nil
	}
	for _, dir := range filepath.SplitList(cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share")) {
		if _, err := os.Stat(filepath.Join(dir, launcherName)); err == nil {
			return RemoveLauncher()
		}
	}
	path, want := filepath.Join(desktop.DataHome(), launcherName), launcher(program)
	if have, err := os.ReadFile(path); err == nil && (!HasLauncher() || bytes.Equal(have, want)) {
		return nil
	}
	if err := files.Write(path, want, files.WriteOptions{}); err != nil {
		return fmt.Errorf("without a launcher, Plasma will not keep notifications: %w", err)
	}
	return nil
}

func launcher(program string) []byte {
	return []byte(desktopFile(program, nil) + "Categories=Development;\n" + launcherMark)
}

// HasLauncher reports whether PlaceLauncher has left a file. One that the user has edited is theirs.
func HasLauncher() bool {
	have, _ := os.ReadFile(filepath.Join(desktop.DataHome(), launcherName))
	_, rest, _ := strings.Cut(string(have), "\nTryExec=")
	program, _, _ := strings.Cut(rest, "\n")
	return bytes.Equal(have, launcher(strings.ReplaceAll(program, `\\`, `\`)))
}

// EditedLauncher returns the path of a launcher of ours that the user has edited, or "".
func EditedLauncher() string {
	path := filepath.Join(desktop.DataHome(), launcherName)
	if have, _ := os.ReadFile(path); !bytes.Contains(have, []byte(launcherMark)) || HasLauncher() {
		return ""
	}
	return path
}

// RemoveLauncher removes the file that PlaceLauncher wrote, if there is one.
func RemoveLauncher() error {
	if !HasLauncher() {
		return nil
	}
	return os.Remove(filepath.Join(desktop.DataHome(), launcherName))
}

// desktopFile starts the tray. TryExec keeps a desktop quiet about an entry whose program was removed.
func desktopFile(program string, variables []string) string {
	command := ""
	for _, variable := range variables {
		command = cmp.Or(command, "env ") + execWord(variable) + " "
	}
	command += execWord(program) + " tray"
	return "[Desktop Entry]\nType=Application\nName=agentlight\nComment=A traffic light for coding agents\n" +
		"TryExec=" + strings.ReplaceAll(program, `\`, `\\`) + "\nExec=" + command + "\n" +
		"Icon=agentlight\nTerminal=false\nStartupNotify=false\n"
}

// execWord escapes twice: once for the command line, once for the file.
func execWord(word string) string {
	return `"` + strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, `%`, `%%`).Replace(word) + `"`
}
