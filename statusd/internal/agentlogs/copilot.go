package agentlogs

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"agentlight/hooks"
	"agentlight/internal/files"
	"agentlight/internal/pane"
	"agentlight/internal/proc"
	"agentlight/internal/stall"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// The reader follows the event log of the CLI and of VS Code's Copilot engine, and the CLI's
// flag file of open sessions. VS Code's own engine has a reader of its own.
func init() {
	all = append(all, Signals{
		Agent: "copilot", NewReader: func(w World) Reader { return &copilotReader{world: w, local: localReader{world: w}} },
		Index: copilotFlags, Find: findCopilot, title: copilotTitle, link: chatLink,
	})
}

func copilotFlags(home string) string { return filepath.Join(home, "open-sessions-state.json") }

// copilotFolder returns "" for a session id that is not one plain name.
func copilotFolder(home, session string) string {
	if home == "" || !isPlainName(session) {
		return ""
	}
	return filepath.Join(home, "session-state", session)
}

type copilotReader struct {
	world World
	tail  tail
	log   copilotLog
	local localReader
	flags followedObject
}

// hostLag is how long VS Code may take to answer a request of the Copilot engine by its own rules.
const hostLag = 400 * time.Millisecond

func (c *copilotReader) isLocal(r hooks.Record) bool {
	path, _ := c.world.chatPath(r)
	return r.Lapses && path != "" && !exists(copilotFolder(r.Home, r.Session))
}

func (c *copilotReader) Watch(r hooks.Record) []string {
	if c.isLocal(r) {
		return c.local.Watch(r)
	}
	if dir := copilotFolder(r.Home, r.Session); dir != "" {
		return []string{filepath.Join(dir, "events.jsonl"), copilotFlags(r.Home), filepath.Join(dir, "workspace.yaml")}
	}
	return nil
}

func (c *copilotReader) Read(r hooks.Record, now time.Time) Summary {
	if c.isLocal(r) {
		return c.local.Read(r, now)
	}
	paths := c.Watch(r)
	if paths == nil {
		return Summary{}
	}
	logErr := c.tail.follow(paths[0], &c.log)
	flags, flagErr := c.flags.read(paths[1], "@this", now)
	seen := Summary{Logs: resolve.Logs{End: c.log.end}, Again: c.flags.doubtedUntil}
	if name, byUser := copilotName(paths[2]); byUser {
		seen.Name = name
	}
	if r.Turn.Compacting && c.log.compacted.After(seen.End.At) {
		seen.End = resolve.End{State: status.Idle, At: c.log.compacted}
	}
	// Only the terminal UI keeps a flag, and a chat whose engine is unknown may have no log.
	if !r.Lapses || exists(filepath.Dir(paths[0])) {
		seen.Problem = problem(r, paths[0], logErr, now)
	}
	if !errors.Is(flagErr, fs.ErrNotExist) || !r.Lapses && !r.Headless {
		seen.Problem = cmp.Or(seen.Problem, problem(r, paths[1], flagErr, now))
	}

	flag := flags.Map()[r.Session]
	current := resolve.OwnStatus{Since: timeOf(flag.Get("refreshedAt"), time.Time{})}
	switch working := flag.Get("working"); {
	case len(c.log.asking) > 0 && (working.Type != gjson.False || current.Since.Before(c.log.asked)) &&
		c.log.asked.After(r.Turn.Opened.Time()):
		seen.Current = resolve.OwnStatus{State: status.AwaitingInput, Kind: status.Permission, Since: c.log.asked}
	case current.Since.IsZero():
	case working.Type == gjson.True && len(r.Requests) == 0: // it stays true at a dialog
		seen.Current = resolve.OwnStatus{State: status.Thinking, Since: current.Since}
	case working.Type == gjson.False && !r.Turn.Compacting:
		seen.Current = resolve.OwnStatus{State: status.Idle, Since: current.Since}
	}
	seen.Settled, seen.SeesAnswers = c.log.settled(r), logErr == nil
	if r.Lapses && logErr == nil {
		due := c.log.asked.Add(hostLag)
		if seen.Current.State == status.AwaitingInput && now.Before(due) {
			seen.Current = resolve.OwnStatus{}
			seen.readAgain(due)
		}
		// The hook fires also when the editor will answer, so only a request that stays open in the log counts.
		seen.Unattended = seen.Current.State != status.AwaitingInput
	}
	seen.Left = !r.Turn.Open() && c.superseded(r, flags)
	if r.Lapses && !c.log.closed.Before(r.Turn.Active.Time()) && !c.log.closed.IsZero() {
		seen.Left, seen.End = true, resolve.End{State: status.Idle, At: c.log.closed}
	}
	return seen
}

func copilotTitle(r hooks.Record) (title string) {
	if dir := copilotFolder(r.Home, r.Session); dir != "" {
		title, _ = copilotName(filepath.Join(dir, "workspace.yaml"))
	}
	return title
}

// copilotName reads a session's name, and whether /rename gave it. Other names come from the prompt.
func copilotName(path string) (name string, byUser bool) {
	var workspace struct {
		Name      string `yaml:"name"`
		UserNamed bool   `yaml:"user_named"`
	}
	data, _ := files.Read(stall.Reach(path), 64<<10)
	if yaml.Unmarshal(data, &workspace) != nil {
		return "", false
	}
	return workspace.Name, workspace.UserNamed
}

// superseded reports a /new: a later session is open in the same process.
func (c *copilotReader) superseded(r hooks.Record, flags gjson.Result) bool {
	sessions := flags.Map()
	own := timeOf(sessions[r.Session].Get("openedAt"), time.Time{})
	for session, flag := range sessions {
		opened := timeOf(flag.Get("openedAt"), time.Time{})
		if !own.IsZero() && opened.After(own) && opened.After(r.Turn.Closed.Time()) {
			if holder, ok := copilotHolder(c.world, r.Home, session, opened); ok && holder == r.Process {
				return true
			}
		}
	}
	return false
}

// copilotHolder finds the live process that has a session open.
func copilotHolder(w World, home, session string, opened time.Time) (proc.ID, bool) {
	entries, _ := os.ReadDir(stall.Reach(copilotFolder(home, session)))
	for _, entry := range entries {
		number, isLock := strings.CutPrefix(strings.TrimSuffix(entry.Name(), ".lock"), "inuse.")
		if pid, err := strconv.Atoi(number); isLock && err == nil {
			// The lock survives kill -9, so a process younger than the session is another one.
			if info, err := w.Processes.Stat(pid); err == nil && w.Processes.StartedAt(info.ID).Before(opened) {
				return info.ID, true
			}
		}
	}
	return proc.ID{}, false
}

func findCopilot(w World, home string) []hooks.Record {
	var found []hooks.Record
	flags, _ := readObject(copilotFlags(home))
	for session, flag := range flags.Map() {
		opened := timeOf(flag.Get("openedAt"), time.Time{})
		if holder, ok := copilotHolder(w, home, session, opened); ok {
			found = append(found, hooks.Record{
				Agent: "copilot", Session: session, Cwd: w.Processes.Cwd(holder.PID), Home: home,
				Started: hooks.MillisOf(opened), Process: holder, Pane: pane.FromEnv(w.Processes.Getenv(holder.PID)),
			})
		}
	}
	return found
}
