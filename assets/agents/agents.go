// Package agents embeds what agentlight knows of each coding agent. Its folders
// are the only list of agents. docs/adding-an-agent.md describes their files.
package agents

import "embed"

// Definitions holds NAME/agent.json for each agent that has hooks. It is all
// that the hook binary links of this package.
//
//go:embed */agent.json
var Definitions embed.FS

// Screens holds NAME/screen.json, the agent's screen rules.
//
//go:embed */screen.json
var Screens embed.FS

// Plugins holds NAME/plugin.js for each agent that loads a plugin in place of
// running commands. The string "@HOOK@", with its quotes, stands for the hook's path.
//
//go:embed */plugin.js
var Plugins embed.FS
