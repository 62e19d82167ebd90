package usage

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

// tool puts a stand-in for a vendor's program on PATH.
func (w *world) tool(name, script string) {
	if runtime.GOOS == "windows" {
		w.t.Skip("the stand-in is a shell script")
	}
	if err := os.WriteFile(filepath.Join(os.Getenv("PATH"), name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
		w.t.Fatal(err)
	}
}

func ghSays(head, body string) string {
	return fmt.Sprintf(`[ "$*" = "api copilot_internal/user --include" ] && printf 'HTTP/2.0 %s\r\n\r\n%%s' '%s'`, head, body)
}

func frame(message string) string {
	return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(message), message)
}

func copilotSays(reply string) string {
	return "read header; printf %s '" + frame(`{"method":"log","params":{}}`) + frame(`{"id":1,`+reply+`}`) + "'; while read more; do :; done"
}

const (
	paidPlan = `{"copilot_plan":"individual","quota_reset_date":"2027-01-01","quota_snapshots":{"chat":{"unlimited":true,"entitlement":0},
		"premium_interactions":{"entitlement":300,"remaining":210,"percent_remaining":70,"unlimited":false}}}`
	rpcQuota = `"result":{"quotaSnapshots":{"chat":{"entitlementRequests":200,"remainingPercentage":0,"overage":3,"resetDate":"2026-12-25T12:00:01Z"},
		"premium_interactions":{"entitlementRequests":0,"remainingPercentage":0}}}`
)

func TestCopilotIsAskedThroughItsOwnTools(t *testing.T) {
	for name, c := range map[string]struct {
		gh, copilot string
		want        []string
	}{
		"the percentage is what remains": {ghSays(`200 OK\nServer: x`, paidPlan), "",
			[]string{"copilot|state|chat|unlimited||0s ago", "copilot|quota|premium|30%|resets in 6d|0s ago"}},
		"a free plan": {ghSays("200 OK", `{"monthly_quotas":{"chat":50,"completions":2000},"limited_user_quotas":{"chat":40}}`), "",
			[]string{"copilot|quota|chat|20%||0s ago", "copilot|quota|completions|unknown||0s ago"}},
		"an overdrawn plan": {ghSays("200 OK", `{"quota_snapshots":{"chat":{"entitlement":50,"percent_remaining":-4}}}`), "",
			[]string{"copilot|quota|chat|100%||0s ago"}},
		"an unlimited seat whose pool is spent": {ghSays("200 OK", `{"quota_snapshots":{"chat":{"unlimited":true,"has_quota":false},
			"premium_interactions":{"unlimited":true,"has_quota":false,"entitlement":0,"credits_used":7}}}`), "",
			[]string{"copilot|state|chat|unlimited||0s ago", "copilot|quota|premium|100%||0s ago"}},
		"an unlimited seat that uses credits": {ghSays("200 OK", `{"quota_reset_date":"2027-01-01","quota_reset_date_utc":"2026-12-25T15:00:00.000Z",
			"quota_snapshots":{"premium_interactions":{"unlimited":true,"has_quota":true,"credits_used":"12.5","quota_reset_at":0}}}`), "",
			[]string{"copilot|counter|premium|12.5 credits used|resets in 3h00m|0s ago"}},
		"billing by tokens": {ghSays("200 OK", `{"token_based_billing":true,"quota_reset_date_utc":"2027-01-01T00:00:00Z","quota_snapshots":{
			"premium_interactions":{"entitlement":"1000","quota_remaining":4,"percent_remaining":0,"overage_count":40,"quota_reset_at":1798207200}}}`), "",
			[]string{"copilot|quota|premium|99%|resets in 2h00m|0s ago", "copilot|counter|premium overage|40 credits|resets in 2h00m|0s ago"}},
		"an organisation's seat": {ghSays("200 OK", `{"copilot_plan":"business"}`), "", []string{"copilot|state|plan|no quota of its own||0s ago"}},
		"a changed format":       {ghSays("200 OK", `{"quotas":[]}`), "", []string{"copilot: " + errShape.Error()}},
		"gh is signed out":       {"exit 4", "", []string{"copilot: gh is signed out; run `gh auth login`"}},
		"the CLI stands in for gh, and its echoed reset is dropped": {"exit 4", copilotSays(rpcQuota),
			[]string{"copilot|quota|chat|100%||0s ago", "copilot|counter|chat overage|3 requests||0s ago"}},
		"the CLI is signed out": {"", copilotSays(`"error":{"code":-32603,"message":"Not authenticated. Please authenticate first."}`),
			[]string{"copilot: the Copilot CLI is signed out; run `copilot login`"}},
		"the CLI crashes": {"", "exit 1", []string{"copilot: the Copilot CLI gave no answer; check that `copilot` starts"}},
		"no tool":         {"", "", []string{"copilot: neither gh nor copilot is on PATH; install one and sign in"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			for tool, script := range map[string]string{"gh": c.gh, "copilot": c.copilot} {
				if script != "" {
					w.tool(tool, script)
				}
			}
			w.consent(copilot(), true)
			w.fetch(copilot())
			w.shows(c.want...)
		})
	}
}

func TestGitHubsRequestToSlowDownBindsBothTools(t *testing.T) {
	w := newWorld(t)
	w.tool("gh", ghSays(`429 Too Many Requests\nRetry-After: 1800`, "{}")+"; exit 1")
	w.tool("copilot", copilotSays(rpcQuota))
	w.consent(copilot(), true)
	w.fetch(copilot())
	if wait := w.fetch(copilot()); wait != 30*time.Minute {
		t.Errorf("%v to wait, want 30m", wait)
	}
}
