package usage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/internal/desktop/keyring"
	"agentlight/internal/text/saved"
	"agentlight/statusd/internal/sqlite"
)

func init() { providers = append(providers, cursor()) }

func cursor() Provider {
	return Provider{
		Agent: "cursor", Name: "Cursor", fetch: fetchCursor,
		Consent: "agentlight will read Cursor's access token from the Cursor CLI's auth.json, from the editor's\n" +
			"state.vscdb or from your keyring (cursor-access-token), and send it to https://api2.cursor.sh\n" +
			"to ask for your usage. The token is never refreshed, stored or logged; only the figures are kept.\n" +
			"The endpoint is private, and Cursor's terms (section 1.5) restrict extracting data.",
	}
}

func fetchCursor(ctx context.Context, r Reader) ([]Meter, error) {
	origin, err := r.origin("AGENTLIGHT_CURSOR_URL", "https://api2.cursor.sh")
	if err != nil {
		return nil, err
	}
	token, err := cursorToken(ctx, r, "")
	if err != nil {
		return nil, err
	}
	meters, err := askCursor(ctx, origin, token, r.Now())
	if _, refused := errors.AsType[signedOutError](err); refused {
		// Cursor may have renewed the token meanwhile, or keep a live one in another place.
		if other, none := cursorToken(ctx, r, token); none == nil {
			return askCursor(ctx, origin, other, r.Now())
		}
	}
	return meters, err
}

// cursorToken returns the first token other than refused. The keyring comes
// last and only for a user who is there, since it can raise a dialog.
func cursorToken(ctx context.Context, r Reader, refused string) (string, error) {
	usable := func(token string) bool {
		return token != "" && token != refused && !strings.ContainsFunc(token, func(c rune) bool { return c <= ' ' || c > '~' })
	}
	xdg := cmp.Or(r.Getenv("XDG_CONFIG_HOME"), filepath.Join(r.Home, ".config"))
	cli, editor := filepath.Join(xdg, "cursor"), filepath.Join(xdg, "Cursor")
	switch r.OS {
	case "darwin":
		cli, editor = filepath.Join(r.Home, ".cursor"), filepath.Join(r.Home, "Library", "Application Support", "Cursor")
	case "windows":
		cli = filepath.Join(cmp.Or(r.Getenv("APPDATA"), filepath.Join(r.Home, "AppData", "Roaming")), "Cursor")
		editor = cli
	}
	data, _ := readCapped(filepath.Join(cli, "auth.json"), maxAnswer)
	if auth, _ := parse(data); usable(auth.Get("accessToken").Str) {
		return auth.Get("accessToken").Str, nil
	}
	if token := cursorEditorToken(filepath.Join(editor, "User", "globalStorage", "state.vscdb")); usable(token) {
		return token, nil
	}
	if !r.Attended {
		return "", errUnattended
	}
	token, err := r.Keyring(ctx, "cursor-access-token", "cursor-user")
	if usable(token) {
		return token, nil
	} else if errors.Is(err, keyring.ErrLocked) {
		return "", unsentError{err}
	}
	return "", unsentError{errors.New("found no Cursor login; sign in to the editor, or run `cursor-agent login`")}
}

func cursorEditorToken(database string) string {
	rows, _ := sqlite.Query(database, "SELECT value FROM ItemTable WHERE key = 'cursorAuth/accessToken'")
	if len(rows) == 0 {
		return ""
	}
	// It may be a blob of UTF-16 with no mark. A token is ASCII, so that only adds zeros.
	token, _ := saved.Text([]byte(rows[0][0]))
	return strings.Trim(strings.ReplaceAll(string(token), "\x00", ""), "\"\r\n")
}

func askCursor(ctx context.Context, origin, token string, now time.Time) ([]Meter, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost,
		origin+"/aiserver.v1.DashboardService/GetCurrentPeriodUsage", strings.NewReader("{}"))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{
		"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"},
		"Connect-Protocol-Version": {"1"}, "User-Agent": {"agentlight"},
	}
	response, err := client().Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		// A malformed answer is quoted in the error, and could echo the request.
		return nil, fmt.Errorf("cannot reach %s: %s", origin, strings.ReplaceAll(failure.Err.Error(), token, "…"))
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, refusal(response.StatusCode, response.Header, now, "open Cursor and sign in")
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err != nil {
		return nil, fmt.Errorf("the answer from %s was cut off", origin)
	}
	return cursorPeriod(body, now)
}

func cursorPeriod(body []byte, now time.Time) (meters []Meter, err error) {
	period, ok := parse(body)
	plan, resets := period.Get("planUsage"), moment(period.Get("billingCycleEnd"))
	caps := cursorCaps(period.Get("spendLimitUsage"), resets, now)
	if !ok || !plan.IsObject() && resets.IsZero() && caps == nil {
		return nil, errShape
	}
	if !plan.IsObject() {
		return orNoQuota(caps, now), nil
	}
	// One pool can be spent while the total reads 50, so each gets a meter.
	for _, pool := range []string{"total", "auto", "api"} {
		if used := figure(plan.Get(pool + "PercentUsed")); used != nil || pool == "total" {
			meters = append(meters, Meter{Kind: Quota, Label: pool, UsedPercent: used, ResetsAt: resets, SampledAt: now})
		}
	}
	if spent := cents(plan.Get("totalSpend")); spent != nil {
		meters = append(meters, Meter{Kind: Spend, Label: "spend", Amount: spent, Limit: cents(plan.Get("limit")), Unit: "USD", ResetsAt: resets, SampledAt: now})
	}
	return append(meters, caps...), nil
}

// cursorCaps reads the limits on a person's own spending. A team's pool is not theirs.
func cursorCaps(limits gjson.Result, resets, now time.Time) (meters []Meter) {
	for _, c := range []struct{ key, label string }{{"individual", "on-demand"}, {"overall", "personal cap"}} {
		limit, used := cents(limits.Get(c.key+"Limit")), cents(limits.Get(c.key+"Used"))
		if limit == nil || *limit == 0 {
			continue
		}
		if rest := left(limits.Get(c.key + "Remaining")); used == nil && rest != nil {
			used = new(max(*limit-*rest/100, 0))
		}
		meters = append(meters, Meter{Kind: Spend, Label: c.label, Amount: used, Limit: limit, Unit: "USD", ResetsAt: resets, SampledAt: now})
	}
	return meters
}
