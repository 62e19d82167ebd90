package popin

import (
	"context"
	"encoding/json"
	"io"
	"runtime/debug"
	"slices"
	"time"

	"agentlight/assets"
	"agentlight/internal/desktop/presence"
	"agentlight/internal/draw"
	"agentlight/internal/i18n"
	"agentlight/internal/status"
	"agentlight/tray/internal/overlay"
)

// Play is the child's end: it shows the scenes from in until the pop-in has
// left or in ends. It must be called on the main goroutine.
func Play(in io.Reader, out io.Writer) error {
	// The first picture comes before the first collection, even with a system font to load.
	debug.SetGCPercent(-1)
	time.AfterFunc(time.Second, func() { debug.SetGCPercent(400) })
	scenes := make(chan Scene)
	go func() {
		defer close(scenes)
		for decoder := json.NewDecoder(in); ; {
			var scene Scene
			if decoder.Decode(&scene) != nil {
				return
			}
			scenes <- scene
		}
	}()
	return overlay.Run(func(w overlay.Window) error {
		return (&player{window: w, reports: json.NewEncoder(out), screenLocked: screenLocked}).run(scenes)
	})
}

func screenLocked() bool {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	return presence.ScreenLocked(ctx)
}

// offerHold gives someone who has never seen the pill time to notice and read it.
const offerHold = 20 * time.Second

// outcomeFor is how long an answered row says so, before the next card opens.
const outcomeFor = 1200 * time.Millisecond

// player joins the scene, the timing and the renderer to a window.
type player struct {
	window   overlay.Window
	reports  *json.Encoder
	scene    Scene
	machine  Timing
	renderer Renderer
	// screenLocked is asked before the keyboard is taken.
	screenLocked func() bool

	pill, list    Sheet
	rows          []Entry   // of the list, as drawn
	stale         bool      // the sheets no longer show the scene
	listed        time.Time // when the list's ages were written
	asked         bool      // for the cards
	open          *openCard
	wanted        string // the session whose card the user has opened
	focus         control
	answering     bool // an answer has gone out, and its outcome has yet to come
	wantsKeyboard bool // once the window is on the screen
	hasKeyboard   bool
	outcomeUntil  time.Time // the answered row says so until then
	steady        steadiness
	changedAt     time.Time // when a button or row last left from under the pointer
	pointer       *draw.Point
	drawn         picture
	frame         overlay.Frame // as drawn, but in place
}

// picture is what a frame depends on besides the sheets.
type picture struct {
	pose    Pose
	hovered string
}

func (p *player) run(scenes <-chan Scene) error {
	first, ok := <-scenes
	if !ok {
		return nil
	}
	setter, err := NewTypesetter(first.Language, first.FontIndex)
	if err != nil {
		return err
	}
	p.renderer = Renderer{Words: i18n.For(assets.Words, first.Language), Setter: setter}
	// Loading a system font can take longer than the slide, so it comes before the clock starts.
	p.scene, p.scene.Cue = first, 0
	p.compose(time.Now(), first.List)
	p.take(first, time.Now())
	p.stale = false
	defer func() {
		p.machine.ReleaseKeyboard(time.Now())
		p.settleKeyboard()
	}()
	for {
		p.settleKeyboard()
		now := time.Now()
		if !p.machine.Pose(now).Visible {
			return nil
		}
		if err := p.draw(now); err != nil {
			return err
		}
		select {
		case scene, ok := <-scenes:
			if !ok {
				return nil
			}
			p.take(scene, time.Now())
		case event := <-p.window.Events():
			if event.Kind == overlay.Lost {
				return event.Err
			}
			p.handle(event, time.Now())
		case <-p.alarm(now):
		}
	}
}

// alarm rings when the picture next changes by itself, if it does.
func (p *player) alarm(now time.Time) <-chan time.Time {
	wait, ok := p.machine.Next(now)
	if tick := p.listed.Add(time.Second).Sub(now); p.drawn.pose.List && (!ok || tick < wait) {
		wait, ok = tick, true
	}
	if left := p.outcomeUntil.Sub(now); left > 0 && (!ok || left < wait) {
		wait, ok = left, true
	}
	if !ok {
		return nil
	}
	return time.After(wait - time.Since(now))
}

func (p *player) take(scene Scene, now time.Time) {
	cued := scene.Cue != p.scene.Cue
	p.machine.Hold, p.machine.Motion = scene.Popin.Hold, scene.Popin.Motion && !p.window.Screen().Still
	if scene.Offer != "" {
		p.machine.Hold = max(p.machine.Hold, offerHold)
	}
	switch {
	case cued && scene.List:
		p.machine.Open(now)
		p.wantsKeyboard = scene.Keyboard
	case len(scene.Subjects) == 0 && scene.Offer == "":
		if !p.machine.Pose(now).List {
			p.machine.Dismiss(now)
		}
	case cued:
		p.machine.Pop(now)
	}
	if outcome := scene.Outcome; outcome.Count != p.scene.Outcome.Count {
		if outcome.Answer != "" {
			p.outcomeUntil = now.Add(outcomeFor)
		}
		p.open, p.answering = nil, false // whatever it shows now must be read anew
	}
	p.scene, p.stale = scene, true
	if cued {
		_ = p.reports.Encode(report{Cue: scene.Cue}) // if the tray is gone, so are the scenes
	}
}

// compose draws the sheets anew. A pill whose subjects are gone keeps its last words as it leaves.
func (p *player) compose(now time.Time, list bool) {
	screen, r := p.window.Screen(), &p.renderer
	r.Theme, r.Scale, r.Width, r.Height, r.Shadow = draw.Theme(p.scene.Light), screen.Scale, screen.Width, screen.Height, screen.Shadow
	r.Page = p.scene.Page
	if p.scene.Offer != "" {
		p.pill = r.Offer(p.scene.Offer)
	} else if len(p.scene.Subjects) > 0 && !p.scene.List {
		p.pill = r.Pill(p.scene.Subjects, now)
	}
	if !list {
		return
	}
	inUse := p.drawn.pose.List && (p.pointer != nil || p.machine.keyboard)
	if !inUse {
		p.rows = nil
	}
	listing := Listing{Snapshot: p.scene.Snapshot, Entries: p.scene.holdRows(p.rows), Meters: p.scene.Meters}
	if inUse && p.pointer != nil {
		listing.leastHeight = p.pointer.Y - gap + listPad
	}
	p.chooseCard(listing.Entries, now)
	listing.open, listing.focus = p.open, p.focus
	before := p.list
	p.list, p.listed = r.List(listing, p.pill, now), now
	if p.keepFocus(); p.focus != listing.focus {
		listing.focus = p.focus
		p.list = r.List(listing, p.pill, now)
	}
	// A card that opens or closes moves the rows below it.
	if p.pointer != nil && p.drawn.pose.List && before.targetAt(*p.pointer).control != p.list.targetAt(*p.pointer).control {
		p.changedAt = now
	}
	p.rows = listing.Entries[:len(p.list.rows)]
	if p.scene.Detailed && !p.asked {
		p.asked = true
		_ = p.reports.Encode(report{Opened: true})
	}
}

// chooseCard keeps the open card open. Failing that, it takes the request that the pill announced, or else the first.
func (p *player) chooseCard(entries []Entry, now time.Time) {
	entries = entries[:min(len(entries), maxRows)]
	find := func(id string, onlyRequest bool) int {
		return slices.IndexFunc(entries, func(e Entry) bool {
			return e.hasCard() && (id == "" || e.ID == id) && (!onlyRequest || e.Light == status.Waiting)
		})
	}
	if now.Before(p.outcomeUntil) {
		for i, e := range entries {
			if e.ID == p.scene.Outcome.Session {
				entries[i].Outcome = "outcome." + p.scene.Outcome.Answer
			}
		}
		p.open, p.wanted = nil, ""
		return
	}
	if p.answering {
		if at := find(p.wanted, true); at < 0 || !p.open.shows(entries[at].Card) {
			p.open = nil
		}
		return
	}
	at := -1
	if p.wanted != "" {
		at = find(p.wanted, false)
	}
	if at < 0 && len(p.scene.Subjects) > 0 && !p.scene.List {
		at = find(p.scene.Subjects[0].ID, true)
	}
	if at < 0 {
		at = find("", true)
	}
	if at < 0 {
		p.open, p.wanted = nil, ""
	} else if p.wanted = entries[at].ID; !p.open.shows(entries[at].Card) {
		p.open = &openCard{Card: entries[at].Card}
	}
}

// keepFocus moves the focus to a row when its control has gone, and so never to the button that has taken its place.
func (p *player) keepFocus() {
	has := func(c control) bool {
		return slices.ContainsFunc(p.list.targets, func(t target) bool { return t.control == c })
	}
	if !p.machine.keyboard || has(p.focus) || len(p.list.targets) == 0 {
		return
	}
	for _, session := range []string{p.focus.session, p.wanted, p.list.targets[0].session} {
		if p.focus = (control{kind: jumpTo, session: session}); has(p.focus) {
			return
		}
	}
}

func (p *player) draw(now time.Time) error {
	next := picture{pose: p.machine.Pose(now)}
	if p.scene.Offer != "" { // it does not grow under the pointer
		next.pose.List, next.pose.Grow = false, 1
	}
	sheet := &p.pill
	if next.pose.List {
		sheet = &p.list
		p.stale = p.stale || !p.drawn.pose.List || now.Sub(p.listed) >= time.Second || p.listed.Before(p.outcomeUntil) && !now.Before(p.outcomeUntil)
	}
	if p.stale {
		p.compose(now, next.pose.List)
	}
	if p.pointer != nil {
		next.hovered, _ = sheet.At(*p.pointer)
	}
	if next == p.drawn && !p.stale {
		return nil
	}
	if p.stale || p.frame.Image == nil || next.pose.Grow != p.drawn.pose.Grow || next.hovered != p.drawn.hovered {
		p.frame = p.renderer.Frame(*sheet, p.pill, next.pose.Grow, next.hovered)
	}
	p.drawn, p.stale = next, false
	err := p.window.Show(Slide(p.frame, next.pose.Slide))
	if next.pose.Grow == 1 && next.pose.Slide == 1 {
		p.steady = p.steady.saw(sheet.targets, time.Now())
	} else {
		p.steady = nil
	}
	if p.wantsKeyboard && err == nil {
		if p.wantsKeyboard = false; p.takeKeyboard() {
			return p.draw(now)
		}
	}
	return err
}
