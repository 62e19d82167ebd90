//go:build unix

package statusd

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"

	"agentlight/hooks"
	"agentlight/internal/config"
	"agentlight/internal/proc"
	"agentlight/internal/status"
)

func TestCodexDaemonsWordSettlesARequestAndEndsWithTheConnection(t *testing.T) { hearCodex(t, false) }

func TestCodexDaemonIsHeardOnlyWhileAnswersAreOn(t *testing.T) { hearCodex(t, true) }

func hearCodex(t *testing.T, switchOff bool) {
	home, err := os.MkdirTemp("", "cx") // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(home) }()
	_ = os.Mkdir(filepath.Join(home, "app-server-control"), 0o700)
	listener, err := net.Listen("unix", filepath.Join(home, "app-server-control", "app-server-control.sock"))
	if err != nil {
		t.Fatal(err)
	}
	statuses := make(chan string)
	var connections atomic.Int32
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		connections.Add(1)
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		ctx := context.Background()
		_, _, _ = conn.Read(ctx)
		_ = conn.Write(ctx, websocket.MessageText, []byte(`{"id":1,"result":{}}`))
		if _, said, _ := conn.Read(ctx); string(said) != `{"method":"initialized"}` {
			return
		}
		for s := range statuses {
			_ = conn.Write(ctx, websocket.MessageText, []byte(`{"method":"thread/status/changed","params":{"threadId":"s","status":`+s+`}}`))
		}
	})}
	go func() { _ = server.Serve(listener) }()
	defer func() { _ = server.Close() }()

	s := serve(t, scratchStore(t), followFeeds)
	self, asked := proc.Self(), time.Now().Add(-time.Minute).UnixMilli()
	process := fmt.Sprintf(`{"pid":%d,"start":%d}`, self.PID, self.Start)
	record := fmt.Sprintf(`{"version":1,"agent":"codex","session":"s","home":%q,"process":%s,"runner":%[2]s,"started":%d,"updated":%[3]d,`+
		`"turn":{"active":%[3]d},"requests":[{"id":"q","at":%[3]d,"kind":"permission"}]}`, home, process, asked)
	if err := os.WriteFile(hooks.NewStore(s.dirs).Path(status.ID("codex", "s")), []byte(record), 0o600); err != nil {
		t.Fatal(err)
	}
	s.awaitCounts(status.Counts{Waiting: 1})
	if time.Sleep(300 * time.Millisecond); connections.Load() > 0 {
		t.Error("it connected with answers off, which changes what Codex sends")
	}
	answers := func(value string) {
		if err := config.Set(s.dirs, config.AnswersKey, value); err != nil {
			t.Fatal(err)
		}
	}
	answers("true")
	statuses <- `{"type":"active","activeFlags":[]}`
	s.awaitCounts(status.Counts{Working: 1})
	if fresh, _ := s.Snapshot(); fresh.Light != status.Working || fresh.Sessions[0].Source != status.FromSocket {
		t.Errorf("a fresh look gives %+v", fresh)
	}
	if switchOff {
		defer close(statuses)
		answers("false")
	} else {
		close(statuses)
	}
	s.await("the evidence to go", func() bool { files, _ := os.ReadDir(s.dirs.Evidence()); return len(files) == 0 })
}
