package assets

import "embed"

// VSCode holds the companion extension for VS Code and its forks, in vscode/. The string
// "@FOLDER@", with its quotes, stands for the folder in which it meets agentlight.
//
//go:embed vscode/package.json vscode/extension.js
var VSCode embed.FS
