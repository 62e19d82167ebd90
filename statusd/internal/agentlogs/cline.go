package agentlogs

import (
	"path/filepath"
	"time"

	"agentlight/hooks"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// The reader follows the session's status file, which alone tells of an approval and of /clear.
func init() {
	all = append(all, Signals{Agent: "cline", NewReader: func(World) Reader { return new(clineReader) }})
}

type clineReader struct{ file followedObject }

func clineFile(r hooks.Record) string {
	id := filepath.Base(r.Session)
	return filepath.Join(r.Home, "data", "sessions", id, id+".json")
}

func (*clineReader) Watch(r hooks.Record) []string {
	if r.Home == "" {
		return nil
	}
	return []string{clineFile(r)}
}

func (c *clineReader) Read(r hooks.Record, now time.Time) (seen Summary) {
	if r.Home == "" {
		return seen
	}
	file, err := c.file.read(clineFile(r), "{interactive,status,ended_at}", now)
	seen.Problem, seen.Again = problem(r, clineFile(r), err, now), c.file.doubtedUntil
	ended := timeOf(file.Get("ended_at"), time.Time{})
	// A session that is resumed keeps the time of its last end.
	seen.Left = file.Get("interactive").Bool() && ended.After(r.Turn.Active.Time())
	if seen.Left && r.Turn.Open() { // its terminal has closed in mid-turn
		seen.End = resolve.End{State: status.Idle, At: ended}
	}
	if file.Get("status").Str == "pending" && r.Turn.Open() {
		// Each dialog comes right after the hook for its call, which so tells one from the next.
		seen.Current = resolve.OwnStatus{State: status.AwaitingInput, Kind: status.Permission, Since: (r.Turn.Active + 1).Time()}
	}
	return seen
}
