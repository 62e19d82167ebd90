package cli

import "path/filepath"

// An rcfile stands in for ~/.bashrc only; bash still reads the system's file by itself.
var bash = markedShell{
	Name: "bash", snippet: "marks.bash",
	inject: func(marks, folder string, _ func(string) (string, bool)) shellLaunch {
		return shellLaunch{
			Args:  []string{"--rcfile", filepath.Join(folder, "bashrc")},
			files: map[string]string{"bashrc": "if [[ -r ~/.bashrc ]]; then builtin source ~/.bashrc; fi\n" + marks},
		}
	},
}
