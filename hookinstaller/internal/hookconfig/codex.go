package hookconfig

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"agentlight/internal/files"
	"agentlight/internal/paths"
)

const codexTrustStep = `start codex and, at "Hooks need review", choose "Trust all and continue"; ` +
	`the Codex app has a Hooks page in its settings, and the editor extension goes by the trust that you give in either`

// The review needs TOML and SHA-256, which the hook must not link.
func init() { reviews["codex"] = inspectCodex }

type codexSettings map[string]any

func inspectCodex(s Site) (h Health) {
	path := filepath.Join(filepath.Dir(s.Config), "config.toml")
	var config codexSettings
	file, err := files.ReadUserFile(path)
	if err == nil {
		config, err = tomlValues(file.Data)
	}
	if err != nil {
		return Health{Problems: []Problem{{
			What: fmt.Sprintf("cannot tell whether the hooks are trusted: %s: %v", paths.Short(path), err), Fix: "mend that file",
		}}}
	}
	features, _ := config["features"].(map[string]any)
	if on, set := features["hooks"].(bool); set && !on {
		h.off("[features] hooks = false is set in "+paths.Short(path), "remove that line")
	}
	var untrusted, disabled []string
	for _, entry := range s.Entries {
		state := config.state(s.Config, entry)
		if state["enabled"] == false {
			disabled = append(disabled, entry.Event)
		} else if state["trusted_hash"] != codexHash(entry) {
			untrusted = append(untrusted, entry.Event)
		}
	}
	if len(disabled) > 0 {
		h.off("these hooks are turned off in Codex: "+strings.Join(disabled, ", "), "turn them on under /hooks in codex")
	}
	h.Trusted = new(len(untrusted) == 0)
	if !*h.Trusted {
		what := fmt.Sprintf("Codex does not yet trust %d of the %d hooks, and will not run them", len(untrusted), len(s.Entries))
		if len(untrusted) == len(s.Entries) {
			what = "Codex will not run the hooks until you trust them"
		}
		h.Problems = append(h.Problems, Problem{Broken: true, What: what, Fix: codexTrustStep})
	}
	theirs, _ := config["hooks"].(map[string]any)
	delete(theirs, "state")
	if len(theirs) > 0 {
		h.Problems = append(h.Problems, Problem{
			What: "Codex warns at start when " + paths.Short(path) + " has hooks too; both sets run",
			Fix:  "move those hooks into hooks.json",
		})
	}
	return h
}

// state finds the [hooks.state."FILE:event:group:handler"] table. Codex may
// have resolved links in FILE.
func (c codexSettings) state(config string, e Entry) map[string]any {
	section, _ := c["hooks"].(map[string]any)
	tables, _ := section["state"].(map[string]any)
	folder, _ := filepath.EvalSymlinks(filepath.Dir(config))
	target, _ := filepath.EvalSymlinks(config)
	for _, file := range []string{config, filepath.Join(folder, filepath.Base(config)), target} {
		if table, ok := tables[fmt.Sprintf("%s:%s:%d:%d", file, snakeCase(e.Event), e.Group, e.Handler)].(map[string]any); ok {
			return table
		}
	}
	return nil
}

// codexHash is the digest that Codex stores when the user trusts a handler:
// that of its compact JSON, with keys sorted and defaults filled in.
func codexHash(e Entry) string {
	fields := map[string]any{"async": false}
	if json.Unmarshal([]byte(e.Raw), &fields) != nil {
		return ""
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(map[string]any{"event_name": snakeCase(e.Event), "hooks": []any{fields}}) != nil {
		return ""
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(out.Bytes())))
}

func snakeCase(event string) string {
	return strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(event, "_$0"))
}
