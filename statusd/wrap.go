package statusd

import (
	"agentlight/internal/wrapper"
	"agentlight/statusd/internal/screenwatch"
)

// Wrap runs a command on a terminal of its own, and keeps what that shows as
// evidence until the command ends. agent names the command's agent, if its
// process does not give it away. With no terminal, the command just runs.
func (s *Store) Wrap(command wrapper.Command, agent string) (wrapper.Exit, error) {
	if !wrapper.Available() {
		return wrapper.Plain(command)
	}
	session := screenwatch.NewWrapped(s.dirs, agent)
	defer session.Close()
	command.Env = append(command.Env, session.Env())
	return wrapper.Run(command, session)
}
