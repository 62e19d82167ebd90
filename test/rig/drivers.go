//go:build linux

package rig

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/tailscale/hujson"
)

const fakeKey = "not-a-real-key"

var claude = driver{
	ready: `\? for shortcuts|manual mode on`, dialog: `Do you want to .*\?`, busy: `esc to interrupt`,
	limit: `API Error|[Ll]imit reached`,
	// It refuses answers for about 150 ms, so that a person's typing cannot approve a new dialog.
	menu: &menu{pointer: "❯", away: "End", back: "Home", guard: 250 * time.Millisecond},
	prepare: func(w *World, dir string, launch Launch) (env, command []string) {
		w.WriteFile(dir+"/../outside.txt", "Reading this needs approval.\n")
		w.mergeJSON(cmp.Or(w.Getenv("CLAUDE_CONFIG_DIR"), w.Home)+"/.claude.json", object{
			"hasCompletedOnboarding": true,
			"customApiKeyResponses":  object{"approved": []string{fakeKey}},
			"projects":               object{dir: object{"hasTrustDialogAccepted": true}},
		})
		login := "ANTHROPIC_API_KEY="
		if launch.Subscriber {
			login = "CLAUDE_CODE_OAUTH_TOKEN="
		}
		env = []string{login + fakeKey, "ANTHROPIC_BASE_URL=" + w.Model().URL, "CLAUDE_CODE_MAX_RETRIES=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
		// In its default mode it seldom asks.
		return env, []string{"claude", "--permission-mode", "manual"}
	},
}

const codexConfig = `check_for_update_on_startup = false
approval_policy = "on-request"
sandbox_mode = "read-only"
model_provider = "rig"
model = "gpt-5.5"
notice.model_migrations = { "gpt-5.5" = "gpt-6-sol" }
model_providers.rig = { name = "rig", wire_api = "responses", base_url = "%s/v1", env_key = "RIG_KEY", request_max_retries = 0, stream_max_retries = 1 }
`

var codex = driver{
	ready: `GPT-5.5 .*· `, dialog: `Would you like to .*\?`, busy: `esc to interrupt`,
	limit: `hit your usage limit`, launched: true,
	prepare: func(w *World, dir string, _ Launch) (env, command []string) {
		path := cmp.Or(w.Getenv("CODEX_HOME"), ".codex") + "/config.toml"
		config := w.ReadFile(path)
		if !strings.Contains(config, "RIG_KEY") {
			config = fmt.Sprintf(codexConfig, w.Model().URL) + config
		}
		if project := fmt.Sprintf("[projects.%q]", dir); !strings.Contains(config, project) {
			config += "\n" + project + "\ntrust_level = \"trusted\"\n"
		}
		w.WriteFile(path, config)
		return []string{"RIG_KEY=" + fakeKey}, []string{"codex"}
	},
	greet: func(p *Pane) {
		// One key for each screen, so that a key that was lost is pressed again.
		if p.Shows(`› 1\. Review hooks`) {
			p.Press("Down")
			poll(Patience/30, func() bool { return !p.Shows(`› 1\. Review hooks`) })
		} else if p.Shows(`› 2\. Trust all`) {
			p.Press("Enter")
		} else if p.Shows(`› 3\. Continue without trusting`) {
			p.Press("Up")
		}
	},
}

var copilot = driver{
	ready: `/ commands · \? help`, dialog: `❯ 1\. Yes`, busy: `esc interrupt|esc again|Working`, escTwice: true,
	limit: `Failed to get response`, launched: true,
	menu: &menu{pointer: "❯", away: "Down", back: "Up"},
	prepare: func(w *World, dir string, _ Launch) (env, command []string) {
		w.mergeJSON(cmp.Or(w.Getenv("COPILOT_HOME"), ".copilot")+"/config.json", object{"trustedFolders": []string{w.Home, dir}})
		return []string{
			"COPILOT_OFFLINE=true", "COPILOT_MODEL=fake", "COPILOT_PROVIDER_API_KEY=" + fakeKey,
			"COPILOT_PROVIDER_BASE_URL=" + w.Model().URL + "/copilot",
			"COPILOT_PROVIDER_MAX_PROMPT_TOKENS=100000", "COPILOT_PROVIDER_MAX_OUTPUT_TOKENS=4000",
		}, []string{"copilot"}
	},
}

var gemini = driver{
	ready: `Type your message`, dialog: `1\. Allow once`, busy: `esc to cancel|Executing Hook`,
	limit: `Keep trying`, giveUp: "2", launched: true,
	menu: &menu{pointer: "●", away: "Down", back: "Up"},
	prepare: func(w *World, dir string, _ Launch) (env, command []string) {
		folder := cmp.Or(w.Getenv("GEMINI_CLI_HOME"), w.Home) + "/.gemini"
		w.mergeJSON(folder+"/trustedFolders.json", object{dir: "TRUST_FOLDER"})
		w.mergeJSON(folder+"/settings.json", object{
			"general":  object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
			"model":    object{"name": "gemini-2.5-pro"},
			"privacy":  object{"usageStatisticsEnabled": false},
			"security": object{"auth": object{"selectedType": "gemini-api-key"}},
		})
		return []string{"GEMINI_API_KEY=" + fakeKey, "GOOGLE_GEMINI_BASE_URL=" + w.Model().URL}, []string{"gemini"}
	},
}

var opencode = driver{
	ready: `ctrl\+p commands`, dialog: `Permission required`, busy: `esc interrupt|esc again`, escTwice: true,
	limit: `┃ +Usage limit reached`,
	prepare: func(w *World, _ string, _ Launch) (env, command []string) {
		config, err := json.Marshal(object{
			"model": "rig/fake",
			"provider": object{"rig": object{
				"npm": "@ai-sdk/openai-compatible", "models": object{"fake": object{}},
				"options": object{"apiKey": fakeKey, "baseURL": w.Model().URL + "/opencode"},
			}},
			// Left alone, it never asks.
			"permission": object{"edit": "ask", "bash": object{"*": "ask", "echo *": "allow"}},
		})
		w.check(err)
		return []string{
			"OPENCODE_CONFIG_CONTENT=" + string(config),
			"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
			"npm_config_offline=true", // or a plugin makes it wait for an npm install
		}, []string{"opencode"}
	},
}

// mergeJSON adds to a JSON file, which may be missing or have comments.
func (w *World) mergeJSON(path string, extra object) {
	w.t.Helper()
	data, err := hujson.Standardize([]byte(cmp.Or(w.ReadFile(path), "{}")))
	w.check(err)
	var document object
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	w.check(decoder.Decode(&document))
	merge(document, extra)
	data, err = json.MarshalIndent(document, "", "  ")
	w.check(err)
	w.WriteFile(path, string(data))
}

func merge(into, extra object) {
	for key, value := range extra {
		old, wasObject := into[key].(object)
		if added, isObject := value.(object); wasObject && isObject {
			merge(old, added)
		} else {
			into[key] = value
		}
	}
}
