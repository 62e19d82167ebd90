package agentlogs

import (
	"context"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/internal/stall"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

const (
	handshakeWait = 5 * time.Second
	maxMessage    = 4 << 20
)

// feedCodex listens to Codex's daemon. It subscribes to no thread and answers
// nothing, so it is never a party to an approval.
func feedCodex(ctx context.Context, home string, tell func(string, resolve.OwnStatus)) error {
	return talkToCodex(ctx, home, func(_ *websocket.Conn, message gjson.Result) error {
		if codexIsReady(message) {
			tell("", resolve.OwnStatus{})
		} else if thread, current, ok := CodexStatus(message, time.Now()); ok {
			tell(thread, current)
		}
		return nil
	})
}

// codexIsReady recognises the reply to the handshake.
func codexIsReady(message gjson.Result) bool {
	return message.Get("id").Int() == 1 && message.Get("result").Exists()
}

// talkToCodex passes each of the daemon's messages to hear, until either fails.
func talkToCodex(ctx context.Context, home string, hear func(conn *websocket.Conn, message gjson.Result) error) error {
	// The link's own path can be too long for a socket address.
	socket, err := filepath.EvalSymlinks(stall.Reach(filepath.Join(home, "app-server-control", "app-server-control.sock")))
	if err != nil {
		return err
	}
	transport := &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}}
	defer transport.CloseIdleConnections()
	conn, _, err := websocket.Dial(ctx, "ws://localhost/", //nolint:bodyclose // Dial closes it
		&websocket.DialOptions{HTTPClient: &http.Client{Transport: transport, Timeout: handshakeWait}})
	if err != nil {
		return err
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(maxMessage)
	err = conn.Write(ctx, websocket.MessageText,
		[]byte(`{"id":1,"method":"initialize","params":{"clientInfo":{"name":"agentlight","version":"1"}}}`))
	for err == nil {
		var data []byte
		_, data, err = conn.Read(ctx)
		if err != nil {
			break
		}
		message := gjson.ParseBytes(data)
		if codexIsReady(message) {
			err = conn.Write(ctx, websocket.MessageText, []byte(`{"method":"initialized"}`))
		}
		if err == nil {
			err = hear(conn, message)
		}
	}
	return err
}

// CodexStatus decodes a thread's new status from one of the daemon's messages.
func CodexStatus(message gjson.Result, now time.Time) (thread string, current resolve.OwnStatus, ok bool) {
	if message.Get("method").Str != "thread/status/changed" {
		return "", resolve.OwnStatus{}, false
	}
	current.Since = hooks.MillisOf(now).Time()
	if emitted := hooks.Millis(message.Get("emittedAtMs").Int()).Time(); !emitted.IsZero() {
		current.Since = emitted
	}
	switch flags := message.Get("params.status.activeFlags"); message.Get("params.status.type").Str {
	case "idle":
		current.State = status.Idle
	case "systemError":
		current.State = status.Error
	case "active":
		switch {
		case strings.Contains(flags.Raw, `"waitingOnApproval"`):
			current.State, current.Kind = status.AwaitingInput, status.Permission
		case strings.Contains(flags.Raw, `"waitingOnUserInput"`):
			current.State, current.Kind = status.AwaitingInput, status.Question
		case len(flags.Array()) == 0: // a flag that we do not know may be a wait
			current.State = status.Thinking
		}
	}
	thread = strings.Clone(message.Get("params.threadId").Str)
	return thread, current, thread != ""
}
