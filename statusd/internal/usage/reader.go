package usage

import (
	"context"
	"path/filepath"
	"reflect"
	"time"

	"agentlight/hooks"
	"agentlight/internal/config"
	"agentlight/internal/paths"
	"agentlight/internal/stall"
	"agentlight/internal/statefile"
	"agentlight/internal/text"
)

const version = 1

// Report is the document of `usage --json`.
type Report struct {
	Version  int       `json:"version"`
	Meters   []Meter   `json:"meters"`
	Problems []Problem `json:"problems,omitempty"`
}

// NextReset is when the next meter will be dropped, or the zero time.
func (r Report) NextReset() (next time.Time) {
	for _, m := range r.Meters {
		if !m.ResetsAt.IsZero() && (next.IsZero() || m.ResetsAt.Before(next)) {
			next = m.ResetsAt
		}
	}
	return next
}

// Problem says why a provider has no fresh figures.
type Problem struct {
	Agent     string    `json:"agent"`
	AgentName string    `json:"agent_name"`
	Message   string    `json:"message"`
	RetryAt   time.Time `json:"retry_at,omitzero"` // it is not asked again before this
}

// Reader holds everything that providers get from outside.
type Reader struct {
	Dirs     paths.Dirs
	Settings config.Settings
	Home, OS string
	Getenv   func(string) string
	Now      func() time.Time
	// Reported returns the quotas that agents handed to the hook.
	Reported func() []hooks.Quota
	Keyring  func(ctx context.Context, service, account string) (string, error)
	// Attended is set when the user asked just now, and so can answer a keyring's dialog.
	Attended bool
}

// record is what is kept for one provider. All processes share it, so that the
// time between requests holds across them.
type record struct {
	Version     int       `json:"version"`
	ConsentedAt time.Time `json:"consented_at,omitzero"`
	AskedAt     time.Time `json:"asked_at,omitzero"`
	NextAt      time.Time `json:"next_at,omitzero"`
	Refusals    int       `json:"refusals,omitempty"` // 429s in a row
	Problem     string    `json:"problem,omitempty"`
	Meters      []Meter   `json:"meters,omitempty"`
}

// Folder holds the records. A change in it may be a new reading.
func Folder(dirs paths.Dirs) string { return dirs.Path(paths.Usage) }

func (r Reader) file(p Provider) statefile.File[record] {
	return statefile.File[record]{Dirs: r.Dirs, Path: filepath.Join(Folder(r.Dirs), "usage-"+p.Agent+".json"), Version: version}
}

func (r Reader) update(p Provider, change func(*record) error) error {
	return r.file(p).Update(func(rec *record) error {
		rec.Version = version
		return change(rec)
	})
}

// Read returns every provider's meters, looking at the agents' own files now.
// It starts no program and makes no request.
func (r Reader) Read() Report { return r.report(r.scan) }

// Stored is Read from the records alone.
func (r Reader) Stored() Report {
	return r.report(func(p Provider) (record, error) { return r.file(p).Read() })
}

// Refresh updates one provider's record from wherever its figures are. If it
// is too soon to ask, it returns how long there is to go.
func (r Reader) Refresh(ctx context.Context, p Provider) (tooSoon time.Duration, err error) {
	if p.scan != nil && r.Settings.Usage.Enabled {
		_, err = r.scan(p)
		return 0, err
	}
	return r.Fetch(ctx, p)
}

// scan brings a local provider's record up to date, which wakes whoever watches it.
func (r Reader) scan(p Provider) (record, error) {
	stored, err := r.file(p).Read()
	if p.scan == nil {
		return stored, err
	}
	meters, err := stall.Do("the folder of "+p.Name, func() ([]Meter, error) { return p.scan(r) })
	fresh := record{Version: version, Meters: stamp(p, meters), Problem: describe(err)}
	if fresh.Problem != stored.Problem || !reflect.DeepEqual(fresh.Meters, stored.Meters) {
		// The reading is good even where it cannot be kept.
		_ = r.update(p, func(rec *record) error { *rec = fresh; return nil })
	}
	return fresh, nil
}

func (r Reader) report(load func(Provider) (record, error)) Report {
	report, now := Report{Version: version, Meters: []Meter{}}, r.Now()
	if !r.Settings.Usage.Enabled {
		return report
	}
	for _, p := range Providers() {
		rec, err := load(p)
		if err != nil {
			rec.Problem = describe(err)
		}
		for _, m := range rec.Meters {
			if m.ResetsAt.IsZero() || m.ResetsAt.After(now) {
				m.Stale = p.fetch != nil && rec.Problem != ""
				report.Meters = append(report.Meters, m)
			}
		}
		if rec.Problem != "" {
			problem := Problem{Agent: p.Agent, AgentName: p.Name, Message: rec.Problem}
			if rec.wait(now) > 0 {
				problem.RetryAt = rec.NextAt
			}
			report.Problems = append(report.Problems, problem)
		}
	}
	return report
}

// stamp caps a provider's meters and puts its name on them.
func stamp(p Provider, meters []Meter) (stamped []Meter) {
	for _, m := range meters[:min(len(meters), maxMeters)] {
		m.Agent, m.AgentName = p.Agent, p.Name
		m.ResetsAt, m.SampledAt = m.ResetsAt.UTC(), m.SampledAt.UTC()
		stamped = append(stamped, m)
	}
	return stamped
}

func describe(err error) string {
	if err == nil {
		return ""
	}
	return text.Clean(err.Error(), 300)
}
