package statusd

import (
	"context"
	"slices"
	"time"

	"agentlight/internal/pane"
	"agentlight/internal/paths"
	"agentlight/internal/peer"
	"agentlight/internal/status"
	"agentlight/internal/wrapper"
	"agentlight/statusd/internal/gate"
	"agentlight/statusd/internal/link"
	"agentlight/statusd/internal/screenwatch"
)

// Wrap runs a command on a terminal of its own, and keeps what that shows as
// evidence until the command ends. agent names the command's agent, if its
// process does not give it away. With no terminal, the command just runs.
func Wrap(dirs paths.Dirs, command wrapper.Command, agent string) (wrapper.Exit, error) {
	if !wrapper.Available() {
		return wrapper.Plain(command)
	}
	session := screenwatch.NewWrapped(dirs, agent, newCore(Open(dirs)).rightsAtWrapper)
	defer session.Close()
	command.Env = append(command.Env, session.Env())
	return wrapper.Run(command, session)
}

// rightsAtWrapper asks the gate what a process may do on the socket of the wrapper that this process is.
// dialogShows tells whether the wrapped terminal shows a dialog of the named agent's.
func (c *core) rightsAtWrapper(pid int, socket string, dialogShows func(agent string) bool) wrapper.Rights {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if pid != 0 && pid == c.daemonPID(ctx) { // its own callers have passed the gate
		return wrapper.Rights{Read: true, Type: true}
	}
	who, on := c.asProcess(pid).identify(ctx, true), c.switches()
	key := gate.PressKey
	if len(who.Sessions) > 0 {
		snapshot, _ := c.store.Snapshot()
		if slices.ContainsFunc(snapshot.Sessions, func(row status.Session) bool {
			here := row.Pane[pane.WrapperSocket] == socket
			return here && slices.Contains(who.Sessions, row.ID) && (row.State == status.AwaitingInput || dialogShows(row.Agent))
		}) {
			key = gate.PressKeyInOwnDialog
		}
	}
	return wrapper.Rights{Read: gate.Check(who.Caller, gate.ReadCard, on) == nil, Type: gate.Check(who.Caller, key, on) == nil}
}

// daemonPID is that of the process which listens on the daemon's socket, or 0.
func (c *core) daemonPID(ctx context.Context) int {
	conn, err := link.Dial(ctx, c.store.dirs.DaemonSocket())
	if err != nil {
		return 0
	}
	defer func() { _ = conn.Close() }()
	return peer.Of(conn)
}
