//go:build unix

package statusd

import (
	"net"
	"strconv"
	"testing"

	"agentlight/internal/config"
	"agentlight/internal/files"
	"agentlight/internal/status"
	"agentlight/statusd/internal/gate"
)

func TestAStartingDaemonIsNotTakenForAnotherProgramOnThePagesPort(t *testing.T) {
	c := answeringCore(t)
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	for key, value := range map[string]string{config.WebKey: "true", "web.port": strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)} {
		if err := config.Set(c.store.dirs, key, value); err != nil {
			t.Fatal(err)
		}
	}
	apply := func() error { return c.as(gate.Script).Do(t.Context(), status.Action{Verb: status.DoApplyPage}) }
	if apply() == nil {
		t.Error("with no daemon, a port that is taken is no error")
	}
	release, err := files.Lock(c.store.daemonLock(), 0)
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	if err := apply(); err != nil {
		t.Errorf("with a daemon: %v", err)
	}
}
