package usage

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/internal/stall"
)

func init() { providers = append(providers, codex()) }

const (
	codexListed  = 2000 // rollouts, by day of creation; a resumed session writes to an old one
	codexOpened  = 16
	codexMaxLine = 64 << 10
	codexMain    = "codex" // the id of the plan's own limit; some models have another
)

func codex() Provider { return Provider{Agent: "codex", Name: "Codex", scan: scanCodex} }

// scanCodex returns the newest figures of each limit in the latest rollouts.
func scanCodex(r Reader) ([]Meter, error) {
	if !r.Settings.SideSignals {
		return nil, nil
	}
	files := listRollouts(filepath.Join(r.configFolder("codex"), "sessions"), 4, nil)
	if runtime.GOOS == "windows" { // which leaves the time of a file alone while Codex has it open
		for i, file := range files[:min(len(files), codexOpened)] {
			files[i].changed = lastWritten(file)
		}
	}
	slices.SortStableFunc(files, func(a, b rollout) int { return b.changed.Compare(a.changed) })
	limits := codexLimits{}
	for _, file := range files[:min(len(files), codexOpened)] {
		if main := limits[codexMain]; main != nil && file.changed.Before(main[0].SampledAt) {
			break
		}
		// The figures are near the end, unless a long tool result follows them.
		for _, size := range []int64{64 << 10, 2 << 20} {
			tail, whole, err := readTail(file.path, size)
			if err != nil || limits.read(tail) || whole {
				break
			}
		}
	}
	meters := limits[codexMain]
	delete(limits, codexMain)
	var others []Meter
	for _, limit := range limits {
		others = append(others, limit...)
	}
	slices.SortFunc(others, func(a, b Meter) int { return cmp.Compare(a.Label, b.Label) })
	return append(meters, others...), nil
}

type rollout struct {
	path    string
	changed time.Time
}

// lastWritten goes by the time in a rollout's last line, if that is later than the file's own.
func lastWritten(file rollout) time.Time {
	tail, _, _ := readTail(file.path, codexMaxLine)
	tail = bytes.TrimSpace(tail)
	if at := moment(gjson.GetBytes(tail[bytes.LastIndexByte(tail, '\n')+1:], "timestamp")); at.After(file.changed) {
		return at
	}
	return file.changed
}

// listRollouts walks YEAR/MONTH/DAY from the latest day back.
func listRollouts(dir string, depth int, found []rollout) []rollout {
	entries, _ := os.ReadDir(stall.Reach(dir))
	for _, entry := range slices.Backward(entries) {
		path := filepath.Join(dir, entry.Name())
		if len(found) >= codexListed {
			break
		} else if entry.IsDir() && depth > 1 {
			found = listRollouts(path, depth-1, found)
		} else if strings.HasPrefix(entry.Name(), "rollout-") && strings.HasSuffix(path, ".jsonl") {
			if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
				found = append(found, rollout{path, info.ModTime()})
			}
		}
	}
	return found
}

// codexLimits holds the newest meters of each limit id.
type codexLimits map[string][]Meter

// read takes the figures from lines of a rollout, and reports whether there
// were any. Lines that hold the conversation are never decoded.
func (l codexLimits) read(lines []byte) (found bool) {
	for line := range bytes.Lines(lines) {
		if len(line) > codexMaxLine || !bytes.Contains(line, []byte(`"token_count"`)) {
			continue
		}
		event, ok := parse(line)
		if !ok || event.Get("type").Str != "event_msg" || event.Get("payload.type").Str != "token_count" {
			continue
		}
		limit := event.Get("payload.rate_limits")
		id := cmp.Or(label(limit.Get("limit_id").Str), codexMain)
		meters := codexMeters(id, limit, moment(event.Get("timestamp")))
		if len(meters) == 0 {
			continue
		}
		found = true
		if old := l[id]; old == nil || !meters[0].SampledAt.Before(old[0].SampledAt) {
			l[id] = meters
		}
	}
	return found
}

func codexMeters(id string, limit gjson.Result, at time.Time) (meters []Meter) {
	if at.IsZero() {
		return nil
	}
	for _, key := range []string{"primary", "secondary"} {
		window := limit.Get(key)
		if !window.IsObject() {
			continue
		}
		m := Meter{Kind: Quota, Label: key, UsedPercent: figure(window.Get("used_percent")),
			ResetsAt: moment(window.Get("resets_at")), SampledAt: at}
		if minutes := figure(window.Get("window_minutes")); minutes != nil && *minutes >= 1 {
			m.Label = windowLabel(int64(*minutes))
		}
		// Early releases counted from the event.
		if seconds := figure(window.Get("resets_in_seconds")); seconds != nil && *seconds < 1e8 && m.ResetsAt.IsZero() {
			m.ResetsAt = at.Add(time.Duration(*seconds) * time.Second)
		}
		if id != codexMain {
			m.Label = cmp.Or(label(limit.Get("limit_name").Str), id) + " " + m.Label
		}
		meters = append(meters, m)
	}
	if credits := limit.Get("credits"); id != codexMain {
		return meters
	} else if credits.Get("unlimited").Bool() {
		meters = append(meters, Meter{Kind: State, Label: "credits", State: "unlimited", SampledAt: at})
	} else if credits.Get("has_credits").Bool() {
		meters = append(meters, Meter{Kind: Counter, Label: "credits left", Amount: figure(credits.Get("balance")), SampledAt: at})
	}
	return meters
}
