package login

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// usualFolders are where package managers put programs, absolute or below the home folder.
var usualFolders = []string{
	"/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin", ".local/bin", ".nix-profile/bin", ".volta/bin", ".bun/bin",
	".npm-global/bin", "Library/pnpm", ".local/share/mise/shims", ".asdf/shims", ".local/share/fnm/aliases/default/bin",
	"Library/Application Support/fnm/aliases/default/bin",
}

// WidenPath adds the usual folders that exist to the end of a PATH. A Mac's Finder and
// launchd give a program only the system's own. Asking the user's shell could run anything.
func WidenPath(path, home string) string {
	usual := slices.Clone(usualFolders)
	const nvm = ".nvm/versions/node"
	releases, _ := os.ReadDir(filepath.Join(home, nvm))
	slices.SortFunc(releases, func(a, b os.DirEntry) int { return newestFirst(a.Name(), b.Name()) })
	for _, release := range releases {
		usual = append(usual, filepath.Join(nvm, release.Name(), "bin"))
	}
	folders := filepath.SplitList(path)
	for _, folder := range usual {
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(home, folder)
		}
		if info, err := os.Stat(folder); err == nil && info.IsDir() && filepath.IsAbs(folder) && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return strings.Join(folders, string(filepath.ListSeparator))
}

// newestFirst orders names such as v9.1.0 and v22.3.0.
func newestFirst(a, b string) int {
	numbers := func(name string) []int {
		parts := make([]int, 3)
		_, _ = fmt.Sscanf(name, "v%d.%d.%d", &parts[0], &parts[1], &parts[2]) // any other name counts as the oldest
		return parts
	}
	return slices.Compare(numbers(b), numbers(a))
}
