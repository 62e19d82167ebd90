package peer

import (
	"net"
	"os"
	"path/filepath"
	"testing"
)

func TestEachEndOfASocketNamesTheOther(t *testing.T) {
	folder, err := os.MkdirTemp("", "p") // t.TempDir is too long for a socket on macOS
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	listener, err := net.Listen("unix", filepath.Join(folder, "s"))
	if err != nil {
		t.Skip("this system has no Unix sockets:", err)
	}
	defer func() { _ = listener.Close() }()
	client, err := net.Dial("unix", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = client.Close() }()
	server, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = server.Close() }()
	pipe, _ := net.Pipe()
	if Of(client) != os.Getpid() || Of(server) != os.Getpid() || Of(pipe) != 0 {
		t.Errorf("process %d is named %d and %d, and a pipe's end %d", os.Getpid(), Of(client), Of(server), Of(pipe))
	}
}
