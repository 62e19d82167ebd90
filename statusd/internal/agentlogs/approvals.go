package agentlogs

import (
	"maps"
	"slices"
	"strings"
	"time"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// fastestAnswer keeps a parallel call that needed no approval, and starts along
// with the dialog, from passing for an answer.
const fastestAnswer = 350 * time.Millisecond

// approvals notices that a command was approved by the process that then runs it.
type approvals struct {
	logged   map[string]resolve.Answer // the requests whose results are in the agent's log
	commands []approvedCommand         // as they were found
}

// approvedCommand is a process that shows one request to have been approved. Which one is a
// guess while several are open, since their hooks need not come in the order of their dialogs.
type approvedCommand struct {
	process proc.ID
	started time.Time
	fits    []string // the ids of those requests, oldest first; none once its own has ended
}

// child is a process that may run an approved command.
type child struct {
	getenv func(string) string
	// blind is set if the system hides its environment, so that no variable proves anything.
	blind bool
	args  string
}

// look adds to seen the requests for shellTool whose command has started
// below runner. runs tells a tool's process for that request from any other child.
func (a *approvals) look(table proc.Table, r hooks.Record, runner proc.ID, shellTool string,
	runs func(q hooks.Request, c child) bool, seen *Summary,
) {
	a.dropEnded(table, r)
	unended := slices.DeleteFunc(slices.Clone(r.Requests), func(q hooks.Request) bool {
		_, logged := a.logged[q.ID]
		return logged || q.Tool != shellTool || seen.End.At.After(q.At.Time()) || runner.PID == 0 // that is in another pid namespace
	})
	guesses := a.guesses()
	isOpen := func(q hooks.Request) bool { return guesses[q.ID] == nil }
	tooSoon := false // a command began so soon after its dialog that it may have needed no approval
	if slices.ContainsFunc(unended, isOpen) {
		for _, p := range table.Children(runner.PID) {
			found, answersOne := approvedCommand{process: p.ID, started: table.StartedAt(p.ID)}, false
			for _, q := range unended {
				after := found.started.Sub(q.At.Time())
				if after <= 0 {
					continue
				} else if c, known := describe(table, p.PID, runner.PID); !known || !runs(q, c) {
					continue
				}
				if after > fastestAnswer {
					found.fits, answersOne = append(found.fits, q.ID), answersOne || isOpen(q)
				} else {
					tooSoon = tooSoon || isOpen(q)
				}
			}
			if answersOne && !a.knows(found.started) {
				a.commands = append(a.commands, found)
				guesses = a.guesses()
			}
		}
	}
	seen.Settled = map[string]resolve.Answer{}
	for id, command := range guesses {
		seen.Settled[id] = resolve.Answer{At: command.started, Source: status.FromProcess}
	}
	maps.Copy(seen.Settled, a.logged)
	open := slices.DeleteFunc(unended, func(q hooks.Request) bool { return !isOpen(q) })
	seen.Poll = len(open) > 0
	seen.SeesAnswers = !tooSoon && len(open) > 0 && len(open)+len(seen.Settled) == len(r.Requests)
}

// guesses gives each command the oldest request that it fits and that no earlier one has.
func (a *approvals) guesses() map[string]*approvedCommand {
	byRequest := map[string]*approvedCommand{}
	for i, command := range a.commands {
		if at := slices.IndexFunc(command.fits, func(id string) bool { return byRequest[id] == nil }); at >= 0 {
			byRequest[command.fits[at]] = &a.commands[i]
		}
	}
	return byRequest
}

// dropEnded has each request that is known to have ended take its command along. That is one whose
// process has ended too, if any fits, so that a request for which it was wrongly guessed is open again.
func (a *approvals) dropEnded(table proc.Table, r hooks.Record) {
	listed := func(id string) bool {
		return slices.ContainsFunc(r.Requests, func(q hooks.Request) bool { return q.ID == id })
	}
	maps.DeleteFunc(a.logged, func(id string, _ resolve.Answer) bool { return !listed(id) })
	var ended []string
	for _, command := range a.commands {
		for _, id := range command.fits {
			if _, logged := a.logged[id]; (logged || !listed(id)) && !slices.Contains(ended, id) {
				ended = append(ended, id)
			}
		}
	}
	for _, id := range ended {
		its := a.guesses()[id]
		if at := slices.IndexFunc(a.commands, func(c approvedCommand) bool {
			return slices.Contains(c.fits, id) && !proc.AliveIn(table, c.process)
		}); at >= 0 {
			its = &a.commands[at]
		}
		if its != nil {
			its.fits = nil
		}
		for i, command := range a.commands {
			a.commands[i].fits = slices.DeleteFunc(command.fits, func(other string) bool { return other == id })
		}
	}
	// One that still runs is kept, or it would be found again and answer another request.
	a.commands = slices.DeleteFunc(a.commands, func(c approvedCommand) bool { return len(c.fits) == 0 && !proc.AliveIn(table, c.process) })
}

// describe reports false for a child that is still a copy of its runner, or has ended. It
// then lacks its own variables, so that a hook would pass for a command.
func describe(table proc.Table, pid, runner int) (child, bool) {
	args := table.Args(pid)
	getenv, told := proc.Inherited(table, pid)
	runs := len(args) > 0 && !slices.Equal(args, table.Args(runner)) && len(table.Args(pid)) > 0
	return child{getenv: getenv, blind: !told, args: strings.Join(args, " ")}, runs
}

// noteResult takes note of a request whose result is in the agent's log.
func (a *approvals) noteResult(id string, at time.Time) {
	if a.logged == nil {
		a.logged = map[string]resolve.Answer{}
	}
	if _, known := a.logged[id]; !known {
		a.logged[id] = resolve.Answer{At: at, Source: status.FromSide}
	}
}

// knows reports whether the child with this start has answered a request already.
func (a *approvals) knows(started time.Time) bool {
	return slices.ContainsFunc(a.commands, func(c approvedCommand) bool { return c.started.Sub(started).Abs() < 5*time.Millisecond })
}
