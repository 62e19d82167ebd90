package assets

import _ "embed"

// OpencodePlugin is the plugin file for opencode. The string "@HOOK@", with its
// quotes, stands for the path of the hook.
//
//go:embed agents/opencode/plugin.js
var OpencodePlugin string
