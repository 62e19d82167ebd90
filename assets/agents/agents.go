// Package agents embeds what agentlight knows of each coding agent. Its folders
// are the only list of agents. docs/development/adding-an-agent.md describes their files.
package agents

import (
	"cmp"
	"embed"
	"strings"
)

// Definitions holds NAME/agent.json for each agent that has hooks. It is all
// that the hook binary links of this package.
//
//go:embed */agent.json
var Definitions embed.FS

// Screens holds NAME/screen.json, the agent's screen rules.
//
//go:embed */screen.json
var Screens embed.FS

//go:embed */plugin.js send.js
var plugins embed.FS

// Plugin returns the file for an agent that loads a plugin in place of running
// commands, or "". The string "@HOOK@", with its quotes, stands for the hook's path.
// An agent that is like another gets that one's plugin under its own name.
func Plugin(name, like string) string {
	source, _ := plugins.ReadFile(cmp.Or(like, name) + "/plugin.js")
	send, _ := plugins.ReadFile("send.js")
	// The plugin must be one file, and an agent may take whatever it exports for a plugin.
	var plugin strings.Builder
	for line := range strings.Lines(string(source)) {
		if strings.HasSuffix(line, ` from "../send.js"`+"\n") {
			line = strings.ReplaceAll(string(send), "\nexport ", "\n")
		}
		plugin.WriteString(strings.ReplaceAll(line, `runHook("`+like+`"`, `runHook("`+name+`"`))
	}
	return plugin.String()
}
