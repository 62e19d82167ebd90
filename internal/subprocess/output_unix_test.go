//go:build unix

package subprocess

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestProgramsAreBounded(t *testing.T) {
	for want, p := range map[string]Program{
		"sh did not answer":      {Name: "sh", Args: []string{"-c", "exec sleep 600"}, Limit: time.Millisecond},
		"more than 4 MiB":        {Name: "cat", Args: []string{"/dev/zero"}, Limit: time.Minute},
		"sh: no [31mserver":      {Name: "sh", Args: []string{"-c", `printf 'no \033[31mserver\n' >&2; exit 1`}, Limit: time.Minute},
		"command is not on PATH": {Name: "agentlight-no-such-program"},
	} {
		if _, err := p.Output(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAProgramOffPathIsFoundInDirs(t *testing.T) {
	t.Setenv("PATH", "")
	p := Program{
		Name: "sh", Args: []string{"-c", `read line; echo "$line $WORD"`}, Input: "a\n", Env: []string{"WORD=b"},
		Dirs: []string{"/missing", "/bin"}, Limit: time.Minute,
	}
	if got, err := p.Output(t.Context()); got != "a b\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSocketsAreBounded(t *testing.T) {
	dir, _ := os.MkdirTemp("", "ask")
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "s")
	listener, err := net.Listen("unix", path)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			_, _ = conn.Write(make([]byte, MaxAnswer+1))
			_, _ = io.Copy(io.Discard, conn)
		}
	}()
	if _, err := AskSocket(t.Context(), path, []byte("?"), io.ReadAll); !errors.Is(err, errTooLarge) {
		t.Errorf("a flood gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = AskSocket(ctx, path, []byte("?"), func(r io.Reader) ([]byte, error) { cancel(); return io.ReadAll(r) })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("silence gave %v", err)
	}
}
