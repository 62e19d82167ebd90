package agentlogs

import (
	"cmp"
	"io"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"agentlight/hooks"
)

func init() {
	conversations["kimi"] = conversation{
		path:  func(r hooks.Record) string { return below(findKimiSession(r), "agents", "main", "wire.jsonl") },
		marks: []string{`"usage.record"`},
		take: func(line gjson.Result, l *conversationLog) {
			if line.Get("type").Str != "usage.record" {
				return
			}
			l.Model, l.Used = line.Get("model").Str, 0
			if line.Get("usageScope").Str == "turn" { // any other call is a compaction's
				l.Used = sum(line.Get("usage"), "inputOther", "inputCacheRead", "inputCacheCreation")
			}
		},
		window: kimiWindow,
		said: func(line gjson.Result) (string, bool) {
			message := line.Get("message.message")
			role := message.Get("role").Str
			var parts []string
			for _, part := range message.Get(`content.#(type=="text")#.text`).Array() {
				parts = append(parts, part.Str)
			}
			if role != "assistant" {
				return "", role == "user"
			}
			return strings.Join(parts, "\n\n"), true
		},
	}
}

func kimiWindow(r hooks.Record, model string) int64 {
	f, _, err := openRegular(filepath.Join(r.Home, "config.toml"))
	if err != nil {
		return 0
	}
	defer func() { _ = f.Close() }()
	var config struct {
		Models map[string]struct {
			Model  string `toml:"model"`
			Window int64  `toml:"max_context_size"`
		} `toml:"models"`
	}
	_ = toml.NewDecoder(io.LimitReader(f, maxStatusFile)).Decode(&config) // Kimi itself complains of a bad one
	window := config.Models[model].Window
	for _, entry := range config.Models {
		if entry.Model == model {
			window = cmp.Or(window, entry.Window)
		}
	}
	return window
}
