package shellinit

import "path/filepath"

// fish runs -C after its configuration. The path travels in a variable, so it needs no quoting.
var fish = Shell{
	Name: "fish", snippet: "marks.fish",
	inject: func(marks, folder string, _ func(string) (string, bool)) Launch {
		return Launch{
			Args:  []string{"-C", "source $AGENTLIGHT_MARKS; set -e AGENTLIGHT_MARKS"},
			Env:   []string{"AGENTLIGHT_MARKS=" + filepath.Join(folder, "marks.fish")},
			files: map[string]string{"marks.fish": marks},
		}
	},
}
