package sessions

import (
	"errors"
	"strconv"
	"time"

	"agentlight/internal/proc"
	"agentlight/internal/stall"
)

// The table itself reads only the state folder. Every other read may block for good, so it runs
// on another goroutine. Nearly all return at once and are waited for; any other is taken
// up when it returns.

const (
	// patience is how long one Settle waits in all for reads that take longer than quickRead.
	patience  = 20 * time.Millisecond
	quickRead = time.Millisecond
)

// slowRead is a read that is made again and again, one at a time.
type slowRead[T any] struct {
	wanted bool // what it reads may have changed since it last began
	path   string
	call   *stall.Call // nil unless it is under way
	result *T
}

// advance begins the read if it is wanted, and returns the newest result that has come, if any has.
// Otherwise a later Settle calls news.
func (r *slowRead[T]) advance(t *Table, path string, read func() T, news func()) (result T, ok bool) {
	if r.call != nil && r.call.Done() {
		result, ok, r.call = *r.result, true, nil
	}
	if r.call != nil || !r.wanted {
		return result, ok
	}
	r.wanted = false
	if t.Reads == nil {
		return read(), true
	}
	began, fresh := time.Now(), new(T)
	call := t.Reads.Start(path, func() { *fresh = read() }, news)
	done := t.patience > 0 && call.Wait(t.patience+quickRead)
	t.patience -= max(time.Since(began)-quickRead, 0)
	if done {
		call.Abandon() // it needs no news
		return *fresh, true
	}
	r.path, r.call, r.result = path, call, fresh
	return result, ok
}

// abandon forgets a read that is under way. The next advance begins a new one.
func (r *slowRead[T]) abandon() {
	r.call.Abandon()
	*r = slowRead[T]{wanted: true}
}

func (r *slowRead[T]) stalled() bool { return r.call != nil && r.call.Stalled() }

// expected is true while a result should come soon.
func (r *slowRead[T]) expected() bool { return r.call != nil && !r.call.Stalled() }

// awaitsReads is true if the entry should keep its row as it is for now: with a new record
// and old logs it could flash a wrong light. No row waits for much longer than stall.Limit.
func (e *entry) awaitsReads(now time.Time) bool {
	if !e.logsRead.expected() && (e.repositoryKnown || !e.repositoryRead.expected()) {
		e.awaitingSince = time.Time{}
		return false
	}
	if e.awaitingSince.IsZero() {
		e.awaitingSince = now
	}
	return now.Sub(e.awaitingSince) < stall.Limit
}

// newsFor returns the function that has an entry resolved with what has been read for it, without reading anew.
func (t *Table) newsFor(e *entry) func() { return func() { t.answered[e] = true } }

// patientProcesses is a process table that gives up on a process whose files block. They do while
// it pages in from a stalled mount, or starts a program with a file open there.
type patientProcesses struct {
	proc.Table
	reads   *stall.Group
	resumed func() // is delivered when such a process answers again
}

// oneProcess is the limit for reading one process. A list of them may take longer.
const oneProcess = 250 * time.Millisecond

// ask returns the zero T and false if the process does not answer.
func ask[T any](p patientProcesses, limit time.Duration, what string, pid int, read func() T) (T, bool) {
	name := what + " of process " + strconv.Itoa(pid)
	result, err := stall.Within(limit, name, func() (T, error) { return read(), nil })
	if err != nil {
		p.reads.Follow(name, p.resumed)
	}
	return result, err == nil
}

var errNoAnswer = errors.New("the process does not answer")

func (p patientProcesses) Stat(pid int) (proc.Info, error) {
	result, ok := ask(p, oneProcess, "the state", pid, func() (r statResult) { r.info, r.err = p.Table.Stat(pid); return r })
	if !ok {
		return proc.Info{}, errNoAnswer
	}
	return result.info, result.err
}

// statAll describes many processes in one read, which spares a goroutine for each. It
// returns nothing if one of them does not answer; they can then be asked one by one.
func statAll(table proc.Table, pids []int) []statResult {
	if patient, ok := table.(patientProcesses); ok {
		results, _ := stall.Within(oneProcess, "the processes from "+strconv.Itoa(pids[0]), func() ([]statResult, error) {
			return statAll(patient.Table, pids), nil
		})
		return results
	}
	results := make([]statResult, len(pids))
	for i, pid := range pids {
		if pid != 0 {
			results[i].info, results[i].err = table.Stat(pid)
		}
	}
	return results
}

func (p patientProcesses) All() []proc.Info {
	all, _ := ask(p, stall.Limit, "a descendant", 1, p.Table.All)
	return all
}

func (p patientProcesses) Children(pid int) []proc.Info {
	children, _ := ask(p, stall.Limit, "a child", pid, func() []proc.Info { return p.Table.Children(pid) })
	return children
}

func (p patientProcesses) Descendants(pid int) []proc.Info {
	below, _ := ask(p, stall.Limit, "a descendant", pid, func() []proc.Info { return p.Table.Descendants(pid) })
	return below
}

func (p patientProcesses) Args(pid int) []string {
	args, _ := ask(p, oneProcess, "the memory", pid, func() []string { return p.Table.Args(pid) })
	return args
}

func (p patientProcesses) EnvHidden(pid int) bool {
	hidden, _ := ask(p, oneProcess, "the memory", pid, func() bool { return p.Table.EnvHidden(pid) })
	return hidden
}

func (p patientProcesses) Getenv(pid int) func(string) string {
	if getenv, ok := ask(p, oneProcess, "the memory", pid, func() func(string) string { return p.Table.Getenv(pid) }); ok {
		return getenv
	}
	return func(string) string { return "" }
}
