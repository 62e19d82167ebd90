package agentlogs

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/internal/stall"
	"agentlight/statusd/internal/resolve"
)

// conversation says what an agent's log tells of a session beyond its state. None of it bears on
// the light, so a log that cannot be read is no problem.
type conversation struct {
	// path finds the log, if the hooks do not name it.
	path func(r hooks.Record) string
	// marks spare parsing the lines that hold none of them.
	marks []string
	take  func(line gjson.Result, into *conversationLog)
	// window gives the size of a model's context, if neither the log nor the hooks do.
	window func(r hooks.Record, model string) int64
	// said returns a line's message, if the hooks do not carry the last one. A prompt is an empty message.
	said func(line gjson.Result) (message string, is bool)
}

// conversations is filled by the agents' own files.
var conversations = map[string]conversation{}

func sum(object gjson.Result, names ...string) (total int64) {
	for _, name := range names {
		total += object.Get(name).Int()
	}
	return total
}

// below is empty if the folder is.
func below(dir string, parts ...string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, filepath.Join(parts...))
}

func (c conversation) find(r hooks.Record) string {
	if c.path != nil {
		return c.path(r)
	}
	return r.Log
}

// conversationLog is what the log has said so far.
type conversationLog struct {
	resolve.Context
	name string // one that the user gave
}

// conversationReader adds to what the agent's own reader finds.
type conversationReader struct {
	conversation
	Reader
	file string
	tail tail
	log  conversationLog
}

// NewReader returns a reader for one of an agent's sessions, or nil if its files tell nothing.
func NewReader(agent string, w World) Reader {
	newOwn := For(agent).NewReader
	if newOwn == nil {
		return nil
	} else if c, known := conversations[agent]; known {
		return &conversationReader{conversation: c, Reader: newOwn(w)}
	}
	return newOwn(w)
}

func (c *conversationReader) Read(r hooks.Record, now time.Time) Summary {
	seen := c.Reader.Read(r, now)
	if c.file == "" || c.path == nil {
		c.file = c.find(r)
	}
	if c.file == "" {
		return seen
	}
	before := c.log.Context
	_ = c.tail.followLines(c.file, func() { c.log = conversationLog{} }, func(line string, _ time.Time) bool {
		if slices.ContainsFunc(c.marks, func(mark string) bool { return strings.Contains(line, mark) }) {
			c.take(gjson.Parse(line), &c.log)
		}
		return true
	})
	c.log.Model = strings.Clone(c.log.Model) // or it would keep its whole line in memory
	if c.window != nil && c.log.Context != before {
		c.log.Window = c.window(r, c.log.Model)
	}
	seen.Context, seen.Name = c.log.Context, cmp.Or(seen.Name, c.log.name)
	return seen
}

// LastReply reads the agent's last message from its log, for an agent whose hooks do not carry that. It is content.
// It is empty if a prompt has come since, or the file does not answer.
func LastReply(r hooks.Record) (message string) {
	c := conversations[r.Agent]
	if c.said == nil {
		return ""
	}
	message, _ = stall.Do(PathOf(r), func() (string, error) {
		data, _, err := readEnd(c.find(r), hooks.MaxInput)
		for _, line := range slices.Backward(strings.Split(string(data), "\n")) {
			if message, is := c.said(gjson.Parse(line)); is && gjson.Valid(line) {
				return message, nil
			}
		}
		return "", err
	})
	return message
}
