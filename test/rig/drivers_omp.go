//go:build linux

package rig

import "fmt"

const (
	ompModels = `providers:
  rig: {baseUrl: "%s/omp", api: openai-completions, apiKey: %s, models: [{id: fake}]}
`
	ompConfig = `startup: {setupWizard: false, checkUpdate: false}
retry: {maxRetries: 1, baseDelayMs: 2000}
compaction: {keepRecentTokens: 1}
bash: {patterns: [{match: "echo *", approval: allow}]}
`
)

var omp = driver{
	ready: `(?m)^ π > `, dialog: `╭─ Allow tool: `, busy: `(?m)^ [⠁-⣿] \d+\w+ > `, limit: `✘ 429 `,
	Habits: Habits{GoesOnAfterNo: true, NoSubagentAsks: true, SubagentsNeverAsk: true, DelegatesWith: []string{"--approval-mode", "yolo"}},
	prepare: func(w *World, _ string, _ Launch) (env, command []string) {
		w.WriteFile(".omp/agent/models.yml", fmt.Sprintf(ompModels, w.Model().URL, fakeKey))
		w.WriteFile(".omp/agent/config.yml", ompConfig)
		// In its default mode it never asks.
		return nil, []string{"omp", "--model", "rig/fake", "--approval-mode", "always-ask"}
	},
}
