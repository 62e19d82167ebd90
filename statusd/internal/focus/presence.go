package focus

import (
	"context"
	"sync"
	"time"

	"agentlight/internal/desktop/presence"
	"agentlight/internal/watch"
	"agentlight/statusd/internal/resolve"
)

// askLimit is short because alerts wait for the answer.
const askLimit = 700 * time.Millisecond

// A sensor is a presence.Sensor.
type sensor interface {
	Ask(context.Context) (presence.State, time.Duration)
}

// Needs is what the settings and the sessions ask of a Presence.
type Needs struct {
	AwayAfter, StoppedFor time.Duration
	Open                  bool // a request is open, or a stop unseen
	Held                  bool // a push waits for the user to leave, perhaps for a stop that has faded
}

// Presence follows whether the user is there. It asks the system when it is asked
// itself, and otherwise only while something is open or held. It is for any goroutine.
type Presence struct {
	publish   func(resolve.Presence)
	newSensor func(ctx context.Context, awayAfter time.Duration, changed func()) sensor
	life      context.Context
	due       chan struct{}
	returned  chan struct{}
	moved     chan struct{}

	asking     sync.Mutex // guards the next five, and is held while the system answers
	needs      Needs
	sensor     sensor
	stopSensor context.CancelFunc
	again      *time.Timer
	published  resolve.Presence

	mu   sync.Mutex
	last presence.State
}

// NewPresence returns a Presence that works until ctx ends. It publishes each change, but
// says that the user is there while nothing is open, so that nothing is written at rest.
func NewPresence(ctx context.Context, publish func(resolve.Presence)) *Presence {
	p := &Presence{
		publish: publish, life: ctx, due: make(chan struct{}, 1), returned: make(chan struct{}, 1), moved: make(chan struct{}, 1),
		newSensor: func(ctx context.Context, awayAfter time.Duration, changed func()) sensor {
			return presence.NewSensor(ctx, awayAfter, changed)
		},
	}
	p.again = time.AfterFunc(time.Hour, func() { watch.Wake(p.due) })
	p.again.Stop()
	return p
}

// Due delivers when Heed should be called.
func (p *Presence) Due() <-chan struct{} { return p.due }

// Returned delivers when the user is back.
func (p *Presence) Returned() <-chan struct{} { return p.returned }

// Moved delivers when the user has become, or is no longer, known to be at the desk.
func (p *Presence) Moved() <-chan struct{} { return p.moved }

// Last returns the latest answer, and does not wait.
func (p *Presence) Last() presence.State {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.last
}

// Heed asks the system again, if the answer matters now.
func (p *Presence) Heed() {
	p.asking.Lock()
	defer p.asking.Unlock()
	if p.needs.Open || p.needs.Held || p.Last().Away {
		p.ask()
	}
}

// Ask returns a fresh answer.
func (p *Presence) Ask() presence.State {
	p.asking.Lock()
	defer p.asking.Unlock()
	if p.sensor != nil {
		p.ask()
	}
	return p.Last()
}

// Need takes the needs of the moment. It asks the system if they are new, or if fresh is set.
func (p *Presence) Need(needs Needs, fresh bool) {
	p.asking.Lock()
	defer p.asking.Unlock()
	if p.sensor == nil || needs.AwayAfter != p.needs.AwayAfter {
		if p.sensor != nil {
			p.stopSensor()
		}
		var ctx context.Context
		ctx, p.stopSensor = context.WithCancel(p.life)
		p.sensor, fresh = p.newSensor(ctx, needs.AwayAfter, func() { watch.Wake(p.due) }), true
	}
	fresh = fresh || needs != p.needs
	p.needs = needs
	if fresh {
		p.ask()
	}
}

func (p *Presence) ask() {
	ctx, cancel := context.WithTimeout(p.life, askLimit)
	defer cancel()
	now, again := p.sensor.Ask(ctx)
	p.mu.Lock()
	was := p.last
	p.last = now
	p.mu.Unlock()
	if was.Away && !now.Away {
		watch.Wake(p.returned)
	}
	if was.AtDesk != now.AtDesk {
		watch.Wake(p.moved)
	}
	p.again.Stop()
	if again > 0 && (p.needs.Open || p.needs.Held) {
		p.again.Reset(again)
	}
	if !p.needs.Open {
		now = presence.State{}
	}
	if next := advance(p.published, now, p.needs.StoppedFor, time.Now().Round(0)); next != p.published {
		p.published = next
		p.publish(next)
	}
}

// advance notes the times of leaving and return, by which stops fade.
func advance(p resolve.Presence, now presence.State, stoppedFor time.Duration, at time.Time) resolve.Presence {
	switch faded := at.Add(-stoppedFor); {
	case p.Away && !now.Away:
		p.Back = at
	case !p.Away && now.Away && p.Back.Before(faded):
		p.FadedBefore = faded
	}
	p.Away, p.DoNotDisturb, p.FullScreen = now.Away, now.DoNotDisturb, now.FullScreen
	return p
}
