package screenwatch

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"agentlight/internal/status"
	"agentlight/internal/vt"
)

const (
	// longCommand is how long a shell command must run for its end to be news.
	longCommand = 15 * time.Second
	// attended is how recent a key, or a full screen, shows that the user ended
	// the command and knows: q in a pager, :wq, exit in a REPL or over ssh.
	attended = 2 * time.Second
)

// byUser holds the exit codes of Ctrl+C, Ctrl+\ and a suspension, on Linux,
// macOS and Windows. Nushell gives a signal as its negative.
var byUser = []int{130, 131, 145, 146, 147, 148, -2, -3, -1073741510}

// command is the shell command that runs now, between the marks C and D.
type command struct {
	started time.Time // zero at the prompt
	name    string
	hasRow  bool // it is an agent or another wrapper, which reports for itself

	lastKey     time.Time
	interrupted bool      // the last key was Ctrl+C; programs that catch it exit as they like
	fullScreen  time.Time // when the alternate screen was last left
}

// ending is how a long command ended. It has no state if there is nothing to tell.
type ending struct {
	phase
	name string
}

// typed notes only the time of a key, and whether it was Ctrl+C.
func (c *command) typed(input []byte, now time.Time) {
	if len(input) == 0 || isTerminalReply(input) {
		return
	}
	c.lastKey, c.interrupted = now, input[len(input)-1] == 0x03
}

// isTerminalReply tells focus reports and answers to queries from keys. A key
// that it takes for one, such as an arrow, ends no program.
func isTerminalReply(input []byte) bool {
	return len(input) > 2 && input[0] == 0x1b && bytes.IndexByte([]byte("u~_"), input[len(input)-1]) < 0
}

func (c *command) end(code int, now time.Time) ending {
	ran := now.Sub(c.started)
	if c.started.IsZero() || ran < longCommand || c.hasRow || c.interrupted || slices.Contains(byUser, code) ||
		now.Sub(c.lastKey) < attended || now.Sub(c.fullScreen) < attended {
		return ending{}
	}
	e := ending{phase{state: status.Done, since: now, ran: seconds(ran)}, cmp.Or(c.name, "command")}
	if code != 0 {
		e.state = status.Error
	}
	return e
}

// mark follows the shell. It is called with s.mu held.
func (s *Wrapped) mark(m vt.Mark, now time.Time) {
	switch {
	case m.Kind == vt.PromptStart:
		s.program.prompt(now)
	case m.Kind == vt.CommandStart:
		s.program.forget()
		s.command, s.ending = command{started: now}, ending{}
		// The name is taken from the process, so that no command line is ever seen.
		s.naming.Reset(longCommand * 9 / 10)
	// Another integration may write a bare D beside ours.
	case m.Kind == vt.CommandEnd && m.Code != vt.NoCode && !s.command.started.IsZero():
		s.naming.Stop()
		s.command, s.ending = command{}, s.command.end(m.Code, now)
	}
}

// nameCommand looks at what runs, shortly before the command counts as long.
func (s *Wrapped) nameCommand() {
	s.mu.Lock()
	started := s.command.started
	s.mu.Unlock()
	j := s.findJob(s.terminal.Foreground())
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.command.started.Equal(started) {
		s.command.name, s.command.hasRow = j.name(), j.agent != nil || j.wrapped
	}
}
