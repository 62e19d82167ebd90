package editors

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentlight/internal/files"
	"agentlight/internal/proc"
	"agentlight/internal/subprocess"
)

// Window is an editor's window, as the companion in it describes it.
type Window struct {
	Version   int    `json:"version"`
	Editor    string `json:"editor"`
	Workspace string `json:"workspace"` // as in its title
	Focused   bool   `json:"focused"`
	// Terminals holds the first process of each terminal, and Front that of the one in front, or 0.
	Terminals []int `json:"terminals"`
	Front     int   `json:"front"`

	stem    string // its files' path without their ending
	written time.Time
}

// Windows reads the companions' folder, newest first. A file counts while its writer lives.
func Windows(folder string) (windows []Window) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		number, isDescription := strings.CutSuffix(entry.Name(), ".json")
		pid, _ := strconv.Atoi(number)
		if !isDescription || pid <= 0 {
			continue
		}
		w, err := readWindow(filepath.Join(folder, number))
		writer, gone := proc.Stat(pid)
		// Both times are coarse.
		if err == nil && gone == nil && proc.StartedAt(writer.ID).Before(w.written.Add(2*time.Second)) {
			windows = append(windows, w)
		}
	}
	// A reloaded window takes over its terminals, and its old host may linger.
	slices.SortFunc(windows, func(a, b Window) int { return b.written.Compare(a.written) })
	return windows
}

func readWindow(stem string) (Window, error) {
	w := Window{stem: stem}
	info, err := os.Stat(stem + ".json")
	if err != nil {
		return w, err
	}
	data, err := files.Read(stem+".json", 64<<10)
	if err == nil {
		w.written, err = info.ModTime(), json.Unmarshal(data, &w)
	}
	if err == nil && w.Version != 1 {
		err = errors.New("it is of another version")
	}
	return w, err
}

// Show has the companion bring a terminal to the front, and waits until it has.
func (w Window) Show(ctx context.Context, terminal int) error {
	request := w.stem + ".show"
	if err := files.Write(request, []byte(strconv.Itoa(terminal)), files.WriteOptions{}); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, subprocess.Limit)
	defer cancel()
	for ctx.Err() == nil {
		_, taken := os.Stat(request)
		if now, _ := readWindow(w.stem); taken != nil && now.Front == terminal {
			return nil
		}
		time.Sleep(20 * time.Millisecond)
	}
	_ = os.Remove(request) // or an editor that wakes would change tabs by itself
	return errors.New("the editor's extension did not show the terminal")
}
