package assets

import "agentlight/assets/agents"

// OpencodePlugin is the plugin file for opencode. The string "@HOOK@", with its
// quotes, stands for the path of the hook.
var OpencodePlugin = agents.Plugin("opencode", "")
