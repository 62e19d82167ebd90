package logins

import (
	"net"
	"net/netip"
	"os"
	"runtime"
	"strings"
	"testing"

	"agentlight/internal/proc"
	"agentlight/internal/status"
)

func TestOnlyAnSSHForAPersonHasAHost(t *testing.T) {
	for line, want := range map[string]string{
		"ssh box": "box", "ssh -p 22 -oUser=dev -Ai key dev@Box": "dev@Box", "ssh -l dev box": "dev@box", "ssh box -t tmux attach": "box", "ssh -tt -- ssh://dev@box:2222 top": "ssh://dev@box:2222",
		"ssh -L 80:other:80 -J gate box": "box", "ssh box git-upload-pack api": "", "ssh -N box": "", "ssh -W box:22 gate": "",
		"ssh -T -a -x -o BatchMode=yes -- box agentlight link": "", "ssh -p": "", "ssh -": "",
	} {
		if got := destinationIn(strings.Fields(line)); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestMatchFollowsTheConnectionAndNeverGuesses(t *testing.T) {
	ssh := func(pid int, host, local string) Client {
		from, _ := netip.ParseAddrPort(local)
		return Client{proc.ID{PID: pid}, host, from, netip.MustParseAddrPort("10.0.0.9:22")}
	}
	from := func(ends ...string) *status.Whereabouts {
		where := &status.Whereabouts{Multiplexer: "tmux", Server: "/tmp/tmux-1/default", Pane: "%3"}
		for _, end := range ends {
			where.Logins = append(where.Logins, status.Login{TTY: end, Client: end, Server: "10.0.0.9:22", Stranger: strings.HasPrefix(end, "9.")})
		}
		return where
	}
	first, second := ssh(1, "box", "10.0.0.1:501"), ssh(2, "box", "10.0.0.1:502")
	for name, c := range map[string]struct {
		clients []Client
		where   *status.Whereabouts
		pid     int
		refusal string
	}{
		"by its connection":              {[]Client{first, second}, from("10.0.0.1:502"), 2, ""},
		"through a router":               {[]Client{first, second}, from("8.8.8.8:502"), 2, ""},
		"under another name":             {[]Client{first, ssh(3, "alias", "10.0.0.1:503")}, from("10.0.0.1:503"), 3, ""},
		"the only one":                   {[]Client{first, ssh(3, "other", "10.0.0.1:503")}, from("8.8.8.8:503"), 1, ""},
		"a host that does not tell":      {[]Client{first}, nil, 1, ""},
		"two that cannot be told":        {[]Client{first, second}, from("8.8.8.8:700"), 0, "does not guess"},
		"two that share a master":        {[]Client{first, ssh(2, "box", "")}, from("10.0.0.1:501"), 0, "does not guess"},
		"somebody else is attached":      {[]Client{first}, from("9.9.9.9:501"), 0, "ssh -t box tmux -S /tmp/tmux-1/default attach -t %3"},
		"a dead login is still attached": {[]Client{first}, from("10.0.0.1:400"), 0, "ssh -t box tmux"},
		"nobody is attached":             {[]Client{first}, from(), 0, "ssh -t box tmux"},
		"a socket that is a shell line":  {nil, &status.Whereabouts{Multiplexer: "tmux", Server: "a; rm b", Pane: "%3"}, 0, "open it with: ssh box"},
	} {
		client, _, err := Match("box", c.clients, c.where)
		if client.Process.PID != c.pid || (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s: got %d, %v", name, client.Process.PID, err)
		}
	}
}

func TestAProcesssConnectionIsFound(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0") // it accepts nothing, so only the caller's end has a descriptor
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	conn, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if runtime.GOOS == "windows" {
		t.Skip("Windows lists both ends as this process's")
	}
	if local, peer := connectionOf(os.Getpid()); local.String() != conn.LocalAddr().String() || peer.String() != listener.Addr().String() {
		t.Errorf("got %v to %v for %v", local, peer, conn.LocalAddr())
	}
}
