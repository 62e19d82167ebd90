// Package stall keeps a path that does not answer from holding anything else up. A read of
// the user's or an agent's files can block for good: on a lost network mount, or behind
// macOS's privacy dialog. No such read can be called off, so it runs on a goroutine of its
// own, and the caller goes on without it. The blocked read itself tells when the path
// answers again, so nothing is polled.
package stall

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"agentlight/internal/advice"
	"agentlight/internal/paths"
)

// Limit is how long a read may take before it counts as stalled.
const Limit = time.Second

// The most reads that run at one time, and so the most goroutines that can be stuck. Others wait their turn.
const (
	maxPerPath  = 1
	maxPerMount = 8 // where a network mount is known as such
	maxInAll    = 256
)

// ErrStalled is in the error for each read that has not returned in time.
var ErrStalled = errors.New("does not answer")

// Do returns what read returns, unless that takes longer than Limit. It fails at once while an
// earlier read of the path is stalled. read may run on after Do has returned, so it must write
// to nothing that the caller uses.
func Do[T any](path string, read func() (T, error)) (T, error) { return Within(Limit, path, read) }

// Within is Do with another limit.
func Within[T any](limit time.Duration, path string, read func() (T, error)) (T, error) {
	var result, none T
	var err error
	c := start(&Call{path: path, read: func() { result, err = read() }}, limit)
	<-c.decided
	if c.Done() {
		return result, err
	}
	c.Abandon()
	return none, c.err()
}

// Same is files.Same, and false if either path does not answer within the limit.
func Same(limit time.Duration, a, b string) bool {
	stat := func(path string) fs.FileInfo {
		info, _ := Within(limit, path, func() (fs.FileInfo, error) { return os.Stat(path) })
		return info
	}
	first := stat(a)
	return first != nil && os.SameFile(first, stat(b))
}

// Call is one read. Until it is done, nothing else may touch what it writes to.
type Call struct {
	path    string
	read    func()
	lanes   []lane
	group   *Group // nil once abandoned
	news    func()
	timer   *time.Timer
	decided chan struct{} // closed once it is done or stalled

	running, done, stalled bool
	awaited                bool // Wait will tell the outcome, so it needs no news
}

// lane is reads that are likely to stall together, of which only so many may run at one time.
type lane struct {
	name  string
	width int
}

type load struct{ running, stalled int }

// Stuck threads burden the whole process, so there is one account of them. mu also guards every Call and Group.
var (
	mu    sync.Mutex
	loads = map[lane]load{}
	queue []*Call
)

func start(c *Call, limit time.Duration) *Call {
	c.lanes, c.decided = []lane{{c.path, maxPerPath}, {"", maxInAll}}, make(chan struct{})
	if mount := networkMountOf(c.path); mount != "" {
		c.lanes = append(c.lanes, lane{mount, maxPerMount})
	}
	mu.Lock()
	defer mu.Unlock()
	if c.group != nil {
		c.group.calls[c] = true
	}
	// The limit runs in two halves, so that a read gets its chance after this process was itself suspended.
	halfway := false
	c.timer = time.AfterFunc(limit/2, func() {
		mu.Lock()
		defer mu.Unlock()
		if !halfway && !c.done {
			halfway = true
			c.timer.Reset(limit / 2)
		} else {
			c.stall()
		}
	})
	if c.mayRun() {
		c.launch()
		return c
	}
	queue = append(queue, c)
	if slices.ContainsFunc(c.lanes, func(l lane) bool { return loads[l].stalled == l.width }) {
		c.stall()
	}
	return c
}

func (c *Call) mayRun() bool {
	return !slices.ContainsFunc(c.lanes, func(l lane) bool { return loads[l].running == l.width })
}

// account adds the call to the loads of its lanes if it runs, or with n = -1 takes it off.
func (c *Call) account(n int) {
	if !c.running {
		return
	}
	for _, l := range c.lanes {
		now := loads[l]
		now.running += n
		if c.stalled {
			now.stalled += n
		}
		loads[l] = now
		if now.running == 0 {
			delete(loads, l)
		}
	}
}

func (c *Call) launch() {
	c.running = true
	c.account(1)
	go func() {
		Reach(c.path)
		c.read()
		mu.Lock()
		defer mu.Unlock()
		c.account(-1)
		c.running, c.done = false, true
		c.timer.Stop()
		if !c.stalled {
			close(c.decided)
		}
		c.announce()
		queue = slices.DeleteFunc(queue, func(next *Call) bool {
			if next.mayRun() {
				next.launch()
			}
			return next.running
		})
	}()
}

func (c *Call) stall() {
	if c.done || c.stalled {
		return
	}
	c.timer.Stop()
	c.account(-1)
	c.stalled = true
	c.account(1)
	close(c.decided)
	c.announce()
}

// Wait waits at most the given time for the read, and not at all for a stalled one. It reports
// whether the read is done. The group need not have news of a read whose end Wait has seen.
func (c *Call) Wait(patience time.Duration) bool {
	mu.Lock()
	c.awaited = true
	mu.Unlock()
	timer := time.NewTimer(patience)
	defer timer.Stop()
	select {
	case <-c.decided:
	case <-timer.C:
	}
	mu.Lock()
	defer mu.Unlock()
	c.awaited = false
	return c.done
}

// Done reports whether the read has returned.
func (c *Call) Done() bool {
	mu.Lock()
	defer mu.Unlock()
	return c.done
}

// Stalled reports whether the read is overdue, and has still not returned.
func (c *Call) Stalled() bool {
	mu.Lock()
	defer mu.Unlock()
	return c.stalled && !c.done
}

// Abandon says that nobody needs the read any more: it brings no news, is no problem, and
// does not begin if it still waits its turn. A nil Call is abandoned already.
func (c *Call) Abandon() {
	if c == nil {
		return
	}
	mu.Lock()
	defer mu.Unlock()
	if c.group != nil {
		delete(c.group.calls, c)
		delete(c.group.news, c)
		c.group = nil
	}
	if !c.running && !c.done {
		c.timer.Stop()
		queue = slices.DeleteFunc(queue, func(waiting *Call) bool { return waiting == c })
	}
}

func (c *Call) err() error {
	return advice.With(stalledPath(c.path), "reconnect or unmount its file system, or answer the system's question about access to it")
}

// stalledPath stands in for fmt.Errorf, which would make the hook larger.
type stalledPath string

func (p stalledPath) Error() string { return paths.Short(string(p)) + " " + ErrStalled.Error() }
func (stalledPath) Unwrap() error   { return ErrStalled }
