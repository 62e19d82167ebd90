package hooks

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/status"
)

// Quota is one usage window, as an agent told its status line.
type Quota struct {
	Agent       string
	Home        string // the config folder, which stands for the account
	Window      string
	UsedPercent float64
	ResetsAt    time.Time
	SampledAt   time.Time
}

type quotaFile struct {
	Version int
	Quotas  []Quota
}

func (f *quotaFile) fields(c *codec) {
	number(c, "version", &f.Version)
	objects(c, "quotas", &f.Quotas, func(q *Quota, c *codec) {
		word(c, "agent", &q.Agent)
		word(c, "home", &q.Home)
		word(c, "window", &q.Window)
		c.float("used_percent", &q.UsedPercent)
		c.time("resets_at", &q.ResetsAt)
		c.time("sampled_at", &q.SampledAt)
	})
}

// QuotaFolder holds one file of quotas for each agent and config folder.
func (s Store) QuotaFolder() string { return s.dirs.Path(paths.Quotas) }

func (s Store) keepQuotas(agent string, e event, now time.Time) error {
	path := filepath.Join(s.QuotaFolder(), status.ID(agent, e.home)+".json")
	for i := range e.quotas {
		e.quotas[i].Agent, e.quotas[i].Home, e.quotas[i].SampledAt = agent, e.home, now.UTC().Truncate(time.Second)
	}
	// A status line is redrawn many times with the same figures.
	unchanged := slices.EqualFunc(readQuotas(path), e.quotas, func(old, q Quota) bool {
		return old.UsedPercent == q.UsedPercent && old.ResetsAt.Equal(q.ResetsAt) && now.Sub(old.SampledAt).Abs() < time.Minute
	})
	if unchanged || len(e.quotas) == 0 {
		return nil
	}
	data := encode(&quotaFile{Version: 1, Quotas: e.quotas}, (*quotaFile).fields)
	return files.Write(path, data, files.WriteOptions{TempDir: s.dirs.Temp()})
}

func readQuotas(path string) []Quota {
	var file quotaFile
	if data, err := files.Read(path, maxRecordSize); err != nil || !decode(data, &file, (*quotaFile).fields) || file.Version != 1 {
		return nil
	}
	return file.Quotas
}

// Quotas returns the latest figures of every account.
func (s Store) Quotas() []Quota {
	var all []Quota
	entries, _ := os.ReadDir(s.QuotaFolder())
	for _, entry := range entries {
		all = append(all, readQuotas(filepath.Join(s.QuotaFolder(), entry.Name()))...)
	}
	return all
}
