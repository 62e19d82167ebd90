//go:build linux

package rig

import (
	"fmt"
	"regexp"
)

const grokConfig = `models.default = "fake"
model.fake = { model = "fake", base_url = "%s/grok", env_key = "RIG_KEY", context_window = 128000 }
permission.ask = ["Bash(touch *)", "Bash(sh *)"]
permission.allow = ["Task"]
`

// Enter at Grok's dialog would turn on always-approve, and Esc neither refuses nor interrupts.
var grok = driver{
	ready: `│ ❯ `, dialog: `\d \([●○]\) No, reject`, busy: `\[stop\]`, limit: `Retry failed`, no: "C-c", stop: "C-c", clear: "C-u",
	yesOnScreen: regexp.MustCompile(`(?m)(\d) \([●○]\) Yes(?:, proceed|, send once)?[ █]*$`),
	sideFiles:   []string{".grok/sessions/*/*/events.jsonl", ".grok/sessions/*/*/compaction_requests/*", ".grok/active_sessions.json"},
	// The rules of permission.ask outrank this one.
	Habits: Habits{DelegatesWith: []string{"--allow", "*"}},
	prepare: func(w *World, _ string, _ Launch) (env, command []string) {
		if w.ReadFile(".grok/config.toml") == "" {
			w.WriteFile(".grok/config.toml", fmt.Sprintf(grokConfig, w.Model().URL))
		}
		return []string{"RIG_KEY=" + fakeKey, "GROK_DISABLE_AUTOUPDATER=1"}, []string{"grok"}
	},
}
