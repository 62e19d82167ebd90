package alerts

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"agentlight/assets"
	"agentlight/internal/config"
	"agentlight/internal/desktop/notify"
	"agentlight/internal/i18n"
	"agentlight/internal/paths"
	"agentlight/internal/retry"
	"agentlight/internal/status"
)

// maxQuestions bounds the programs that ask terminals for their focus at one time.
const maxQuestions = 16

// Daemon is what an Alerter needs of the daemon.
type Daemon struct {
	Dirs     paths.Dirs
	Looking  func(context.Context, status.Session) bool
	MarkSeen func(...status.Session) error
	Jump     func(ctx context.Context, session string) error
	Pill     func(Pill)
	Log      func(session string, channel Channel, outcome, why string)
	Warn     func(error)
	Reporter func(source string) retry.Report
}

// Pill is what the pop-in's pill should show.
type Pill struct {
	Sessions []status.Session // most urgent first; with none, the pill should leave
	// Left is set when the pill should appear, or hold anew. Call it once the pill
	// has left the screen, unless a later Pill has brought another Left.
	Left func(PillEnd)
}

// Alerter feeds a Policy and carries out its rulings. Its methods belong to one
// goroutine and never block: whatever can block runs on another.
type Alerter struct {
	daemon  Daemon
	ctx     context.Context
	cancel  func()
	running sync.WaitGroup

	policy Policy
	world  World
	began  time.Time
	steps  chan Step
	timer  *time.Timer
	asking int
	serial int // of the last pill
	words  i18n.Catalogue

	popIns, notifications, commands worker
	notifier                        notify.Notifier
	undelivered                     undelivered
	outboxes                        map[string]*Outbox // by service
	pushProblems                    pushProblems
}

// Step is something that another goroutine has to tell the policy.
type Step func(Clock) []Ruling

// Start returns an Alerter that works until ctx ends or Stop is called.
func Start(ctx context.Context, d Daemon) *Alerter {
	a := &Alerter{daemon: d, began: time.Now(), steps: make(chan Step), outboxes: map[string]*Outbox{}}
	a.ctx, a.cancel = context.WithCancel(ctx)
	a.undelivered.standing = map[string]*pendingNotification{}
	a.undelivered.backoff.Report = d.Reporter("notifications")
	a.popIns, a.notifications, a.commands = a.startWorker(), a.startWorker(), a.startWorker()
	a.policy.owed = loadOwed(d.Dirs)
	a.words = i18n.System(assets.Words)
	a.timer = time.AfterFunc(0, func() { a.post(a.policy.Tick) })
	return a
}

// Stop calls off what is under way, and withdraws the notifications.
func (a *Alerter) Stop() {
	a.cancel()
	a.timer.Stop()
	a.running.Wait()
	a.notifier.Close()
	a.undelivered.backoff.Reset()
	for _, outbox := range a.outboxes {
		outbox.Wait()
		outbox.Report(nil)
	}
	for _, report := range a.pushProblems.refusals {
		report(nil)
	}
}

// Steps delivers what the caller must pass to Take.
func (a *Alerter) Steps() <-chan Step { return a.steps }

func (a *Alerter) post(step Step) {
	select {
	case a.steps <- step:
	case <-a.ctx.Done():
	}
}

// Observe takes the state after a change. With first set, it is what was found at start.
func (a *Alerter) Observe(s status.Snapshot, settings config.Settings, atDesk bool, changes []status.Change, first bool) {
	if first { // reading many sessions takes a while
		a.began = time.Now()
		a.running.Go(a.adoptShown)
	}
	if was := a.world.Settings; settings.Push != was.Push || settings.Notify.Private != was.Notify.Private || Quiet(s.MutedUntil, time.Now()) {
		for _, outbox := range a.outboxes {
			outbox.Cancel("")
		}
	}
	if settings.Push != a.world.Settings.Push {
		a.pushChanged(settings.Push)
	}
	home, _ := os.UserHomeDir() // without one, no pattern with a ~ matches
	a.world = World{
		Settings: settings, MutedUntil: s.MutedUntil, Hosts: s.Hosts, Home: home,
		Away: s.Away, DoNotDisturb: s.DoNotDisturb, FullScreen: s.FullScreen, AtDesk: atDesk,
		HasPopIn: a.daemon.Pill != nil,
	}
	a.Take(func(now Clock) []Ruling { return a.policy.Observe(now, a.world, changes, first) })
}

// HoldsPush reports whether a push waits for the user to leave. While one does, Observe must be told when they do.
func (a *Alerter) HoldsPush() bool { return len(a.policy.held) > 0 }

// Take runs a step, carries out its rulings and sets the timer for the next.
func (a *Alerter) Take(step Step) {
	for _, v := range step(Clock{Wall: wall(), Up: time.Since(a.began)}) {
		switch {
		case v.Outcome == Ask:
			a.ask(v)
		case v.Outcome == Skip, v.Outcome == Delay:
			a.log(v, string(v.Outcome), a.servicesOf(v)+v.Why)
		case v.Channel == PopIn:
			a.log(v, "shown", v.Why)
		case v.Channel == Desktop:
			a.notify(v)
		case v.Channel == Command:
			a.runCommand(v)
		default:
			a.push(v)
		}
	}
	a.showPill()
	a.saveOwed()
	a.timer.Stop()
	if due, pending := a.policy.Next(); pending {
		a.timer.Reset(due - time.Since(a.began))
	}
}

// showPill passes on what has changed about the pill.
func (a *Alerter) showPill() {
	sessions, serial, changed := a.policy.Pill()
	if !changed || a.daemon.Pill == nil {
		return
	}
	pill := Pill{Sessions: sessions}
	if serial != a.serial && len(sessions) > 0 {
		pill.Left = func(how PillEnd) {
			a.post(func(now Clock) []Ruling { return a.policy.PillLeft(now, serial, how) })
		}
	}
	a.serial = serial
	select {
	case a.popIns <- func() { a.daemon.Pill(pill) }:
	default: // the surface hangs; after pillPatience, notifications take over
	}
}

func (a *Alerter) log(v Ruling, outcome, why string) {
	a.daemon.Log(v.Session.ID, v.Channel, outcome, why)
}

// ask finds out whether the user is looking at the ruling's session.
func (a *Alerter) ask(v Ruling) {
	if a.asking == maxQuestions {
		a.Take(func(now Clock) []Ruling { return a.policy.Answer(now, v.Question, false) })
		return
	}
	a.asking++
	a.running.Go(func() {
		ctx, cancel := context.WithTimeout(a.ctx, LongestWait)
		defer cancel()
		looking := false
		a.recovering(func() { looking = a.daemon.Looking(ctx, v.Session) })
		a.post(func(now Clock) []Ruling { a.asking--; return a.policy.Answer(now, v.Question, looking) })
		// What was on screen for a whole second has been seen, and needs no place in the inbox.
		if looking && v.Channel == Desktop {
			a.daemon.Warn(a.daemon.MarkSeen(v.Session))
		}
	})
}

// recovering runs a job on a goroutine where a panic would end the daemon.
func (a *Alerter) recovering(job func()) {
	defer func() {
		if cause := recover(); cause != nil {
			a.daemon.Warn(fmt.Errorf("an alert failed: %v", cause))
		}
	}()
	job()
}

// worker runs jobs in order, so that a slow surface or service delays no decision.
type worker chan func()

func (a *Alerter) startWorker() worker {
	w := make(worker, 256)
	a.running.Go(func() {
		for a.ctx.Err() == nil {
			select {
			case job := <-w:
				a.recovering(job)
			case <-a.ctx.Done():
			}
		}
	})
	return w
}

func (a *Alerter) assign(w worker, v Ruling, job func()) {
	select {
	case w <- job:
	default:
		a.log(v, "failed", "too many alerts were still waiting to be shown")
	}
}
