package focus

import (
	"context"
	"maps"
	"slices"
	"time"

	"agentlight/internal/desktop/window"
	"agentlight/internal/status"
)

// Watch notices when the user looks at a session with an unseen episode. With no
// such session it holds no timer, watch or connection. One goroutine drives
// it, by passing on Cues to Heed and calling Run when Due fires.
type Watch struct {
	seen    func(...status.Session)
	away    func() bool
	check   func(context.Context, ...status.Session) Looks
	desktop func() (window.Manager, error)

	sessions map[string]status.Session
	cues     chan Cue
	pace     pace
	timer    *time.Timer
	next     time.Time // when the timer fires; zero if it is not set
	redrawn  bool      // that cue was heeded since the last check
	owed     bool      // the next check has another cause than that

	terminals   terminals
	clocks      clocks
	stopDesktop context.CancelFunc // nil while the desktop is not watched
	desktopLost chan struct{}
}

// NewWatch returns a Watch that calls seen with the sessions that were looked at.
// None is while away says so; Resume must then be called on the user's return.
func NewWatch(seen func(...status.Session), away func() bool, far Far) *Watch {
	w := &Watch{
		seen: seen, away: away, check: (&checker{far: far}).check, desktop: window.CurrentManager,
		sessions: map[string]status.Session{}, cues: make(chan Cue, 16), timer: time.NewTimer(time.Hour),
	}
	w.timer.Stop()
	return w
}

// Cues delivers what the desktop and the terminals report.
func (w *Watch) Cues() <-chan Cue { return w.cues }

// Due fires when it is time for Run.
func (w *Watch) Due() <-chan time.Time { return w.timer.C }

func (w *Watch) cue(c Cue) {
	select {
	case w.cues <- c:
	default: // a check is coming anyway
	}
}

// Apply takes the rows that changed.
func (w *Watch) Apply(changes []status.Change) {
	for _, change := range changes {
		before, watched := w.sessions[change.Before.ID]
		delete(w.sessions, change.Before.ID)
		if now := change.After; unseen(now) {
			w.sessions[now.ID] = now
			if !watched || before.Episode != now.Episode || before.Process != now.Process {
				w.Heed(moved)
			}
		}
	}
	if len(w.sessions) == 0 {
		w.Close()
	}
}

// Resume plans a check, since the user is back.
func (w *Watch) Resume() { w.Heed(moved) }

// Heed plans the check that a cue calls for.
func (w *Watch) Heed(c Cue) {
	if len(w.sessions) > 0 && (c == moved || !w.redrawn) {
		w.redrawn, w.owed = w.redrawn || c == redrawn, w.owed || c == moved
		w.plan(w.pace.due(c, time.Now()))
	}
}

func (w *Watch) plan(at time.Time) {
	if w.next.IsZero() || at.Before(w.next) {
		w.next = at
		w.timer.Reset(time.Until(at))
	}
}

// Run checks the sessions, and then waits for what could change the answer.
func (w *Watch) Run(ctx context.Context) {
	if w.away() {
		w.Close()
		return
	}
	w.next, w.redrawn = time.Time{}, false
	w.terminals.rearm() // first, so that nothing during the check is missed
	if !w.owed && w.clocks.onlyTicked() {
		return
	}
	w.owed = false
	found := w.check(ctx, slices.Collect(maps.Values(w.sessions))...)
	w.pace.last = time.Now()
	if len(found.Looked) > 0 {
		w.seen(found.Looked...)
	}
	for _, session := range found.Looked {
		delete(w.sessions, session.ID)
	}
	if len(w.sessions) == 0 {
		w.Close()
		return
	}
	w.clocks.reset(found.painters)
	added, heard := w.terminals.watch(found.inputs, found.outputs, w.cue)
	if added { // they may have changed before they were watched
		w.Heed(moved)
	}
	heard = (!found.windowed || w.watchDesktop(ctx)) && heard
	// A stop that has faded from the light is not worth a poll.
	lit := slices.ContainsFunc(slices.Collect(maps.Values(w.sessions)), func(s status.Session) bool { return s.Light != status.Off })
	if (!heard || found.late) && lit {
		w.owed = true
		w.plan(w.pace.last.Add(pollGap))
	}
}

// watchDesktop reports whether every change of window will give a cue.
func (w *Watch) watchDesktop(ctx context.Context) bool {
	if w.stopDesktop != nil {
		select {
		case <-w.desktopLost: // try again; while it stays away, only terminals give cues
			w.stopDesktop()
		default:
			return true
		}
	}
	d, err := w.desktop()
	watcher, ok := d.(window.FocusWatcher)
	if !ok {
		return err != nil // with no desktop there is nothing to ask
	}
	ctx, w.stopDesktop = context.WithCancel(ctx)
	lost := make(chan struct{})
	w.desktopLost = lost
	go func() {
		defer close(lost)
		_ = watcher.Watch(ctx, func(change window.FocusChange) {
			if change == window.FocusMoved {
				w.cue(moved)
			} else {
				w.cue(redrawn)
			}
		})
	}()
	return true
}

// Close lets go of everything, until a session wants attention again.
func (w *Watch) Close() {
	w.timer.Stop()
	w.next, w.redrawn = time.Time{}, false
	w.terminals.close()
	if w.stopDesktop != nil {
		w.stopDesktop()
		w.stopDesktop = nil
	}
}

// A Cue is a hint that the user may be looking at something else now.
type Cue int

const (
	// moved is a new active window, a key press, or a new stop or request.
	moved Cue = iota
	// redrawn is output or a new title. A busy pane gives it without end.
	redrawn
)

const (
	// settle keeps a window that is only passed through from counting as seen.
	settle = 300 * time.Millisecond
	// shortestGap and longestGap bound the time between two checks while cues keep coming.
	shortestGap = time.Second
	longestGap  = 8 * time.Second
	// quiet is the pause in redrawing after which the gap is short again.
	quiet = 3 * time.Second
	// pollGap is the time between checks where the system gives no cues.
	pollGap = 3 * time.Second
)

// pace decides when a cue leads to a check.
type pace struct {
	last time.Time     // the last check
	gap  time.Duration // it grows while nothing but redrawing goes on
}

// due returns the time of the check that a cue calls for.
func (p *pace) due(cue Cue, now time.Time) time.Time {
	if cue == moved || now.Sub(p.last) > quiet {
		p.gap = shortestGap
	} else {
		p.gap = min(max(2*p.gap, shortestGap), longestGap)
	}
	if at := p.last.Add(p.gap); at.After(now.Add(settle)) {
		return at
	}
	return now.Add(settle)
}
