package wrapper

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"agentlight/internal/proc"
)

type fake struct {
	typed  chan []byte
	rights Rights
}

var (
	identity = Identity{Wrapper: proc.ID{PID: 10, Start: 1}, Child: proc.ID{PID: 11, Start: 2}}
	shown    = Screen{Text: "一\ntwo", Title: "a;b", Alternate: true, BracketedPaste: true, ApplicationCursor: true}
)

func (f fake) RightsOf(pid int) Rights {
	if pid != os.Getpid() {
		return Rights{}
	}
	return f.rights
}

func (fake) Identity() Identity { return identity }
func (fake) Screen() Screen     { return shown }
func (f fake) Type(data []byte, _ time.Time) error {
	if string(data) == "panic" {
		panic("a fault")
	}
	f.typed <- data
	return nil
}

func listen(t *testing.T) *Server {
	t.Helper()
	t.Setenv("XDG_RUNTIME_DIR", t.TempDir())
	s, err := Listen()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func serve(t *testing.T) (path string, typed chan []byte) {
	t.Helper()
	s, f := listen(t), fake{make(chan []byte, 1), Rights{Read: true, Type: true}}
	go s.Serve(f)
	return s.Path(), f.typed
}

func TestEachRequestGetsItsAnswer(t *testing.T) {
	path, typed := serve(t)
	if got, err := Who(t.Context(), path); got != identity || err != nil {
		t.Errorf("Who = %v, %v", got, err)
	}
	if got, err := ReadScreen(t.Context(), path); got != shown || err != nil {
		t.Errorf("Read = %v, %v", got, err)
	}
	data := bytes.Repeat([]byte("\x1b\xff\x00\r"), MaxWrite/4)
	if err := WriteKeys(t.Context(), path, data); err != nil || !bytes.Equal(<-typed, data) {
		t.Errorf("the largest write did not arrive whole: %v", err)
	}
	if err := WriteKeys(t.Context(), path, append(data, 'x')); !errors.Is(err, errTooMuch) {
		t.Errorf("one byte more: %v", err)
	}
}

func TestVersionOneStaysOnTheWire(t *testing.T) {
	path, typed := serve(t)
	for request, want := range map[string]string{
		`{"version":1,"ask":"who","new":1}`: `{"version":1,"identity":{"wrapper":{"pid":10,"start":1},"child":{"pid":11,"start":2}}}`,
		`{"version":1,"ask":"screen"}`: `{"version":1,"screen":{"text":"一\ntwo","title":"a;b","alternate":true,` +
			`"bracketed_paste":true,"application_cursor":true}}`,
		`{"version":1,"ask":"dance"}`:                                                `{"version":1,"error":"it does not know this request"}`,
		`{"version":2,"ask":"write","data":"eQ=="}`:                                  `{"version":1,"error":"it is older than this agentlight; start the program again"}`,
		`{"version":1,"ask":"write","data":"eQ==","expires":"2001-01-01T00:00:00Z"}`: `{"version":1,"error":"the request came too late"}`,
		strings.Repeat(" ", maxRequest):                                              `{"version":1,"error":"the message is larger than 512 KiB"}`,
	} {
		conn, err := net.Dial("unix", path)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(conn, request)
		got, _ := io.ReadAll(conn)
		_ = conn.Close()
		if string(got) != want+"\n" {
			t.Errorf("%.80s\n got %s\nwant %s", request, got, want)
		}
	}
	if len(typed) != 0 {
		t.Errorf("a refused request typed %q", <-typed)
	}
}

func TestPanicCostsOnlyItsRequest(t *testing.T) {
	path, _ := serve(t)
	for range maxClients + 1 {
		if err := WriteKeys(t.Context(), path, []byte("panic")); err == nil {
			t.Fatal("the failed write was reported as sent")
		}
	}
	if _, err := Who(t.Context(), path); err != nil {
		t.Error(err)
	}
}

func TestSilentWrapperIsGivenUp(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := Who(ctx, listen(t).Path()); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestFolderIsPrivateAndGoesWithTheServer(t *testing.T) {
	s := listen(t)
	folder := filepath.Dir(s.Path())
	if info, err := os.Stat(folder); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("folder: %v, %v", info, err)
	}
	_ = s.Close()
	if _, err := os.Stat(folder); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("after Close: %v", err)
	}
}

func TestFolderWithTooLongAPathIsPassedOver(t *testing.T) {
	long := filepath.Join(t.TempDir(), strings.Repeat("d", maxPath))
	if err := os.Mkdir(long, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("XDG_RUNTIME_DIR", long)
	t.Setenv("TMPDIR", long)
	s, err := Listen()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	if len(s.Path()) > maxPath {
		t.Errorf("the path is %s", s.Path())
	}
}

func FuzzRequest(f *testing.F) {
	f.Add([]byte(`{"version":1,"ask":"write","data":"eQ=="}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var req request
		if decode(bytes.NewReader(data), maxRequest, &req) != nil || string(req.Data) == "panic" {
			return
		}
		terminal := fake{make(chan []byte, 1), Rights{Read: true, Type: true}}
		err := answer(terminal, req, time.Now().Add(time.Hour), new(reply))
		if typed := len(terminal.typed) == 1; typed != (err == nil && req.Ask == askWrite) {
			t.Errorf("typed = %v for %+v, error %v", typed, req, err)
		}
	})
}

func TestTheServerHangsUpOnWhatACallerMayNotDo(t *testing.T) {
	for _, rights := range []Rights{{}, {Read: true}} {
		s, f := listen(t), fake{make(chan []byte, 1), rights}
		go s.Serve(f)
		_, unread := ReadScreen(t.Context(), s.Path())
		untyped := WriteKeys(t.Context(), s.Path(), []byte("y"))
		if rights.Read != (unread == nil) || untyped == nil || !strings.Contains(untyped.Error(), "hung up") || len(f.typed) > 0 {
			t.Errorf("with %+v, reading gives %v and typing %v", rights, unread, untyped)
		}
	}
}
