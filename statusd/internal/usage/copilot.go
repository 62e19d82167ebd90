package usage

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/textproto"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/internal/subprocess"
)

func init() { providers = append(providers, copilot()) }

func copilot() Provider {
	return Provider{
		Agent: "copilot", Name: "Copilot", fetch: fetchCopilot,
		Consent: "agentlight will run `gh api copilot_internal/user`, or else ask the Copilot CLI\n" +
			"(`copilot --headless --stdio`) for your quota. That tool sends its own login to GitHub\n" +
			"(api.github.com); agentlight never sees the token and keeps only the figures.\n" +
			"GitHub does not document this endpoint.",
	}
}

// fetchCopilot tries gh first, which is far lighter and knows the reset date.
func fetchCopilot(ctx context.Context, r Reader) ([]Meter, error) {
	var err error = unsentError{errors.New("neither gh nor copilot is on PATH; install one and sign in")}
	if _, missing := exec.LookPath("gh"); missing == nil {
		var meters []Meter
		meters, err = askGH(ctx, r.Now())
		if _, busy := errors.AsType[busyError](err); err == nil || busy {
			return meters, err
		}
	}
	if _, missing := exec.LookPath("copilot"); missing == nil {
		return askCopilotCLI(ctx, r.Now())
	}
	return nil, err
}

func askGH(ctx context.Context, now time.Time) ([]Meter, error) {
	cmd := subprocess.Command(ctx, "gh", "api", "copilot_internal/user", "--include")
	// Colour would spoil the JSON, and debugging prints the request.
	cmd.Env = append(cmd.Env, "GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "NO_COLOR=1", "CLICOLOR_FORCE=0", "GH_FORCE_TTY=", "GH_DEBUG=0")
	out := subprocess.Tail{Limit: maxAnswer}
	cmd.Stdout = &out
	err := subprocess.Run(cmd)
	code, header, body := splitResponse(out.String())
	exit, _ := errors.AsType[*exec.ExitError](err)
	switch {
	case code == 0 && exit != nil && exit.ExitCode() == 4:
		return nil, errors.New("gh is signed out; run `gh auth login`")
	case code == 0 && err != nil:
		return nil, errors.New("gh got no answer; try `gh api copilot_internal/user`")
	case code == http.StatusNotFound:
		return nil, errors.New("the account that gh is signed in to has no Copilot")
	case code != 0 && code != http.StatusOK:
		return nil, refusal(code, header, now, "run `gh auth login`")
	}
	return copilotUser(body, now)
}

// splitResponse takes apart what `gh api --include` prints. The code is 0 if there is no head.
func splitResponse(out string) (code int, header http.Header, body []byte) {
	in := textproto.NewReader(bufio.NewReader(strings.NewReader(out)))
	line, _ := in.ReadLine()
	words := strings.Fields(line)
	if len(words) < 2 || !strings.HasPrefix(line, "HTTP/") {
		return 0, nil, []byte(out)
	}
	code, _ = strconv.Atoi(words[1])
	fields, _ := in.ReadMIMEHeader()
	body, _ = io.ReadAll(in.R)
	return code, http.Header(fields), bytes.TrimSpace(body)
}

// allowance is one of Copilot's quotas, whichever tool reported it.
type allowance struct {
	name                                string
	unlimited                           bool
	poolSpent                           bool // the organisation's, which an unlimited seat draws on
	inCredits                           bool // it is billed by tokens, not by requests
	total, percentLeft, beyond, credits *float64
	resets                              time.Time
}

func (a allowance) meters(now time.Time) []Meter {
	m := Meter{Kind: Quota, Label: label(strings.TrimSuffix(a.name, "_interactions")), ResetsAt: a.resets, SampledAt: now}
	switch {
	case a.unlimited && a.poolSpent:
		m.UsedPercent = new(100.0)
	case a.unlimited && a.credits != nil && *a.credits > 0:
		return []Meter{{Kind: Counter, Label: m.Label, Amount: a.credits, Unit: "credits used", ResetsAt: a.resets, SampledAt: now}}
	case a.unlimited:
		return []Meter{{Kind: State, Label: m.Label, State: "unlimited", SampledAt: now}}
	case a.total != nil && *a.total == 0:
		return nil // not part of the plan, though it reads as spent
	case a.percentLeft != nil:
		m.UsedPercent = new(max(100-*a.percentLeft, 0))
	}
	if a.beyond == nil || *a.beyond == 0 {
		return []Meter{m}
	}
	unit := "requests"
	if a.inCredits {
		unit = "credits"
	}
	return []Meter{m, {Kind: Counter, Label: m.Label + " overage", Amount: a.beyond, Unit: unit, ResetsAt: a.resets, SampledAt: now}}
}

// left reads what remains, which is negative once the allowance is overdrawn.
func left(value gjson.Result) *float64 {
	if value.Type == gjson.Number && value.Num < 0 {
		return new(0.0)
	}
	return figure(value)
}

func percentOf(part, whole *float64) *float64 {
	if part == nil || whole == nil || *whole < 1 {
		return nil
	}
	return new(100 * *part / *whole)
}

func copilotUser(body []byte, now time.Time) (meters []Meter, err error) {
	user, ok := parse(body)
	snapshots, monthly := user.Get("quota_snapshots"), user.Get("monthly_quotas")
	if !ok || !snapshots.IsObject() && !monthly.IsObject() && !user.Get("copilot_plan").Exists() {
		return nil, errShape
	}
	for name, q := range snapshots.ForEach {
		if !q.IsObject() {
			continue
		}
		a := allowance{
			name: name.Str, unlimited: q.Get("unlimited").Bool(), total: figure(q.Get("entitlement")),
			// VS Code, too, heeds has_quota for this quota alone.
			poolSpent: q.Get("has_quota").Type == gjson.False && name.Str == "premium_interactions",
			inCredits: user.Get("token_based_billing").Bool(), credits: figure(q.Get("credits_used")), beyond: figure(q.Get("overage_count")),
			resets: cmp.Or(moment(q.Get("quota_reset_at")), moment(user.Get("quota_reset_date_utc")), moment(user.Get("quota_reset_date"))),
		}
		// The most exact figure first.
		a.percentLeft = cmp.Or(percentOf(left(q.Get("quota_remaining")), a.total), left(q.Get("percent_remaining")), percentOf(left(q.Get("remaining")), a.total))
		meters = append(meters, a.meters(now)...)
	}
	if len(meters) == 0 && monthly.IsObject() { // a free plan
		remaining := user.Get("limited_user_quotas").Map()
		for name, total := range monthly.ForEach {
			a := allowance{name: name.Str, total: figure(total), resets: moment(user.Get("limited_user_reset_date"))}
			a.percentLeft = percentOf(left(remaining[name.Str]), a.total)
			meters = append(meters, a.meters(now)...)
		}
	}
	return orNoQuota(meters, now), nil
}

// orNoQuota stands in for the figures of a seat whose organisation holds the quota.
func orNoQuota(meters []Meter, now time.Time) []Meter {
	if len(meters) == 0 {
		return []Meter{{Kind: State, Label: "plan", State: "no quota of its own", SampledAt: now}}
	}
	return meters
}
