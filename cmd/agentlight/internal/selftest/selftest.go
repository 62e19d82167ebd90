// Package selftest tries on this machine what agentlight assumes of a system: processes,
// files, shells and the desktop. It works in a scratch home, with windows of its own.
package selftest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"agentlight/hookinstaller"
	"agentlight/internal/desktop"
	"agentlight/internal/paths"
	"agentlight/internal/retry"
)

// Status is how a check or a step ended.
type Status string

// The statuses.
const (
	OK      Status = "ok"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Step is one thing that was tried.
type Step struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail,omitempty"` // the cause, the reason for a skip, or a figure
}

// Check has failed if any of its steps has, and is skipped if all are.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Steps  []Step `json:"steps"`
}

// stepOf takes a desktop.NotAllowed for a skip.
func stepOf(name string, err error) Step {
	if reason, skipped := errors.AsType[desktop.NotAllowed](err); skipped {
		return Step{name, Skipped, string(reason)}
	} else if err != nil {
		return Step{name, Failed, err.Error()}
	}
	return Step{Name: name, Status: OK}
}

func (c *Check) add(s Step) {
	c.Steps = append(c.Steps, s)
	if c.Status != Failed && (s.Status != Skipped || c.Status == "") {
		c.Status = s.Status
	}
}

func (c *Check) report(name string, err error) { c.add(stepOf(name, err)) }

// measure is report for a step that has something to say when it passes.
func (c *Check) measure(name, figure string, err error) {
	s := stepOf(name, err)
	if err == nil {
		s.Detail = figure
	}
	c.add(s)
}

const (
	// limit keeps a run under a minute, whatever hangs.
	limit = 57 * time.Second
	// patience bounds the wait for one thing.
	patience = 8 * time.Second
)

// Run makes the eight checks. It replaces the process's environment, so it is that process's only work.
func Run(ctx context.Context) ([]Check, error) {
	root, err := os.MkdirTemp("", "agentlight")
	if err != nil {
		return nil, fmt.Errorf("cannot make a scratch home: %w", err)
	}
	defer func() { _ = os.RemoveAll(root) }()
	conceal := concealer(root)
	dirs, err := moveHome(root)
	if err != nil {
		return nil, fmt.Errorf("cannot make a scratch home: %w", err)
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	checks := []Check{{Name: "processes"}, {Name: "files"}, {Name: "hooks"}, {Name: "tray"}, {Name: "pop-in"}, {Name: "notification"}, {Name: "jump"}, {Name: "rest"}}
	processes, files, hooks, tray, popIn, notification, jump, rest := &checks[0], &checks[1], &checks[2], &checks[3], &checks[4], &checks[5], &checks[6], &checks[7]

	checkProcesses(limited, processes, root)
	checkFiles(limited, files, filepath.Join(root, "files"))
	// The shells take long on Windows, and disturb nothing that follows.
	rehearsed := make(chan struct{})
	go func() {
		defer close(rehearsed)
		hookinstaller.Rehearse(limited, dirs, hooks.report)
	}()
	checkPopIn(limited, popIn)
	checkNotification(limited, notification)
	waiter := checkJump(limited, jump, root)
	checkTrayAndRest(limited, tray, rest, paths.Under(filepath.Join(root, "tray")), waiter)
	waiter.end()
	<-rehearsed

	for _, check := range checks {
		for i, step := range check.Steps {
			check.Steps[i].Detail = conceal(step.Detail)
		}
	}
	return checks, ctx.Err()
}

// eventually tries something until it works or is not allowed, and returns its last error.
func eventually(ctx context.Context, try func() error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		err := try()
		if stepOf("", err).Status != Failed || !retry.Sleep(ctx, 50*time.Millisecond) {
			return err
		}
	}
}

// expect returns an error unless got is what was wanted.
func expect[T comparable](got, want T) error {
	if got != want {
		return fmt.Errorf("it is %v, not %v", got, want)
	}
	return nil
}
