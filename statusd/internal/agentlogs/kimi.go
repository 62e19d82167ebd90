package agentlogs

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/internal/stall"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// The reader follows the session's log for the true end of a turn. Kimi sends Stop only once,
// so a turn that the user's stop hook sends back ends with no event.
func init() {
	all = append(all, Signals{Agent: "kimi", NewReader: func(World) Reader { return &kimiReader{} }})
}

// kimiLogLag is how far the log may be behind the hooks on a busy disk.
const kimiLogLag = 2 * time.Second

type kimiReader struct {
	dir  string // the session's folder, once found
	tail tail
	log  kimiLog
}

// findKimiSession looks in each project's folder, since a resumed session stays in its first one.
func findKimiSession(r hooks.Record) string {
	if r.Home == "" || !isPlainName(r.Session) {
		return ""
	}
	sessions := filepath.Join(r.Home, "sessions")
	projects, _ := os.ReadDir(stall.Reach(sessions))
	for _, project := range projects {
		if dir := filepath.Join(sessions, project.Name(), r.Session); exists(dir) {
			return dir
		}
	}
	return ""
}

func (k *kimiReader) Watch(r hooks.Record) []string {
	if k.dir == "" {
		k.dir = findKimiSession(r)
	}
	if k.dir == "" {
		return nil
	}
	return []string{filepath.Join(k.dir, "agents", "main", "wire.jsonl"), filepath.Join(k.dir, "state.json")}
}

func (k *kimiReader) Read(r hooks.Record, now time.Time) (seen Summary) {
	paths := k.Watch(r)
	if paths == nil {
		seen.Problem = problem(r, filepath.Join(r.Home, "sessions", "*", r.Session), os.ErrNotExist, now)
		return seen
	}
	logErr := k.tail.follow(paths[0], &k.log)
	state, stateErr := readObject(paths[1])
	seen.Problem = cmp.Or(problem(r, paths[0], logErr, now), problem(r, paths[1], stateErr, now))
	if state.Get("isCustomTitle").Bool() {
		seen.Name = strings.Clone(state.Get("title").Str)
	}
	switch {
	case k.log.open && logErr == nil:
		seen.Hold = resolve.StopHookLimit
	case k.log.finish.At.Before(r.Turn.Active.Time()):
		seen.Hold = kimiLogLag
	case r.Turn.Open():
		seen.End = k.log.finish
	}
	return seen
}

// kimiLog is what wire.jsonl has said. A cancel and a failure are left to their hooks, which tell more.
type kimiLog struct {
	open   bool
	finish resolve.End
}

func (l *kimiLog) reset() { *l = kimiLog{} }

func (l *kimiLog) take(line gjson.Result, _ time.Time) bool {
	switch line.Get("type").Str {
	case "agent.turn.started":
		*l = kimiLog{open: true}
	case "turn.ended": // agent.turn.ended comes before the stop hooks have run
		l.reset()
		if line.Get("reason").Str == "completed" {
			l.finish = resolve.End{State: status.Done, At: time.UnixMilli(line.Get("time").Int())}
		}
	case "":
		return false
	}
	return true
}
