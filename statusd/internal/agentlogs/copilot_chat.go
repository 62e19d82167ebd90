package agentlogs

import (
	"bytes"
	"io/fs"
	"os"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/internal/stall"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// The values of a request's modelState.
const (
	chatWorking = iota
	chatComplete
	chatCancelled
	chatFailed
	chatNeedsInput
)

// chatFile is what VS Code has saved of a chat.
type chatFile struct {
	info  fs.FileInfo
	saved time.Time
	known bool // it has a request's state, or says that it has no requests
	waits bool // the last request needs input
	end   resolve.End
	cut   bool // only its end was read
}

// read looks at the file again if it has changed. It is a log of changes whose first line
// may hold the whole chat, or one document. So its end is searched for keys, and not parsed.
func (c *chatFile) read(path string) error {
	info, err := os.Stat(stall.Reach(path))
	if err == nil && c.info != nil && info.Size() == c.info.Size() && info.ModTime().Equal(c.info.ModTime()) {
		return nil
	}
	*c = chatFile{}
	data, info, err := readEnd(path, maxBacklog)
	if err != nil {
		return err
	}
	c.saved, c.cut = modified(info), info.Size() > maxBacklog
	c.known = lastValue(data, "requests").Raw == "[]"
	for {
		// A request's result is saved just before its state.
		result, rest, found := bytes.Cut(data, []byte(`"modelState"`))
		if !found {
			c.info = info
			return nil
		}
		if !c.take(valueAfter(rest), result) {
			*c = chatFile{}
			return errChanged
		}
		data = rest
	}
}

// take notes one modelState, and reports whether it knew the value.
func (c *chatFile) take(state gjson.Result, result []byte) bool {
	value := state.Get("value")
	if value.Type != gjson.Number {
		return true // half written, deleted, or a word in a prompt
	}
	end := resolve.End{At: hooks.Millis(state.Get("completedAt").Int()).Time()}
	switch value.Int() {
	case chatWorking, chatNeedsInput:
	case chatComplete:
		end.State = status.Done
		if lastValue(result, "maxToolCallsExceeded").Bool() { // "Continue to iterate?"
			end.Asks = status.Question
		}
	case chatCancelled:
		end.State = status.Idle
	case chatFailed:
		details := lastValue(result, "errorDetails")
		end.State, end.Cause = hooks.Failure(details.Get("message").Str), hooks.CauseOf(details.Get("message").Str)
		if details.Get("isRateLimited").Bool() || details.Get("isQuotaExceeded").Bool() {
			end.State = status.Limited
		}
	default:
		return false
	}
	c.known, c.waits = true, value.Int() == chatNeedsInput
	if end.State != "" && end.At.After(c.end.At) {
		c.end = end
	}
	return true
}

// lastValue finds a key at any depth. Within a string, its quotes would be escaped.
func lastValue(data []byte, key string) gjson.Result {
	quoted := []byte(`"` + key + `"`)
	i := bytes.LastIndex(data, quoted)
	if i < 0 {
		return gjson.Result{}
	}
	return valueAfter(data[i+len(quoted):])
}

// valueAfter returns the value that follows a key, or a change's path that ends in that key.
func valueAfter(rest []byte) gjson.Result {
	const longest = 8 << 10
	rest, isValue := bytes.CutPrefix(bytes.TrimPrefix(rest, []byte(`],"v"`)), []byte(":"))
	if !isValue {
		return gjson.Result{}
	}
	// A list's first element ends where the value does, whatever follows.
	return gjson.Get("["+string(rest[:min(len(rest), longest)]), "0")
}
