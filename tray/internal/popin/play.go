package popin

import (
	"encoding/json"
	"io"
	"runtime/debug"
	"time"

	"agentlight/assets"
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
		return (&player{window: w, reports: json.NewEncoder(out)}).run(scenes)
	})
}

// offerHold gives someone who has never seen the pill time to notice and read it.
const offerHold = 20 * time.Second

// player joins the scene, the timing and the renderer to a window.
type player struct {
	window   overlay.Window
	reports  *json.Encoder
	scene    Scene
	machine  Timing
	renderer Renderer

	pill, list Sheet
	rows       []Entry   // of the list, as drawn
	stale      bool      // the sheets no longer show the scene
	listed     time.Time // when the list's ages were written
	asked      bool      // for the details
	steady     steadiness
	changedAt  time.Time // when a button or row last left from under the pointer
	pointer    *draw.Point
	drawn      picture
	frame      overlay.Frame // as drawn, but in place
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
	for {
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
	case len(scene.Subjects) == 0 && scene.Offer == "":
		if !p.machine.Pose(now).List {
			p.machine.Dismiss(now)
		}
	case cued:
		p.machine.Pop(now)
	}
	p.scene, p.stale = scene, true
	if cued {
		_ = p.reports.Encode(report{Cue: scene.Cue}) // if the tray is gone, so are the scenes
	}
}

func (p *player) handle(event overlay.Event, now time.Time) {
	at := draw.Point{X: event.X, Y: event.Y}
	switch event.Kind {
	case overlay.Move:
		p.pointer = &at
		p.machine.Hover(now)
	case overlay.Leave:
		p.pointer = nil
		p.machine.Leave(now)
	case overlay.Click:
		p.click(at, now)
	case overlay.RightClick:
		p.leaveWith(report{Dismissed: true}, now)
	default:
		p.stale, p.steady = true, nil
	}
}

func (p *player) click(at draw.Point, now time.Time) {
	pressed, onButton := p.list.buttonAt(at)
	switch id, head := p.list.At(at); {
	case p.scene.Offer != "" && p.pointer != nil:
		p.leaveWith(report{Accepted: true}, now)
	case !p.drawn.pose.List:
		// The pill came between the pointer and what the user was about to click. That is no wish to jump.
		p.machine.Open(now)
	case onButton:
		p.press(pressed, now)
	case now.Sub(p.changedAt) < steadyFor: // it was meant for what has gone
	case head && p.scene.head() != "":
		p.leaveWith(report{Clicked: p.scene.head()}, now)
	case id != "":
		p.leaveWith(report{Clicked: id}, now)
	}
}

// press sends a button's answer, if the pointer came to it and it has stood still.
func (p *player) press(b button, now time.Time) {
	if p.steady.takes(b, now) && p.pointer != nil && !p.machine.dismissed {
		p.changedAt = now
		_ = p.reports.Encode(report{Answered: new(status.Card{Session: b.Session, Episode: b.Episode, Digest: b.Digest}.Answer(b.Answer))})
	}
}

// leaveWith tells the tray what the user chose, once, and leaves.
func (p *player) leaveWith(r report, now time.Time) {
	if !p.machine.dismissed {
		_ = p.reports.Encode(r)
		p.machine.Dismiss(now)
	}
}

// compose draws the sheets anew. A pill whose subjects are gone keeps its last words as it leaves.
func (p *player) compose(now time.Time, list bool) {
	screen, r := p.window.Screen(), &p.renderer
	r.Theme, r.Scale, r.Width, r.Height, r.Shadow = draw.Theme(p.scene.Light), screen.Scale, screen.Width, screen.Height, screen.Shadow
	if p.scene.Offer != "" {
		p.pill = r.Offer(p.scene.Offer)
	} else if len(p.scene.Subjects) > 0 && !p.scene.List {
		p.pill = r.Pill(p.scene.Subjects, now)
	}
	if !list {
		return
	}
	if p.pointer == nil || !p.drawn.pose.List {
		p.rows = nil
	}
	rows := p.scene.holdRows(p.rows)
	before := p.list
	p.list, p.listed = r.List(p.scene.Snapshot, rows, p.pill, now), now
	if p.pointer != nil && p.drawn.pose.List { // a request's text pushes down the rows below it
		was, _ := before.At(*p.pointer)
		if is, _ := p.list.At(*p.pointer); was != "" && is != was {
			p.changedAt = now
		}
	}
	p.rows = rows[:len(p.list.rows)]
	for i, row := range p.list.rows {
		p.rows[i].Height = row.box.H
	}
	if p.scene.Detailed && !p.asked {
		p.asked = true
		_ = p.reports.Encode(report{Opened: true})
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
		p.stale = p.stale || !p.drawn.pose.List || now.Sub(p.listed) >= time.Second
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
		p.steady = p.steady.saw(sheet.buttons, time.Now())
	} else {
		p.steady = nil
	}
	return err
}
