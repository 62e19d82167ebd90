// Package presence finds out whether the user is there, and may be disturbed.
package presence

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"agentlight/internal/desktop"
	"agentlight/internal/desktop/window"
)

// State says whether the user is there, and may be disturbed. What the system does not tell is false.
type State struct {
	Away, DoNotDisturb, FullScreen bool
	// AtDesk is more than not being away: the system tells of input, and there was some within the limit.
	AtDesk bool
}

const (
	// presencePoll is the time between two questions to a system that tells nothing by itself.
	presencePoll = 2 * time.Second
	// disturbPoll covers a do-not-disturb that ends without a signal, as dunst's does on SIGUSR2.
	disturbPoll = 30 * time.Second
)

var errNoIdleTime = errors.New("this desktop does not tell how long there has been no input")

// Sensor finds out the user's State. It wakes only when the system reports a change.
type Sensor struct {
	awayAfter time.Duration // 0 if only a locked or blank screen counts
	changed   func()
	life      context.Context

	idle, hearsIdle, hearsBus atomic.Bool
	awaitedLocker             atomic.Int64 // its pid
	knowsIdle                 atomic.Bool  // the listener has had an answer, and still runs
	locked, disturb, full     sign
	banners                   gnomeBanners
}

// A sign is the answer to one question. A busy desktop does not make it flicker: a yes
// outlives one question that is not answered in time, but not two.
type sign struct{ life atomic.Int32 }

func (s *sign) note(ctx context.Context, yes bool) {
	const thisAnswerAndTheNext = 2
	switch {
	case ctx.Err() != nil:
	case yes:
		s.life.Store(thisAnswerAndTheNext)
	default:
		s.life.Store(0)
	}
}

// holds is called once for each question.
func (s *sign) holds() bool { return s.life.Add(-1) >= 0 }

// NewSensor returns a sensor that listens from the first Ask until ctx ends.
// It calls changed, from any goroutine, when Ask may have a new answer.
func NewSensor(ctx context.Context, awayAfter time.Duration, changed func()) *Sensor {
	return &Sensor{awayAfter: awayAfter, changed: changed, life: ctx}
}

// Ask returns what is known by the time that ctx ends. Unless again is 0, the
// answer can change after that long without a call of changed.
func (s *Sensor) Ask(ctx context.Context) (p State, again time.Duration) {
	if !desktop.HasDisplay() {
		return p, 0
	}
	if !desktop.UsesBus {
		p, idle := nativePresence()
		return byIdleTime(p, idle, s.awayAfter)
	}
	questions := []func(){
		func() { s.keepListening(ctx, &s.hearsIdle, s.listenForIdle) },
		func() {
			s.keepListening(ctx, &s.hearsBus, s.listenOnBus)
			s.disturb.note(ctx, doNotDisturb(ctx) || s.banners.off(ctx))
		},
		func() {
			locker, found := runningLocker()
			if found {
				s.awaitExit(locker)
			}
			s.locked.note(ctx, found || lockedOnBus(ctx))
		},
		func() { s.full.note(ctx, fullScreen(ctx)) },
	}
	answered := make(chan struct{}, len(questions))
	for _, ask := range questions {
		go func() { ask(); answered <- struct{}{} }()
	}
	for range questions {
		select {
		case <-answered:
		case <-ctx.Done():
		}
	}
	p = State{Away: s.idle.Load() || s.locked.holds(), DoNotDisturb: s.disturb.holds(), FullScreen: s.full.holds()}
	mayBeStale := ctx.Err() != nil && p != (State{})
	p.AtDesk = s.knowsIdle.Load() && s.awayAfter > 0 && !p.Away
	if mayBeStale {
		return p, presencePoll
	}
	if p.DoNotDisturb {
		again = disturbPoll
	}
	return p, again
}

// byIdleTime completes an answer from a system that must be asked, and says when to ask again.
func byIdleTime(p State, idle, awayAfter time.Duration) (State, time.Duration) {
	p.Away = p.Away || awayAfter > 0 && idle >= awayAfter
	p.AtDesk = p.AtDesk && awayAfter > 0 && !p.Away
	switch {
	case p.Away || p.DoNotDisturb:
		return p, presencePoll
	case awayAfter == 0:
		return p, disturbPoll // for the lock
	}
	return p, min(max(awayAfter-idle, presencePoll), disturbPoll)
}

// keepListening starts a listener that is not running, and waits for its first word.
// One that has failed is thus tried again at the next question, and never at rest.
func (s *Sensor) keepListening(ctx context.Context, running *atomic.Bool, listen func(ready func())) {
	if running.Swap(true) {
		return
	}
	waiting, ready := context.WithCancel(ctx)
	defer ready()
	go func() {
		defer ready()
		defer running.Store(false)
		listen(ready)
	}()
	<-waiting.Done()
}

func (s *Sensor) listenForIdle(ready func()) {
	tell := func(idle bool) {
		if s.idle.Swap(idle) != idle {
			s.changed()
		}
	}
	began := time.Now()
	// Without a listener, the user is never idle, and never known to be at the desk.
	_ = WatchIdle(s.life, s.awayAfter, func(idle bool) { tell(idle); s.knowsIdle.Store(true); ready() })
	knew := s.knowsIdle.Swap(false)
	tell(false)
	// The next question starts a new listener, so news of one that fails at once would make a loop.
	if knew && time.Since(began) > time.Second {
		s.changed()
	}
}

// WatchIdle tells at once, and then at each change, whether there has been no input for
// so long. It goes on until ctx ends or the desktop does. It is not for macOS and Windows.
func WatchIdle(ctx context.Context, after time.Duration, tell func(idle bool)) error {
	if os.Getenv("WAYLAND_DISPLAY") == "" {
		return watchX11Idle(ctx, os.Getenv("DISPLAY"), after, tell)
	}
	if after == 0 {
		tell(false)
		<-ctx.Done()
		return nil
	}
	if desktop.Is(os.Getenv, "gnome") { // XWayland sees only the input to its own windows
		return watchMutterIdle(ctx, after, tell)
	}
	return watchWaylandIdle(ctx, after, tell)
}

func fullScreen(ctx context.Context) bool {
	d, err := window.CurrentManager()
	if err != nil {
		return false
	}
	windows, _ := d.Windows(ctx)
	return slices.ContainsFunc(windows, func(w window.Window) bool { return w.Active && w.FullScreen })
}
