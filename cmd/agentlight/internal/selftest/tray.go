package selftest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"time"

	"agentlight/hooks"
	"agentlight/internal/desktop"
	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/retry"
	"agentlight/internal/status"
	"agentlight/internal/watch"
	"agentlight/statusd"
	"agentlight/tray"
)

// traySettings keep the tray away from the user's real agents and terminals, and from the user.
const traySettings = "version = 1\nside_signals = false\n[screen]\nenabled = false\n[usage]\nenabled = false\n" +
	"[notify]\nenabled = false\n[popin]\non = \"never\"\n"

const (
	// settling covers what a tray does after its start, such as giving memory back.
	settling = 4 * time.Second
	restSpan = 30 * time.Second
	// restBudget allows for the clock's grain, and for a user who changes windows meanwhile.
	restBudget = 150 * time.Millisecond
)

// The orders to the tray's part, which also name the steps.
const (
	orderIcon = "icon"
	orderCPU  = "cpu"
	orderQuit = "menu entry"
)

func checkTrayAndRest(ctx context.Context, item, rest *Check, dirs paths.Dirs, waiter *part) {
	agent, err := proc.Stat(waiter.pid())
	err = cmp.Or(err, files.Write(dirs.Settings(), []byte(traySettings), files.WriteOptions{}),
		hooks.NewStore(dirs).Report(hooks.Statement{Agent: "script", Session: "selftest", State: status.AwaitingInput, Process: agent.ID}, time.Now()))
	p := startPart(ctx, "tray", func(cmd *exec.Cmd) { cmd.Env = append(os.Environ(), "AGENTLIGHT_HOME="+dirs.State) })
	defer p.end()
	if err == nil {
		err = p.ready()
	}
	item.report("start", err)
	if err != nil {
		rest.report("tray", desktop.NotAllowed("the tray did not start"))
		return
	}
	item.add(p.ask(orderIcon))
	checkRest(ctx, rest, p)
	pressed := p.ask(orderQuit)
	item.add(pressed)
	if pressed.Status == OK {
		// Only a tray that quits because of the entry ends with its input still open.
		defer time.AfterFunc(patience, func() { _ = p.cmd.Process.Kill() }).Stop()
		item.report("quit", p.wait())
	}
}

func checkRest(ctx context.Context, c *Check, p *part) {
	retry.Sleep(ctx, settling)
	// On a slow machine the rest gets shorter, so that the run stays under a minute.
	deadline, _ := ctx.Deadline()
	span := min(restSpan, time.Until(deadline)-3*time.Second).Truncate(time.Second)
	if span < restSpan/6 {
		c.report("cpu", desktop.NotAllowed("the other checks left no time"))
		return
	}
	used := func() (time.Duration, error) {
		step := p.ask(orderCPU)
		if step.Status != OK {
			return 0, errors.New(step.Detail)
		}
		return time.ParseDuration(step.Detail)
	}
	before, beforeErr := used()
	var started error
	for end := time.Now().Add(span); time.Now().Before(end) && retry.Sleep(ctx, 100*time.Millisecond); {
		for _, child := range proc.Children(p.pid()) {
			if child.Name != "conhost" { // Windows' own, for the console that is not shown
				started = fmt.Errorf("it started %s", child.Name)
			}
		}
	}
	c.report("no child process", started)
	after, err := used()
	figure := fmt.Sprintf("%v in %v with one session waiting", (after - before).Round(time.Millisecond), span)
	err = cmp.Or(beforeErr, err)
	if err == nil && after-before > restBudget {
		err = errors.New(figure)
	}
	c.measure("cpu", figure, err)
}

func (r role) tray(ctx context.Context) error {
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	items, waiting := make(chan tray.Inspector, 1), make(chan struct{}, 1)
	var obeying sync.Mutex // held from an order until its answer is out
	go func() {
		defer quit()
		select {
		case <-waiting:
			r.report("ready", nil)
		case <-time.After(3 * patience): // Windows' tray may wait twice for a taskbar
			r.report("ready", errors.New("it does not show the waiting session"))
			return
		}
		var item tray.Inspector
		if desktop.HasDisplay() {
			item = <-items
		}
		for r.orders.Scan() {
			obeying.Lock()
			r.say(obey(ctx, r.orders.Text(), item))
			obeying.Unlock()
		}
	}()
	defer obeying.Lock()
	return tray.Run(ctx, r.dirs, tray.Options{
		Inspect: func(item tray.Inspector) { items <- item },
		Show: func(u statusd.Update) {
			if u.Counts.Waiting == 1 {
				watch.Wake(waiting)
			}
		},
	})
}

func obey(ctx context.Context, order string, item tray.Inspector) Step {
	switch {
	case order == orderCPU:
		used, err := cpuTime()
		if err != nil {
			return stepOf(order, err)
		}
		return Step{order, OK, used.String()}
	case item == nil:
		return stepOf(order, noDisplay)
	case order == orderIcon:
		return stepOf(order, eventually(ctx, item.Locate))
	}
	return stepOf(order, eventually(ctx, item.PressLast))
}
