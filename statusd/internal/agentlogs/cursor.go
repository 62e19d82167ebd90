package agentlogs

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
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

// The reader follows the editor's window logs for requests and answers, and the
// transcripts for a turn that ended with no hook and for subagents.
func init() {
	all = append(all, Signals{Agent: "cursor", NewReader: func(w World) Reader { return &cursorReader{world: w} }})
}

const (
	// stopLag is how long the end of a turn waits for its hook, which knows better how it ended.
	stopLag = 3 * time.Second
	// subagentSilence is how long a subagent that writes nothing counts as running.
	subagentSilence = 2 * time.Minute
	// A transcript that no hook has named is looked for this often, and for this long after
	// the last hook. Its folder is not known, and a user may have turned transcripts off.
	searchPause, searchSpan = time.Second, time.Minute
)

type cursorReader struct {
	world     World
	logs      textLogs
	reason    string // of the conversation's last wake lock line
	at        time.Time
	loopBegan time.Time // the last such line that began a turn
	end       resolve.End
	// helped is the turn whose subagents were seen to be over.
	helped hooks.Millis
	found  string // the transcript, if no hook has named it
}

// findTranscript serves a new chat. Cursor names a transcript only once the file
// exists, and a limit at the first prompt sends no second hook.
func findTranscript(r hooks.Record) string {
	if r.Home == "" || !filepath.IsLocal(r.Session) {
		return ""
	}
	projects, _ := os.ReadDir(stall.Reach(filepath.Join(r.Home, "projects")))
	for _, project := range projects {
		path := filepath.Join(r.Home, "projects", project.Name(), "agent-transcripts", r.Session, r.Session+".jsonl")
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// rendererLogs is empty for the CLI and on the far side of an SSH window.
func (c *cursorReader) rendererLogs(r hooks.Record) (logs []string) {
	if data := c.world.editorData(r); data != "" {
		for _, window := range editorWindows(data) {
			logs = append(logs, filepath.Join(window, "renderer.log"))
		}
	}
	return logs
}

// open reports a turn that neither a hook nor the transcript has ended.
func (c *cursorReader) open(r hooks.Record) bool {
	return r.Turn.Open() && c.end.At.Before(r.Turn.Active.Time())
}

func (c *cursorReader) mayHaveSubagents(r hooks.Record) bool {
	return r.Log != "" && r.Turn.Outcome == status.Done && c.helped != r.Turn.Closed
}

func cursorSubagents(r hooks.Record) string { return folder(filepath.Dir(r.Log), "subagents") }

func (c *cursorReader) Watch(r hooks.Record) []string {
	if r.Log == "" && c.found == "" && c.open(r) {
		c.found = findTranscript(r)
	}
	r.Log = cmp.Or(r.Log, c.found)
	switch {
	case c.mayHaveSubagents(r):
		return []string{cursorSubagents(r)}
	case r.Turn.Outcome == status.Error && r.Log != "" && c.end.At.Before(r.Turn.Active.Time()):
		return []string{r.Log}
	case !c.open(r):
		return nil
	case r.Log == "":
		return c.rendererLogs(r)
	}
	return append(c.rendererLogs(r), r.Log)
}

func (c *cursorReader) Read(r hooks.Record, now time.Time) (seen Summary) {
	r.Log = cmp.Or(r.Log, c.found)
	if c.mayHaveSubagents(r) {
		seen.Again = subagentsQuiet(r)
		if seen.Again.After(now) {
			seen.Current = resolve.OwnStatus{State: status.Executing, Since: r.Turn.Active.Time()}
			return seen
		}
		c.helped, seen.Again = r.Turn.Closed, time.Time{}
	}
	if !r.Turn.Open() && r.Turn.Outcome != status.Error { // a failure's hook does not say whether it is a limit
		return seen
	}
	if r.Log != "" && c.end.At.Before(r.Turn.Active.Time()) {
		end, err := cursorEnd(r.Log)
		if !errors.Is(err, fs.ErrNotExist) { // it may be written only when the turn ends
			seen.Problem = problem(r, r.Log, err, now)
		}
		if due := end.At.Add(stopLag); end.State == status.Done && now.Before(due) {
			seen.Again = due
		} else {
			c.end = end
		}
	}
	seen.End = c.end
	if c.open(r) {
		seen.Problem = cmp.Or(c.readLogs(r, now), seen.Problem)
		c.observe(r, now, &seen)
		if r.Log == "" && seen.Again.IsZero() && now.Sub(r.Turn.Active.Time()) < searchSpan {
			seen.Again = now.Add(searchPause)
		}
	}
	return seen
}

func (c *cursorReader) readLogs(r hooks.Record, now time.Time) error {
	data, began := c.world.editorData(r), cmp.Or(r.Turn.Opened, r.Turn.Active).Time()
	if data == "" {
		return nil
	}
	err := c.logs.follow(withRotated(c.rendererLogs(r)), began, editorLine, func(at time.Time, message string) {
		_, reason, hasReason := strings.Cut(message, ` reason="`)
		reason, rest, _ := strings.Cut(reason, `"`)
		_, id, _ := strings.Cut(rest, "composerId=")
		ids := strings.Fields(id)
		if hasReason && len(ids) > 0 && ids[0] == r.Session && !at.Before(c.at) && strings.Contains(strings.ToLower(message), "wakelock") {
			c.reason, c.at = strings.Clone(reason[:min(len(reason), 64)]), at
			if c.reason == "agent-loop" {
				c.loopBegan = at
			}
		}
	})
	// A request from before the log moved to a zone further east seems older than its turn. The turn's first line shows by how much.
	if behind, ok := zoneBetween(began, c.loopBegan, stopLag); ok && behind > 0 && c.reason == "user-approval-requested" && c.at.Before(began) {
		c.at, c.loopBegan = c.at.Add(behind), c.loopBegan.Add(behind)
	}
	if err == nil && c.reason == "" && now.Sub(began) > 30*time.Second {
		err = errChanged // each turn begins with a wake lock
	}
	return problem(r, filepath.Join(data, "logs", "*", "window*", "renderer.log"), err, now)
}

func (c *cursorReader) observe(r hooks.Record, now time.Time, seen *Summary) {
	if c.at.Before(cmp.Or(r.Turn.Opened, r.Turn.Active).Time()) {
		return
	}
	switch due := c.at.Add(stopLag); {
	case c.reason == "user-approval-requested": // or a question: the line does not say
		seen.Current = resolve.OwnStatus{State: status.AwaitingInput, Kind: status.Permission, Since: c.at}
	case c.reason == "agent-loop-resumed":
		seen.Answered = c.at
	case c.reason == "generation-ended" && now.Before(due):
		seen.Again = due
	case c.reason == "generation-ended":
		seen.Current = resolve.OwnStatus{State: status.Idle, Since: c.at}
	}
}

// cursorEnd reads the line that ends a transcript's turn. Lines have no time, so the file's stands in.
func cursorEnd(path string) (resolve.End, error) {
	data, info, err := readEnd(path, lineStart)
	if err != nil {
		return resolve.End{}, err
	}
	data = bytes.TrimRight(data, "\r\n")
	line := gjson.ParseBytes(data[bytes.LastIndexByte(data, '\n')+1:])
	end := resolve.End{At: modified(info)}
	switch outcome := line.Get("status").Str; {
	case line.Get("type").Str != "turn_ended" || !gjson.Valid(line.Raw):
		return resolve.End{}, nil
	case outcome == "success":
		end.State = status.Done
	case outcome == "aborted":
		end.State = status.Idle
	case outcome == "error":
		end.State, end.Cause = hooks.Failure(line.Get("error").String()), hooks.CauseOf(line.Get("error").String())
	default:
		return resolve.End{}, errChanged
	}
	return end, nil
}

// subagentsQuiet is when the subagents that have not ended will have been silent for too long.
func subagentsQuiet(r hooks.Record) (quiet time.Time) {
	entries, _ := os.ReadDir(stall.Reach(cursorSubagents(r)))
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || info.ModTime().Before(r.Turn.Opened.Time()) {
			continue
		}
		end, err := cursorEnd(filepath.Join(cursorSubagents(r), entry.Name()))
		if until := modified(info).Add(subagentSilence); err == nil && end.State == "" && until.After(quiet) {
			quiet = until
		}
	}
	return quiet
}
