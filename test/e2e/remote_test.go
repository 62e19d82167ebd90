//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"agentlight/internal/status"
	"agentlight/test/rig"
)

// remoteLink is the network between two machines: a relay on loopback that can fail.
type remoteLink struct {
	sync.Mutex
	down, frozen bool
	open         []net.Conn
	cutIf        func() bool
}

func (l *remoteLink) serve(listener net.Listener, sshd string) {
	for {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		far, err := net.Dial("tcp", sshd)
		l.Lock()
		if l.open = append(l.open, near); err != nil || l.down {
			near.Close()
		} else {
			go l.carry(near, far)
			go l.carry(far, near)
		}
		if err == nil {
			l.open = append(l.open, far)
		}
		l.Unlock()
	}
}

func (l *remoteLink) carry(from io.Reader, to net.Conn) {
	defer to.Close()
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		l.Lock()
		frozen, cutIf := l.frozen, l.cutIf
		l.Unlock()
		if cutIf != nil && cutIf() {
			l.cutOnce(nil)
			l.set(true, false)
		} else if !frozen {
			_, _ = to.Write(buffer[:n])
		}
	}
}

// cutOnce kills the connections at the first packet that comes when the condition holds.
func (l *remoteLink) cutOnce(condition func() bool) {
	l.Lock()
	defer l.Unlock()
	l.cutIf = condition
}

// set kills the connections if down, and swallows their packets if frozen.
func (l *remoteLink) set(down, frozen bool) {
	l.Lock()
	defer l.Unlock()
	if l.down, l.frozen = down, frozen; down {
		for _, conn := range l.open {
			conn.Close()
		}
	}
}

// remoteHost starts a real sshd for the world there, which here knows as "box".
func remoteHost(t *testing.T, here, there *rig.World, path string) *remoteLink {
	rig.Need(t, "ssh", "sshd", "ssh-keygen")
	for _, key := range []string{here.Path("key"), there.Path("host-key")} {
		here.Run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
	}
	relay, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { relay.Close() })
	address := fmt.Sprint("127.0.0.1:", there.FreePort())
	config := there.WriteFile("sshd_config", fmt.Sprintf(
		"ListenAddress %s\nHostKey %s\nAuthorizedKeysFile %s\nPidFile none\nStrictModes no\nUsePAM no\nPermitUserRC no\n"+
			"AuthenticationMethods publickey\nSetEnv HOME=%s ZDOTDIR=%[4]s XDG_CONFIG_HOME=%s XDG_STATE_HOME=%s PATH=%s TMUX_TMPDIR=%s\n"+
			"ForceCommand cd \"$HOME\" && eval \"$SSH_ORIGINAL_COMMAND\"\n", // sshd starts in the account's own home
		address, there.Path("host-key"), here.Path("key.pub"), there.Home, there.Dirs.Config+"/..", there.Dirs.State+"/..", path, there.Getenv("TMUX_TMPDIR")))
	sshd, _ := exec.LookPath("sshd")
	start := `exec "$0" -D -e -f "$1"`
	if os.Getuid() == 0 {
		// Only sshd sees these: the folder that it wants as root, and an account whose home is the world's.
		accounts := there.WriteFile("passwd", there.Run("awk", "-F:", "-vOFS=:", "-vhome="+there.Home, "$3 == 0 { $6 = home } 1", "/etc/passwd"))
		there.Start("unshare", "--mount", "sh", "-c", `mount -t tmpfs none /run && mkdir -m 755 /run/sshd && mount --bind "$2" /etc/passwd && `+start, sshd, config, accounts)
	} else {
		there.Start("sh", "-c", start, sshd, config)
	}
	there.Until("sshd listens", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	link := new(remoteLink)
	go link.serve(relay, address)
	t.Cleanup(func() { link.set(true, false) })

	// ssh finds its config through the account and not through HOME, so name the world's.
	ssh, _ := exec.LookPath("ssh")
	here.WriteFile("known_hosts", "box "+there.ReadFile("host-key.pub"))
	here.WriteFile("ssh_config", fmt.Sprintf(
		"Host stranger\nHostKeyAlias stranger\nHost *\nHostName 127.0.0.1\nPort %d\nHostKeyAlias box\nIdentityFile %s\nIdentitiesOnly yes\n"+
			"IdentityAgent none\nUserKnownHostsFile %s\nGlobalKnownHostsFile none\nRequestTTY force\nRemoteCommand tmux attach\n",
		relay.Addr().(*net.TCPAddr).Port, here.Path("key"), here.Path("known_hosts")))
	here.WriteFile("ssh-bin/ssh", fmt.Sprintf("#!/bin/sh\nexec %q -F %q \"$@\"\n", ssh, here.Path("ssh_config")))
	here.Setenv("PATH", here.Path("ssh-bin")+":"+here.Getenv("PATH"))
	if home := here.Run(here.Path("ssh-bin/ssh"), "-T", "-o", "RemoteCommand=none", "box", "echo ~ $PWD"); strings.TrimSpace(home) != there.Home+" "+there.Home {
		t.Fatalf("a login there has the home and folder %q", home)
	}
	return link
}

func remoteLost(w *rig.World) bool {
	s := w.Status()
	return len(s.Hosts) == 1 && s.Hosts[0].Problem != "" && len(s.Sessions) == 0 && s.Light == status.Off
}

func TestRemoteSessionIsFollowedAcrossAKilledConnection(t *testing.T) {
	t.Parallel()
	here, there := rig.New(t), rig.New(t)
	link := remoteHost(t, here, there, rig.Bin())
	agent := there.StandIn("api")
	agent.Send("UserPromptSubmit")
	here.Daemon()
	if out := here.Run("agentlight", "remote", "add", "box"); !strings.Contains(out, "Sessions there: 1") {
		t.Fatalf("remote add printed %q", out)
	}
	working := here.Reaches("api", status.Thinking)
	if working.Host != "box" || working.PID != 0 || working.ID == agent.ID {
		t.Errorf("the row is %+v", working)
	}

	link.set(true, false)
	here.Until("the host is lost", func() bool { return remoteLost(here) })
	agent.Send("PreToolUse", "PermissionRequest")
	link.set(false, false)
	if waiting := here.Reaches("api", status.AwaitingInput); waiting.ID != working.ID {
		t.Errorf("the id changed from %s to %s", working.ID, waiting.ID)
	}
	here.Until("the request is in the inbox", func() bool {
		return strings.Contains(here.Run("agentlight", "inbox", "--json"), `"host":"box"`)
	})

	link.set(false, true)
	here.Until("a link that died silently is noticed", func() bool { return remoteLost(here) })
}

func TestRemoteAddSaysWhatIsWrongAndNeverPrompts(t *testing.T) {
	t.Parallel()
	here, there := rig.New(t), rig.New(t)
	remoteHost(t, here, there, there.Path("empty"))
	terminal := here.Pane()
	terminal.Enter("agentlight remote add box")
	terminal.Await(`agentlight is not installed on box`)
	terminal.Enter("agentlight remote add stranger")
	terminal.Await(`its host key is unknown`)
	terminal.Enter("agentlight remote add box --path " + rig.Bin() + "/agentlight")
	terminal.Await(`It answers`)
}
