package wrapper

import (
	"encoding/json"
	"fmt"
	"io"
	"time"

	"agentlight/internal/proc"
)

// This file is the control socket of the terminal wrapper: the server
// that `agentlight run` keeps, and the client that reaches it through the path
// in pane.WrapperSocket. A connection carries one JSON request and one reply.

// MaxWrite is the most bytes that one Write may carry.
const MaxWrite = 256 << 10

const (
	version    = 1
	maxRequest = 2 * MaxWrite // base64 adds a third
	maxReply   = 4 << 20
	timeLimit  = 3 * time.Second
)

// Identity names the two ends of a wrapper's terminal.
type Identity struct {
	Wrapper proc.ID `json:"wrapper"`
	// Child is the wrapped command. Whatever reads the terminal is in or below it.
	Child proc.ID `json:"child"`
}

// Screen is what the terminal shows now, and the modes that change how keys are spelled.
type Screen struct {
	Text              string `json:"text"` // the visible rows, joined by \n
	Title             string `json:"title,omitempty"`
	Alternate         bool   `json:"alternate,omitempty"`
	BracketedPaste    bool   `json:"bracketed_paste,omitempty"`
	ApplicationCursor bool   `json:"application_cursor,omitempty"`
}

const (
	askWho    = "who"
	askScreen = "screen"
	askWrite  = "write"
)

type request struct {
	Version int    `json:"version"`
	Ask     string `json:"ask"`
	Data    []byte `json:"data,omitempty"`
	// Expires is when the client gives up. A wrapper that was suspended must not
	// type, on waking, what the user was told could not be sent.
	Expires time.Time `json:"expires,omitzero"`
}

type reply struct {
	Version  int      `json:"version"`
	Error    string   `json:"error,omitempty"`
	Identity Identity `json:"identity,omitzero"`
	Screen   Screen   `json:"screen,omitzero"`
}

// decode reads one document of at most limit bytes.
func decode(r io.Reader, limit int64, into any) error {
	capped := &io.LimitedReader{R: r, N: limit}
	err := json.NewDecoder(capped).Decode(into)
	if err != nil && capped.N == 0 {
		return fmt.Errorf("the message is larger than %d KiB", limit>>10)
	}
	return err
}
