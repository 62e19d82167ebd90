package usage

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentlight/hooks"
)

// tokenCount is a rollout line as Codex writes it.
func tokenCount(age time.Duration, limits string) string {
	return fmt.Sprintf(`{"timestamp":%q,"ordinal":9,"type":"event_msg","payload":{"type":"token_count","info":null,"rate_limits":%s}}`+"\n",
		noon.Add(-age).Format(time.RFC3339Nano), limits)
}

func fiveHours(percent string) string {
	return fmt.Sprintf(`{"limit_id":"codex","primary":{"used_percent":%s,"window_minutes":300,"resets_at":%d},"secondary":null,"credits":null}`,
		percent, noon.Add(time.Hour).Unix())
}

func (w *world) rollout(day string, age time.Duration, content string) {
	path := w.write(".codex/sessions/2026/12/"+day+"/rollout-1.jsonl", content)
	if err := os.Chtimes(path, noon.Add(-age), noon.Add(-age)); err != nil {
		w.t.Fatal(err)
	}
}

func TestCodexRollouts(t *testing.T) {
	const want = "codex|quota|5h|42%|resets in 1h00m|1m ago"
	good := tokenCount(time.Minute, fiveHours("42.0"))
	for name, c := range map[string]struct {
		rollout string
		want    []string
	}{
		"the last figures win":          {tokenCount(time.Hour, fiveHours("7")) + good, []string{want}},
		"CRLF":                          {strings.ReplaceAll(good, "\n", "\r\n"), []string{want}},
		"a later event with no figures": {good + tokenCount(0, "null"), []string{want}},
		"a line still being written":    {good + tokenCount(0, fiveHours("99"))[:200], []string{want}},
		"a long tool result after them": {good + `{"output":"` + strings.Repeat("x", 1<<20) + "\"}\n", []string{want}},
		"a reply that quotes an event":  {good + strings.Replace(tokenCount(0, fiveHours("99")), "event_msg", "response_item", 1), []string{want}},
		"a missing percentage is not 0": {tokenCount(time.Minute, fiveHours("null")), []string{"codex|quota|5h|unknown|resets in 1h00m|1m ago"}},
		"an early release's reset": {tokenCount(time.Minute, `{"primary":{"used_percent":42,"window_minutes":300,"resets_in_seconds":3660}}`),
			[]string{want}},
		"a model's own limit": {good + tokenCount(0, `{"limit_id":"x","limit_name":"Spark\u001b","secondary":{"used_percent":3,"window_minutes":10080}}`),
			[]string{want, "codex|quota|Spark 7d|3%||0s ago"}},
		"credits": {tokenCount(0, `{"credits":{"has_credits":true,"unlimited":false,"balance":"12.50"}}`),
			[]string{"codex|counter|credits left|12.5||0s ago"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.rollout("25", 0, c.rollout)
			w.shows(c.want...)
		})
	}
}

func TestResumedCodexSessionInAnOldFolderWins(t *testing.T) {
	w := newWorld(t)
	w.rollout("01", time.Minute, tokenCount(time.Minute, fiveHours("42")))
	w.rollout("24", time.Hour, tokenCount(time.Hour, fiveHours("7")))
	w.rollout("25", 0, `{"type":"session_meta"}`+"\n")
	w.env["CODEX_HOME"], w.Home = filepath.Join(w.Home, ".codex"), t.TempDir()
	w.shows("codex|quota|5h|42%|resets in 1h00m|1m ago")
}

func TestWindowPastItsResetIsDropped(t *testing.T) {
	w := newWorld(t)
	w.rollout("25", 0, tokenCount(0, fiveHours("100")))
	w.shows("codex|quota|5h|100%|resets in 1h00m|0s ago")
	if got := len(w.Stored().Meters); got != 1 {
		t.Errorf("%d meters were stored, want 1", got)
	}
	w.now = noon.Add(time.Hour)
	w.shows()
}

func claudeJSON(account string) string {
	return fmt.Sprintf(`{"oauthAccount":{"accountUuid":"mine"},"cachedUsageUtilization":{"fetchedAtMs":%d,"accountUuid":%q,"utilization":{
		"seven_day":{"utilization":12,"resets_at":"2026-12-28T12:00:00.000+00:00"},"seven_day_opus":null,
		"five_hour":{"utilization":37.0,"resets_at":"2026-12-25T14:00:00Z"},
		"extra_usage":{"is_enabled":true,"monthly_limit":2000,"used_credits":420}}}}`, noon.Add(-time.Hour).UnixMilli(), account)
}

func TestNewerOfClaudesCacheAndStatusLineWins(t *testing.T) {
	w := newWorld(t)
	w.write(".claude.json", "\ufeff"+claudeJSON("mine"))
	w.Reported = func() []hooks.Quota {
		return []hooks.Quota{
			{Agent: "claude", Home: filepath.Join(w.Home, ".claude"), Window: "five_hour", UsedPercent: 55, SampledAt: noon},
			{Agent: "claude", Home: filepath.Join(w.Home, "work"), Window: "five_hour", UsedPercent: 9, SampledAt: noon},
			{Agent: "claude", Window: "seven_day", UsedPercent: 1, SampledAt: noon.Add(-2 * time.Hour)},
		}
	}
	w.shows("claude|quota|5h|55%||0s ago", "claude|quota|5h (work)|9%||0s ago",
		"claude|quota|7d|12%|resets in 3d|1h00m ago", "claude|spend|extra usage|$4.20 of $20.00||1h00m ago")
}

func TestClaudesCacheIsIgnoredWhenForeignOrCutOff(t *testing.T) {
	w := newWorld(t)
	for _, content := range []string{claudeJSON("another"), strings.TrimSuffix(claudeJSON("mine"), "}}}")} {
		w.write(".claude.json", content)
		w.shows()
	}
}

func TestSettingsStopTheLocalReaders(t *testing.T) {
	w := newWorld(t)
	w.env["CLAUDE_CONFIG_DIR"] = filepath.Dir(w.write("work/.claude.json", claudeJSON("mine")))
	w.rollout("25", 0, tokenCount(0, fiveHours("42")))
	if got := len(w.Read().Meters); got != 4 {
		t.Fatalf("%d meters by default, want 4", got)
	}
	w.Settings.Usage.Enabled = false
	w.shows()
	w.Settings.Usage.Enabled, w.Settings.SideSignals = true, false
	w.shows()
}

func TestClaudesListOfLimitsAddsEachModelsWeek(t *testing.T) {
	w := newWorld(t)
	w.write(".claude.json", fmt.Sprintf(`{"oauthAccount":{"accountUuid":"a"},"cachedUsageUtilization":{"accountUuid":"a","fetchedAtMs":%d,
		"utilization":{"five_hour":null,"seven_day":{"utilization":41.5},"seven_day_opus":{"utilization":3},"limits":[
			{"kind":"session","percent":12},{"kind":"weekly_all","percent":41},{"kind":"other","percent":1},7,
			{"kind":"weekly_scoped","percent":3,"scope":{"model":{"display_name":"Opus"}}},
			{"kind":"weekly_scoped","percent":65,"resets_at":"2026-12-25T14:00:00Z","scope":{"model":{"display_name":"Sonnet"}}}]}}}`, noon.UnixMilli()))
	w.shows("claude|quota|5h|12%||0s ago", "claude|quota|7d|41%||0s ago", "claude|quota|7d opus|3%||0s ago", "claude|quota|7d sonnet|65%|resets in 2h00m|0s ago")
}
