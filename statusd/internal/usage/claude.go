package usage

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"agentlight/hooks"

	"github.com/tidwall/gjson"
)

func init() { providers = append(providers, claude()) }

const claudeMaxFile = 32 << 20

// Claude Code's figures come from what it has cached and from its status line.
// Its login is never read: Anthropic's terms reserve that for its own programs.
func claude() Provider { return Provider{Agent: "claude", Name: "Claude Code", scan: scanClaude} }

func scanClaude(r Reader) (meters []Meter, err error) {
	if r.Settings.SideSignals {
		var data []byte
		// The file is in the config folder if a variable names that, and else beside it.
		agent, _ := hooks.Find("claude")
		data, err = readCapped(filepath.Join(hooks.Home{Env: agent.Home.Env}.Folder(r.Home, r.Getenv), ".claude.json"), claudeMaxFile)
		if errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		meters = claudeCached(data)
	}
	own := r.configFolder("claude")
	for _, q := range r.Reported() {
		if q.Agent != "claude" {
			continue
		}
		live := Meter{Kind: Quota, Label: claudeLabel(q.Window), UsedPercent: &q.UsedPercent, ResetsAt: q.ResetsAt, SampledAt: q.SampledAt}
		if q.Home != "" && filepath.Clean(q.Home) != own { // another account
			live.Label += " (" + label(filepath.Base(q.Home)) + ")"
		}
		if i := slices.IndexFunc(meters, func(m Meter) bool { return m.Label == live.Label }); i < 0 {
			meters = append(meters, live)
		} else if live.SampledAt.After(meters[i].SampledAt) {
			meters[i] = live
		}
	}
	slices.SortStableFunc(meters, func(a, b Meter) int { return cmp.Compare(a.Label, b.Label) })
	return meters, err
}

// claudeCached picks two keys out of .claude.json and leaves the rest undecoded.
func claudeCached(data []byte) (meters []Meter) {
	if !json.Valid(data) {
		return nil
	}
	cache := gjson.GetBytes(data, "cachedUsageUtilization")
	at := moment(cache.Get("fetchedAtMs"))
	if at.IsZero() || cache.Get("accountUuid").Str != gjson.GetBytes(data, "oauthAccount.accountUuid").Str {
		return nil // left by another account, or by one that signed out
	}
	for key, window := range cache.Get("utilization").ForEach {
		switch name := key.Str; {
		case !window.IsObject():
		case strings.HasPrefix(name, "five_hour"), strings.HasPrefix(name, "seven_day"):
			meters = append(meters, Meter{Kind: Quota, Label: claudeLabel(name), UsedPercent: figure(window.Get("utilization")),
				ResetsAt: moment(window.Get("resets_at")), SampledAt: at})
		case name == "extra_usage" && window.Get("is_enabled").Bool():
			meters = append(meters, Meter{Kind: Spend, Label: "extra usage", Amount: cents(window.Get("used_credits")),
				Limit: cents(window.Get("monthly_limit")), Unit: cmp.Or(label(window.Get("currency").Str), "USD"), SampledAt: at})
		}
	}
	// The list repeats those windows, and alone has the newer models' own.
	for _, limit := range cache.Get("utilization.limits").Array() {
		name := claudeWindows[limit.Get("kind").Str]
		scope := cmp.Or(limit.Get("scope.model.display_name").Str, limit.Get("scope.surface.display_name").Str)
		if limit.Get("kind").Str == "weekly_scoped" {
			name += " " + strings.ToLower(cmp.Or(scope, "scoped"))
		}
		m := Meter{Kind: Quota, Label: label(name), UsedPercent: figure(limit.Get("percent")), ResetsAt: moment(limit.Get("resets_at")), SampledAt: at}
		if name != "" && len(meters) < maxMeters && !slices.ContainsFunc(meters, func(other Meter) bool { return other.Label == m.Label }) {
			meters = append(meters, m)
		}
	}
	return meters
}

var claudeWindows = map[string]string{"session": "5h", "weekly_all": "7d", "weekly_scoped": "7d"}

// claudeLabel turns "seven_day_opus" into "7d opus".
func claudeLabel(window string) string {
	return label(strings.NewReplacer("five_hour", "5h", "seven_day", "7d").Replace(window))
}
