package cli

import "path/filepath"

// PowerShell runs -Command after its profiles. The marks are read as text
// because Windows' default execution policy refuses every script file.
var powershell = markedShell{
	Name: "powershell", aliases: []string{"pwsh"}, snippet: "marks.ps1",
	inject: func(marks, folder string, _ func(string) (string, bool)) shellLaunch {
		return shellLaunch{
			Args: []string{"-NoExit", "-Command",
				"Invoke-Expression ([IO.File]::ReadAllText($env:AGENTLIGHT_MARKS)); $env:AGENTLIGHT_MARKS = $null"},
			Env:   []string{"AGENTLIGHT_MARKS=" + filepath.Join(folder, "marks.ps1")},
			files: map[string]string{"marks.ps1": marks},
		}
	},
}
