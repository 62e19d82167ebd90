package paths

import (
	"os"
	"path/filepath"

	"agentlight/internal/files"
)

// Program returns a path to this program that outlives an upgrade. Package
// managers keep each release in a folder of its own, behind a link that stays.
func Program() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	started := os.Args[0]
	if filepath.Base(started) == started {
		started = onPath(started)
	}
	// After an upgrade under a running tray, its link leads to the new release.
	if link, target := linkAt(started); link != "" && filepath.Base(target) == filepath.Base(self) {
		return link, nil
	}
	if link, _ := linkAt(onPath("agentlight")); files.Same(link, self) {
		return link, nil
	}
	return self, nil
}

// onPath stands in for exec.LookPath, which the hook must not link.
func onPath(name string) string {
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		path := filepath.Join(folder, name)
		if _, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

// linkAt returns the whole path and its target, if any part of the path is a link.
func linkAt(path string) (link, target string) {
	link, _ = filepath.Abs(path)
	target, err := filepath.EvalSymlinks(link)
	if path == "" || err != nil || target == link {
		return "", ""
	}
	return link, target
}
