package agentlogs

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// The reader follows the CLI's log, or else the conversation's database, and the list of
// conversations for subagents. Those run hooks under ids of their own, and name no parent.
func init() {
	all = append(all, Signals{Agent: "antigravity", NewReader: func(w World) Reader { return &antigravityReader{world: w} }})
}

const (
	// resumeGap is how long after its last subagent a conversation may go on by itself.
	resumeGap = 2 * time.Second
	// helperSilence ends a subagent that the list calls running after a crash.
	helperSilence = 30 * time.Minute

	parentOf       = `SELECT parent_conversation_id FROM conversation_summaries WHERE conversation_id = ?`
	runningHelpers = `WITH RECURSIVE family(id) AS (
			SELECT ?1 UNION SELECT conversation_id FROM conversation_summaries, family WHERE parent_conversation_id = id)
		SELECT id FROM family JOIN conversation_summaries ON conversation_id = id
		WHERE id != ?1 AND status LIKE '%RUNNING' AND NOT ifnull(killed, 0)`
)

type antigravityReader struct {
	world   World
	cli     agyLog
	wait    wait
	results map[[2]string]queryResult

	parent  string
	listed  bool     // the list has this conversation, so parent is known
	helpers []string // the subagents that run
	helped  time.Time
	over    hooks.Millis // the last hook, once its turn and all subagents have ended
}

// antigravityRoot is the folder of the app, the IDE or the CLI: ROOT/brain/ID/….
func antigravityRoot(r hooks.Record) string {
	root, _, found := strings.Cut(filepath.ToSlash(r.Log), "/brain/"+r.Session+"/")
	if !found || !isPlainName(r.Session) || !filepath.IsAbs(root) {
		return ""
	}
	return filepath.FromSlash(root)
}

func isAgy(root string) bool                  { return filepath.Base(root) == "antigravity-cli" }
func summariesFile(root string) string        { return filepath.Join(root, "conversation_summaries.db") }
func conversationFile(root, id string) string { return filepath.Join(root, "conversations", id+".db") }

func (a *antigravityReader) Watch(r hooks.Record) []string {
	root := antigravityRoot(r)
	if root == "" || r.Turn.Active == 0 || a.over == r.Updated || a.joined(r) {
		return nil
	}
	paths := withJournal(summariesFile(root))
	for _, id := range a.helpers {
		paths = append(paths, withJournal(conversationFile(root, id))...)
	}
	switch {
	case !r.Turn.Open():
	case !isAgy(root):
		paths = append(paths, withJournal(conversationFile(root, r.Session))...)
	case a.cli.find(a.world, r, root) != "":
		paths = append(paths, a.cli.path)
	}
	return paths
}

// joined reports a subagent whose parent has a row to show it in.
func (a *antigravityReader) joined(r hooks.Record) bool {
	if a.parent == "" {
		return false
	}
	parent, err := a.world.Records.Read(status.ID(r.Agent, a.parent))
	return err == nil && proc.AliveIn(a.world.Processes, parent.Process)
}

func (a *antigravityReader) Read(r hooks.Record, now time.Time) (seen Summary) {
	root := antigravityRoot(r)
	if root == "" || r.Turn.Active == 0 || a.over == r.Updated {
		return Summary{Logs: resolve.Logs{Joined: a.joined(r), End: a.cli.end}}
	}
	db := databases{record: r, now: now, seen: &seen, earlier: a.results, results: map[[2]string]queryResult{}}
	a.results = db.results
	if !a.listed {
		rows := db.query(summariesFile(root), parentOf, r.Session).rows
		if len(rows) > 0 {
			a.parent, a.listed = rows[0][0], true
		}
	}
	if a.joined(r) {
		return Summary{Logs: resolve.Logs{Joined: true}}
	}
	since, kind := a.ownWait(r, root, db)
	seen.End = a.cli.end
	working := r.Turn.Open() && seen.End.At.Before(r.Turn.Active.Time())
	a.findHelpers(r, root, db, working || r.Turn.Outcome == status.Done)
	for _, id := range a.helpers {
		if since.IsZero() {
			since, kind = db.waiting(conversationFile(root, id))
		}
	}
	seen.Current = a.wait.observe(since, kind, r.Updated)
	if due := a.helped.Add(resumeGap); len(a.helpers) == 0 && now.Before(due) {
		seen.readAgain(due)
	} else if len(a.helpers) == 0 {
		if seen.Again.IsZero() && !working {
			a.over = r.Updated
		}
		return seen
	}
	if since.IsZero() {
		seen.Current = resolve.OwnStatus{State: status.Executing, Since: r.Turn.Active.Time()}
	}
	return seen
}

// ownWait returns when the conversation itself began to wait, if it does.
func (a *antigravityReader) ownWait(r hooks.Record, root string, db databases) (since time.Time, kind status.Kind) {
	switch {
	case !r.Turn.Open():
	case isAgy(root):
		err := a.cli.read(a.world, r, root, db.now)
		db.seen.Problem = cmp.Or(db.seen.Problem, problem(r, cmp.Or(a.cli.path, filepath.Join(root, "log", "cli-*.log")), err, db.now))
		since, kind, db.seen.Answered = a.cli.waitsSince(r), a.cli.kind, a.cli.answered
	default:
		path := conversationFile(root, r.Session)
		since, kind = db.waiting(path)
		if !exists(path) {
			db.seen.Problem = problem(r, path, fs.ErrNotExist, db.now)
		}
		db.seen.Answered = lastWritten(path) // the conversation lives, however long ago its last hook was
	}
	if since.Before(r.Turn.Opened.Time()) {
		return time.Time{}, ""
	}
	return since, kind
}

func (a *antigravityReader) findHelpers(r hooks.Record, root string, db databases, possible bool) {
	var rows [][]string
	if possible {
		rows = db.query(summariesFile(root), runningHelpers, r.Session).rows
	}
	had := len(a.helpers)
	a.helpers = nil
	for _, row := range rows {
		if !isPlainName(row[0]) {
			continue
		}
		quiet := cmp.Or(lastWritten(conversationFile(root, row[0])), r.Updated.Time()).Add(helperSilence)
		if db.now.Before(quiet) {
			a.helpers = append(a.helpers, row[0])
			db.seen.readAgain(quiet)
		}
	}
	if had > 0 && len(a.helpers) == 0 && possible {
		a.helped = db.now
	} else if len(a.helpers) > had {
		db.seen.readAgain(db.now.Add(queryGap)) // by then, the new ones' databases are watched
	}
}
