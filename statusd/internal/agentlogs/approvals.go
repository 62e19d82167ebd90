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
	settled map[string]resolve.Answer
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
	maps.DeleteFunc(a.settled, func(id string, _ resolve.Answer) bool {
		return !slices.ContainsFunc(r.Requests, func(q hooks.Request) bool { return q.ID == id })
	})
	open := slices.DeleteFunc(slices.Clone(r.Requests), func(q hooks.Request) bool {
		_, settled := a.settled[q.ID]
		return settled || q.Tool != shellTool || seen.End.At.After(q.At.Time())
	})
	if runner.PID == 0 { // in another pid namespace
		open = nil
	}
	tooSoon := false // a command began so soon after its dialog that it may have needed no approval
	if len(open) > 0 {
		// One child answers one request, the oldest that it fits: dialogs come in order.
		for _, p := range table.Children(runner.PID) {
			started := table.StartedAt(p.ID)
			i := slices.IndexFunc(open, func(q hooks.Request) bool {
				after := started.Sub(q.At.Time())
				if after <= 0 {
					return false
				}
				c, known := describe(table, p.PID, runner.PID)
				fits := known && runs(q, c)
				tooSoon = tooSoon || fits && after <= fastestAnswer
				return fits && after > fastestAnswer
			})
			if i >= 0 && !a.used(started) {
				a.settle(open[i].ID, resolve.Answer{At: started, Source: status.FromProcess})
				open = slices.Delete(open, i, i+1)
			}
		}
	}
	seen.Settled, seen.Poll = a.settled, len(open) > 0
	seen.SeesAnswers = !tooSoon && len(open) > 0 && len(open)+len(a.settled) == len(r.Requests)
}

// describe reports false for a child that is still a copy of its runner, or has ended. It
// then lacks its own variables, so that a hook would pass for a command.
func describe(table proc.Table, pid, runner int) (child, bool) {
	args := table.Args(pid)
	getenv, told := proc.Inherited(table, pid)
	runs := len(args) > 0 && !slices.Equal(args, table.Args(runner)) && len(table.Args(pid)) > 0
	return child{getenv: getenv, blind: !told, args: strings.Join(args, " ")}, runs
}

func (a *approvals) settle(id string, answer resolve.Answer) {
	if a.settled == nil {
		a.settled = map[string]resolve.Answer{}
	}
	if _, known := a.settled[id]; !known {
		a.settled[id] = answer
	}
}

// used reports whether the child with this start has answered a request already.
func (a *approvals) used(started time.Time) bool {
	for _, answer := range a.settled {
		if answer.At.Sub(started).Abs() < 5*time.Millisecond {
			return true
		}
	}
	return false
}
