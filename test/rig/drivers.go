//go:build linux

package rig

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"time"

	"github.com/tailscale/hujson"

	"agentlight/internal/status"
	"agentlight/test/scenario"
)

const fakeKey = "not-a-real-key"

var claude = driver{
	ready: `\? for shortcuts|(manual|plan) mode on|accept edits on`, dialog: `Do you want to .*\?`, busy: `esc to interrupt`,
	limit: `API Error|[Ll]imit reached`, sideFiles: []string{".claude/sessions/*.json"},
	// It refuses answers for up to 350 ms, so that a person's typing cannot approve a new dialog.
	menu: &menu{pointer: "❯", away: "End", back: "Home", guard: 600 * time.Millisecond},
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
	limit: `hit your usage limit`, throttled: `■ .*[Rr]ate limit`, launched: true,
	sideFiles: []string{".codex/sessions/*/*/*/*.jsonl", ".codex/thread-writer-locks/*.lock"},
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
		for choice, key := range map[string]string{`1\. Review hooks`: "Down", `2\. Trust all`: "Enter", `3\. Continue without trusting`: "Up"} {
			if selected := "› " + choice; p.Shows(selected) {
				p.pressUntil(key, Patience/30, "codex takes "+key+" in its question about hooks", func() bool { return !p.Shows(selected) })
			}
		}
	},
}

var copilot = driver{
	ready: `/ commands( · \? help|   )`, dialog: `❯ 1\. Yes`, busy: `esc interrupt|esc again|Working`, escTwice: true,
	limit: `Failed to get response`, launched: true, beforeGoal: `Enable autopilot mode`,
	sideFiles: []string{".copilot/session-state/*/events.jsonl", ".copilot/session-state/*/inuse.*.lock", ".copilot/open-sessions-state.json"},
	menu:      &menu{pointer: "❯", away: "Down", back: "Up"},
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
	limit: `Keep trying`, giveUp: "2", launched: true, compact: "/compress",
	sideFiles: []string{".gemini/tmp/*/chats/*.jsonl"},
	Habits:    Habits{SilentCancel: status.AwaitingInput, OnScreenOnly: scenario.LimitRetries},
	menu:      &menu{pointer: "●", away: "Down", back: "Up"},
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

var opencode = opencodeLike("opencode", "")

// Esc at Kilo's dialog only opens a box for a reason.
var kilo = opencodeLike("kilo", "C-c")

func opencodeLike(name, no string) driver {
	prepare := func(w *World, _ string, _ Launch) (env, command []string) {
		config, err := json.Marshal(object{
			"model": "rig/fake", "snapshot": false,
			"provider": object{"rig": object{
				"npm": "@ai-sdk/openai-compatible", "models": object{"fake": object{"limit": object{"context": 128000, "output": 4000}}},
				"options": object{"apiKey": fakeKey, "baseURL": w.Model().URL + "/opencode"},
			}},
			// Left alone, it never asks.
			"permission": object{"edit": "ask", "bash": object{"*": "ask", "echo *": "allow"}},
		})
		w.check(err)
		for _, variable := range []string{"CONFIG_CONTENT=" + string(config), "DISABLE_AUTOUPDATE=1", "DISABLE_MODELS_FETCH=1", "DISABLE_LSP_DOWNLOAD=1"} {
			env = append(env, strings.ToUpper(name)+"_"+variable)
		}
		// Or a plugin makes it wait for an npm install.
		return append(env, "npm_config_offline=true"), []string{name}
	}
	return driver{
		ready: `ctrl\+p commands`, dialog: `Permission required`, busy: `esc interrupt|esc again`, escTwice: true,
		limit: `┃ +Usage limit reached`, no: no, prepare: prepare,
	}
}

var qwen = driver{
	ready: `Ask permissions`, dialog: `1\. Yes, allow once`, busy: `esc to cancel|Initializing`, clear: "C-u", launched: true,
	menu:    &menu{pointer: "›", away: "Down", back: "Up"},
	compact: "/compress", sideFiles: []string{".qwen/projects/*/chats/*.jsonl"},
	Habits: Habits{RetriesLimits: true, NoSubagentAsks: true, SilentCancel: status.Thinking, DelegatesWith: []string{"--allowed-tools", "agent"}},
	prepare: func(w *World, _ string, _ Launch) (env, command []string) {
		w.mergeJSON("qwen-defaults.json", object{
			"general": object{"enableAutoUpdate": false}, "privacy": object{"usageStatisticsEnabled": false},
			"ui":     object{"enableUserFeedback": false, "enableFollowupSuggestions": false},
			"memory": object{"enableManagedAutoMemory": false, "enableManagedAutoDream": false},
		})
		return []string{
			"QWEN_CODE_SYSTEM_DEFAULTS_PATH=" + w.Path("qwen-defaults.json"),
			"OPENAI_API_KEY=" + fakeKey, "OPENAI_BASE_URL=" + w.Model().URL + "/qwen", "OPENAI_MODEL=fake",
		}, []string{"qwen", "--auth-type", "openai", "--approval-mode", "default"}
	},
}

const kimiConfig = `default_model = "fake"
default_permission_mode = "manual"
telemetry = false
providers.rig = { type = "openai", base_url = "%s/kimi", api_key = "%s" }
models.fake = { provider = "rig", model = "fake", max_context_size = 128000 }
`

var kimi = driver{
	ready: `context: \d+%`, dialog: `1\. Approve once`, busy: `[⠁-⣿] |[🌑-🌘]`, limit: `Usage limit reached`, beforeGoal: `Start a goal with`,
	menu:      &menu{pointer: "▶", away: "Down", back: "Up"},
	sideFiles: []string{".kimi-code/sessions/*/*/agents/main/wire.jsonl", ".kimi-code/sessions/*/*/state.json"},
	Habits:    Habits{GoesOnAfterNo: true, AsksForEcho: true},
	prepare: func(w *World, dir string, _ Launch) (env, command []string) {
		if config := w.ReadFile(".kimi-code/config.toml"); !strings.Contains(config, fakeKey) {
			w.WriteFile(".kimi-code/config.toml", fmt.Sprintf(kimiConfig, w.Model().URL, fakeKey)+config)
		}
		sum := sha256.Sum256([]byte(dir))
		w.mergeJSON(fmt.Sprintf(".kimi-code/workspace-trust/wd_%s_%x", filepath.Base(dir), sum[:6]), object{"root": dir, "trustedAt": 1})
		return nil, []string{"kimi"}
	},
}

var cline = driver{
	ready: `What can I do for you|Ask anything`, dialog: `\[y\] Approve`, busy: `(?m)^ [⠁-⣿] `, limit: `Usage limit reached`, yes: "y",
	sideFiles: []string{".cline/data/sessions/*/*_?????.json", ".cline/data/logs/cline.log"},
	Habits:    Habits{GoesOnAfterNo: true, AsksForEcho: true, NoSubagentAsks: true, SubagentsNeverAsk: true, OnScreenOnly: scenario.Compaction, DelegatesWith: []string{"--auto-approve", "true"}},
	prepare: func(w *World, _ string, _ Launch) (env, command []string) {
		if w.ReadFile(".cline/data/settings/providers.json") == "" {
			w.Run("cline", "auth", "--provider", "openai-compatible", "--apikey", fakeKey, "--modelid", "fake", "--baseurl", w.Model().URL+"/cline")
		}
		// Each of these offers would swallow the first keys.
		w.mergeJSON(".cline/data/settings/cli-notices.json", object{"shown": object{"cline-cli-cline-pass-intro": true, "cline-cli-desktop-launch": true}})
		// Its hub has a fixed port, which worlds would share.
		return []string{"CLINE_HUB_PORT=" + w.hubPort()}, []string{"cline", "--auto-approve", "false"}
	},
}

// piGate stands for a user's extension. pi itself never asks.
const piGate = `export default (pi) => pi.on("tool_call", async (call, context) => {
  if (call.input.command.startsWith("echo") || await context.ui.confirm("Allow this call?", call.input.command)) return
  return { block: true, reason: "The user said no." }
})
`

var pi = driver{
	ready: `%/\d+k`, dialog: `Allow this call\?`, busy: `[⠁-⣿] (Working|Retrying)`, limit: `Retry failed`,
	Habits: Habits{GoesOnAfterNo: true, NoSubagentAsks: true},
	prepare: func(w *World, _ string, _ Launch) (env, command []string) {
		w.WriteFile(".pi/agent/extensions/gate.js", piGate)
		w.mergeJSON(".pi/agent/settings.json", object{"retry": object{"baseDelayMs": 100}, "compaction": object{"keepRecentTokens": 1}})
		w.mergeJSON(".pi/agent/models.json", object{"providers": object{"rig": object{
			"baseUrl": w.Model().URL + "/pi", "api": "openai-completions", "apiKey": fakeKey, "models": []object{{"id": "fake"}},
		}}})
		return []string{"PI_OFFLINE=1"}, []string{"pi", "--provider", "rig", "--model", "fake"}
	},
}

// hubPort is a port that was free when the world first asked.
func (w *World) hubPort() string {
	if w.ReadFile("hub-port") == "" {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		w.check(err)
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		w.check(listener.Close())
		w.WriteFile("hub-port", port)
	}
	return w.ReadFile("hub-port")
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
