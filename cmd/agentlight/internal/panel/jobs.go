package panel

import (
	"context"
	"time"

	"agentlight/internal/status"

	tea "charm.land/bubbletea/v2"
)

const (
	jobTimeout = 30 * time.Second
	maxJobs    = 16
)

// job is something that the user asked for. Jobs run one at a time and in
// order, because ↓ then Enter is another answer than Enter then ↓.
type job struct {
	do   func(context.Context) error
	done string              // the notice on success
	then func(error) tea.Cmd // may be nil
}

type jobMsg struct{ err error }

func (m *model) start(j job) tea.Cmd {
	if len(m.jobs) >= maxJobs {
		return nil // a held key
	}
	m.jobs = append(m.jobs, j)
	if len(m.jobs) > 1 {
		return nil
	}
	return m.run(j)
}

func (m *model) run(j job) tea.Cmd {
	return func() tea.Msg {
		ctx, cancel := context.WithTimeout(m.ctx, jobTimeout)
		defer cancel()
		return jobMsg{j.do(ctx)}
	}
}

func (m *model) finish(msg jobMsg) tea.Cmd {
	finished := m.jobs[:1]
	if msg.err != nil {
		m.fail(msg.err)
		finished = m.jobs // the later ones counted on this one
	} else if done := finished[0].done; done != "" {
		m.say(done)
	}
	m.jobs = m.jobs[len(finished):]
	m.readAgain()
	var cmds []tea.Cmd
	for _, j := range finished {
		if j.then != nil {
			cmds = append(cmds, j.then(msg.err))
		}
	}
	if len(m.jobs) > 0 {
		cmds = append(cmds, m.run(m.jobs[0]))
	}
	return tea.Batch(cmds...)
}

// do returns the job that has the Service carry out an action.
func (m *model) do(a status.Action, done string) job {
	return job{do: func(ctx context.Context) error { return m.store.Do(ctx, a) }, done: done}
}

// jump runs a job that moves the focus.
func (m *model) jump(do func(context.Context) error) tea.Cmd {
	return m.start(job{do: do, then: func(err error) tea.Cmd {
		if err == nil && m.popup {
			return tea.Quit
		}
		return nil
	}})
}
