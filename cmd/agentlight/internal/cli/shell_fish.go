package cli

import "path/filepath"

// fish runs -C after its configuration. The path travels in a variable, so it needs no quoting.
var fish = markedShell{
	Name: "fish", snippet: "marks.fish",
	inject: func(marks, folder string, _ func(string) (string, bool)) shellLaunch {
		return shellLaunch{
			Args:  []string{"-C", "source $AGENTLIGHT_MARKS; set -e AGENTLIGHT_MARKS"},
			Env:   []string{"AGENTLIGHT_MARKS=" + filepath.Join(folder, "marks.fish")},
			files: map[string]string{"marks.fish": marks},
		}
	},
}
