package cli

import "path/filepath"

var nushell = markedShell{
	Name: "nushell", aliases: []string{"nu"}, snippet: "marks.nu",
	inject: func(marks, folder string, _ func(string) (string, bool)) shellLaunch {
		return shellLaunch{
			Args:  []string{"--config", filepath.Join(folder, "config.nu")},
			files: map[string]string{"config.nu": nushellConfig + marks},
		}
	},
}

// source needs a constant, and takes null for no file. `config nu` opens this file, hence its first line.
const nushellConfig = `# agentlight throws this file away. Make your changes in config.nu under $nu.default-config-dir.
const __agentlight_path = $nu.default-config-dir | path join config.nu
const __agentlight_own = if ($__agentlight_path | path exists) { $__agentlight_path } else { null }
source $__agentlight_own
`
