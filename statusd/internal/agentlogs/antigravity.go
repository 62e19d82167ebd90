package agentlogs

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agentlight/hooks"
	"agentlight/internal/status"
	"agentlight/statusd/internal/sqlite"
)

// The reader follows the CLI's log, or else the conversation's database, and the list of
// conversations for subagents. Those run hooks under ids of their own, and name no parent.
func init() {
	all = append(all, Signals{Agent: "antigravity", NewReader: func(w World) Reader { return &antigravityReader{world: w} }})
}

const (
	// commitLag is how long a write may take to show: the index that a reader goes by changes with no event.
	commitLag = time.Second
	// resumeGap is how long after its last subagent a conversation may go on by itself.
	resumeGap = 2 * time.Second
	// helperSilence ends a subagent that the list calls running after a crash.
	helperSilence = 30 * time.Minute

	// Status 9 waits, unless the user has sent a prompt (type 14) since. Only the newest
	// steps are looked at, so that a long conversation costs no more than a short one.
	waitingStep = `WITH newest AS (SELECT idx, step_type, status FROM steps ORDER BY idx DESC LIMIT 64)
		SELECT step_type FROM newest WHERE status = 9 AND idx > (SELECT ifnull(max(idx), -1) FROM newest WHERE step_type = 14)`
	askStep = "138"

	parentOf = `SELECT parent_conversation_id FROM conversation_summaries WHERE conversation_id = ?`
	helpers  = `WITH RECURSIVE family(id) AS (
			SELECT ?1 UNION SELECT conversation_id FROM conversation_summaries, family WHERE parent_conversation_id = id)
		SELECT id FROM family JOIN conversation_summaries ON conversation_id = id
		WHERE id != ?1 AND status LIKE '%RUNNING' AND NOT ifnull(killed, 0)`
)

type antigravityReader struct {
	world World
	cli   agyLog
	wait  wait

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

func isAgy(root string) bool               { return filepath.Base(root) == "antigravity-cli" }
func summaries(root string) string         { return filepath.Join(root, "conversation_summaries.db") }
func conversation(root, id string) string  { return filepath.Join(root, "conversations", id+".db") }
func withJournal(database string) []string { return []string{database, database + "-wal"} }

func (a *antigravityReader) Watch(r hooks.Record) []string {
	root := antigravityRoot(r)
	if root == "" || r.Turn.Active == 0 || a.over == r.Updated || a.joined(r) {
		return nil
	}
	paths := withJournal(summaries(root))
	for _, id := range a.helpers {
		paths = append(paths, withJournal(conversation(root, id))...)
	}
	switch {
	case !r.Turn.Open():
	case !isAgy(root):
		paths = append(paths, withJournal(conversation(root, r.Session))...)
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
	return err == nil && parent.Process.AliveIn(a.world.Processes)
}

func (a *antigravityReader) Read(r hooks.Record, now time.Time) (seen Observations) {
	root := antigravityRoot(r)
	if root == "" || r.Turn.Active == 0 || a.over == r.Updated {
		return Observations{Joined: a.joined(r), End: a.cli.end}
	}
	db := databases{record: r, now: now, seen: &seen}
	if !a.listed {
		rows, _ := db.query(summaries(root), parentOf, r.Session)
		if len(rows) > 0 {
			a.parent, a.listed = rows[0][0], true
		}
	}
	if a.joined(r) {
		return Observations{Joined: true}
	}
	since, kind := a.ownWait(r, root, db)
	seen.End = a.cli.end
	working := r.Turn.Open() && seen.End.At.Before(r.Turn.Active.Time())
	a.findHelpers(r, root, db, working || r.Turn.Outcome == status.Done)
	for _, id := range a.helpers {
		if since.IsZero() {
			since, kind = db.waiting(conversation(root, id))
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
		seen.Current = Observation{State: status.Executing, Since: r.Turn.Active.Time()}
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
		path := conversation(root, r.Session)
		since, kind = db.waiting(path)
		if !exists(path) {
			db.seen.Problem = problem(r, path, fs.ErrNotExist, db.now)
		}
		db.seen.Answered = written(path) // the conversation lives, however long ago its last hook was
	}
	if since.Before(r.Turn.Opened.Time()) {
		return time.Time{}, ""
	}
	return since, kind
}

func (a *antigravityReader) findHelpers(r hooks.Record, root string, db databases, possible bool) {
	var rows [][]string
	if possible {
		var err error
		rows, err = db.query(summaries(root), helpers, r.Session)
		if errors.Is(err, sqlite.ErrBusy) {
			return
		}
	}
	had := len(a.helpers)
	a.helpers = nil
	for _, row := range rows {
		if !isPlainName(row[0]) {
			continue
		}
		quiet := cmp.Or(written(conversation(root, row[0])), r.Updated.Time()).Add(helperSilence)
		if db.now.Before(quiet) {
			a.helpers = append(a.helpers, row[0])
			db.seen.readAgain(quiet)
		}
	}
	if had > 0 && len(a.helpers) == 0 && possible {
		a.helped = db.now
	} else if len(a.helpers) > had {
		db.seen.readAgain(db.now.Add(commitLag)) // by then, the new ones' databases are watched
	}
}

// databases reads for one call of Read, and notes there what went wrong and when to look again.
type databases struct {
	record hooks.Record
	now    time.Time
	seen   *Observations
}

func (d databases) query(path, query string, args ...string) ([][]string, error) {
	rows, err := sqlite.Query(path, query, args...)
	switch age := d.now.Sub(written(path)); {
	case errors.Is(err, fs.ErrNotExist):
	case errors.Is(err, sqlite.ErrBusy):
		d.seen.readAgain(d.now.Add(commitLag))
	case age.Abs() < commitLag:
		d.seen.readAgain(d.now.Add(commitLag / 4))
	default:
		d.seen.Problem = cmp.Or(d.seen.Problem, problem(d.record, path, err, d.now))
	}
	return rows, err
}

// waiting returns the time of a conversation's last write if one of its steps waits for the user.
func (d databases) waiting(path string) (time.Time, status.Kind) {
	rows, _ := d.query(path, waitingStep)
	switch {
	case len(rows) == 0:
		return time.Time{}, ""
	case rows[0][0] == askStep:
		return written(path), status.Question
	}
	return written(path), status.Permission
}

func written(database string) (last time.Time) {
	for _, path := range withJournal(database) {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 && modified(info).After(last) {
			last = modified(info)
		}
	}
	return last
}
