package paths

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"agentlight/internal/files"
)

// variables are those that move agentlight's folders on Linux and macOS. A user
// may set them in a shell's profile, which a tray that a launcher starts never reads.
var variables = [...]string{"XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"}

// Reminder is the file that holds the values which the variables had when the hooks
// were installed, one NAME=value a line. Its own place depends on none of them.
func Reminder(home string) string {
	return filepath.Join(home, ".local", "share", "agentlight", "folders")
}

// remembered falls back on the reminder for a variable that is not set.
func remembered(home string, getenv func(string) string) func(string) string {
	data, _ := files.Read(Reminder(home), 32<<10)
	return func(variable string) string {
		value := getenv(variable)
		for line := range strings.Lines(string(data)) {
			if kept, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), variable+"="); ok && value == "" {
				value = kept
			}
		}
		return value
	}
}

// Moved returns the NAME=value pairs that lead from the usual folders to d. It
// is empty for the usual ones, and for those that AGENTLIGHT_HOME or Windows selects.
func (d Dirs) Moved(goos, home string) (pairs []string) {
	usual, err := fromEnv(goos, home, func(string) string { return "" })
	if err != nil || goos == "windows" || d.Config == d.State && d.State == d.Data {
		return nil
	}
	for i, pair := range [...][2]string{{d.Config, usual.Config}, {d.State, usual.State}, {d.Data, usual.Data}} {
		if pair[0] != pair[1] && filepath.Base(pair[0]) == "agentlight" {
			pairs = append(pairs, variables[i]+"="+filepath.Dir(pair[0]))
		}
	}
	return pairs
}

// Remember writes the reminder, or removes it if there are no pairs.
func Remember(home string, pairs []string) error {
	if len(pairs) > 0 {
		return files.Write(Reminder(home), []byte(strings.Join(pairs, "\n")+"\n"), files.WriteOptions{Durable: true})
	}
	if err := os.Remove(Reminder(home)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
